//! The prefilter may save time, but must change no answer.

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::{confirm, definition_strength};
use crate::languages::Language;
use crate::occurrence::Occurrence;
use crate::text::lines;

/// For each language: what may stand before a statement, and statements that define or only use
/// `N`. Both are separated by `¦`.
const GRAMMARS: &[(&str, &str, &str)] = &[
    (
        "cpp",
        "¦static ¦extern ¦static inline ¦constexpr ¦API ¦__printf(1, 2) ¦template <class T> ",
        "int N(void) {}¦void *N(int a);¦a::b<int> &N(T &&a) {}¦int A::N() const {}¦struct N {};¦class N final : B {};¦\
      class API N {};¦enum class N : int {};¦int N = 1;¦char *N[2];¦struct a N = {};¦int (*N)(int);¦int a, N;¦N(1);¦\
      a = N(b);¦return N(b);¦a->N(b);¦struct N *a;¦int a(struct N *N) {}¦std::function<void(int)> N(int a) {}",
    ),
    (
        "c",
        "",
        "#define N 1¦# define N(a) a¦typedef int N;¦typedef struct { int a; } N;¦} N;¦void\nN(int a)\n{}¦\
      enum a {\n\tN = 1,\n};¦using N = int;¦namespace N {}¦ * N(a) {¦#define A N",
    ),
    (
        "rs",
        "¦pub ¦pub(crate) ¦#[a] ¦pub unsafe ¦extern \"C\" ",
        "fn N() {}¦const fn N<T>();¦struct N;¦enum N {}¦trait N {}¦type N = a;¦mod N;¦static mut N: u8 = 1;¦const N: u8 = 1;¦\
      macro_rules! N {}¦fn r#N() {}¦impl N {}¦let a = N();¦enum A {\n    N { a: u8 },\n}",
    ),
    (
        "py",
        "¦async ",
        "def N(a):¦class N(A):¦N = 1¦N: int = 1¦a, N = 1, 2¦type N = int¦N(a)¦a = N¦import N",
    ),
    (
        "go",
        "",
        "func N() {}¦func (a *A) N() {}¦func N[T any]() {}¦type N struct {}¦var N = 1¦var a, N int¦const (\n\tN = 1\n)¦a.N()¦N := 1",
    ),
    (
        "java",
        "¦public ¦private static final ¦@A(1) ¦static <T> ",
        "void N() {}¦List<int[]> N(int a);¦class N {}¦record N(int a) {}¦@interface N {}¦int N = 1;¦int a, N;¦a.N();¦new N() {};¦return N();",
    ),
    (
        "cs",
        "¦public ¦private static ¦[A(1)] ¦internal async ",
        "void N() {}¦Task<int?> N<T>(T a) => 1;¦(int, int) N() {}¦class N<T> {}¦record struct N(int A);¦int N { get; }¦\
      int? N => 1;¦int N = 1;¦void IA.N() {}¦var a = N();¦await N();",
    ),
    (
        "ts",
        "¦export ¦export default ¦declare ",
        "function N() {}¦async function* N() {}¦class N {}¦interface N {}¦type N = 1¦const enum N {}¦const N = () => 1¦\
      let N: A = function () {}¦const N = wrap(async (a) => 1)¦const N = 1¦const a = N(1)",
    ),
    (
        "ts",
        "¦static ¦private async ¦get ¦@A() ",
        "N() {}¦N<T>(a: T): void {}¦#N() {}¦N = () => 1¦N = wrap(() => 1)",
    ),
    ("js", "", "a.N = function () {}¦N: (a) => 1,¦*N() {}¦N(a);¦return N(a)¦import { N } from 'a'"),
    (
        "rb",
        "¦private ",
        "def N(a)¦def self.N¦def N?¦class A::N¦module N¦N = 1¦attr_reader :a, :N¦alias N b¦a.N(1)",
    ),
    (
        "kt",
        "¦private ¦override suspend ¦@A(1) ",
        "fun N() {}¦fun <T> N() = 1¦fun List<T>.N() {}¦fun `N`() {}¦data class N(val a: Int)¦object N¦val N = 1¦var A.N: Int¦typealias N = A¦a.N()",
    ),
    (
        "swift",
        "¦public ¦private(set) static ¦@objc(a) ",
        "func N() {}¦class func N<T>() {}¦struct N {}¦protocol N: A {}¦var N: Int { 1 }¦let `N` = 1¦let a, N: Int¦typealias N = A¦a.N()",
    ),
    (
        "php",
        "¦final ¦public static ¦#[A] ",
        "function N() {}¦function &N();¦class N {}¦const N = 1;¦const int N = 1;¦define('N', 1);¦$a->N();¦new N();",
    ),
    ("sh", "¦function ¦export ", "N() {¦N () (¦N {¦N=1¦N a¦echo $N"),
    ("lua", "¦local ", "function N()¦function a.N()¦function a:N()¦N()¦a = N"),
];

proptest! {
    #![proptest_config(bounded_testing::seeded(20_000))]

    #[test]
    fn the_prefilter_passes_every_line_that_is_read_as_a_definition(
        (language, prefixes, statements) in select(GRAMMARS),
        (prefix, statement) in any::<(Index, Index)>(),
        name in select(&["Cart", "add", "_b2", "MAX"][..]),
        indentation in select(&["", "\t", "  "][..]),
        blank in select(&[" ", "  ", "\t"][..]),
        ending in select(&["\n", "\r\n", " \n"][..]),
    ) {
        let pick = |index: Index, list: &'static str| *index.get(&list.split('¦').collect::<Vec<_>>());
        let code = [pick(prefix, prefixes), pick(statement, statements), "\n"].concat();
        let text = indentation.to_owned() + &code.replace('N', name).replace(' ', blank).replace('\n', ending);
        let (language, bytes) = (Language::named(language).unwrap(), text.as_bytes());
        for (start, line) in lines(bytes) {
            let line = start..start + line.len();
            let unfiltered = Occurrence::all(bytes, line.clone(), name.as_bytes())
                .find_map(|found| confirm(language.rules(), &found));
            prop_assert_eq!(definition_strength(language, bytes, line, name.as_bytes()), unfiltered, "{:?}", text);
        }
    }
}
