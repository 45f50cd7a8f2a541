//! What is particular to a language: its strings, its markup and its ways to define.

use crate::check_outline as check;

#[test]
fn nothing_in_the_text_of_jsx_starts_a_comment_or_a_string() {
    let texts = [
        "image/*",
        "don't {a} won't",
        "http://x {",
        "a ` b",
        "1) {a}({b}",
        "(a / b",
        "\"",
        "</* c */b/>",
    ];
    for text in texts {
        let text = text.replace("x {", "x {a}").replace("</* c */b/>", "<b /* it's */ c='\\' />");
        let code = format!(
            "function a() {{\n  return <p title=\"}}\">{text}</p>\n}}\nconst b = () => <>\n  {text}\n</>\nfunction c() {{}}\n"
        );
        for language in ["js", "tsx"] {
            check(
                language,
                &code,
                &["1-3:function a()", "4-6:const b = () =>", "7-7:function c()"],
            );
        }
    }
}

#[test]
fn code_in_jsx_is_read_and_type_parameters_are_no_tags() {
    let text = "const a = <T,>(b: T) => <List<T> c={() => {\n  function d() {}\n}}>it's</List>\n\
                type E = <T>(f: T) => T\nfunction g() {\n  if (h) /[{]/.test(i! / 2)\n}\n";
    check(
        "tsx",
        text,
        &[
            "1-3:const a = <T,>(b: T) =>",
            "2-2:  function d()",
            "4-4:type E = <T>(f: T) => T",
            "5-7:function g()",
        ],
    );
    check(
        "ts",
        "const a = <string>b;\nfunction c() {}\n",
        &["1-1:const a = <string>b", "2-2:function c()"],
    );
}

#[test]
fn a_tag_that_never_closes_harms_only_its_own_function() {
    check(
        "js",
        "function a() {\n  return <p>\n}\nfunction b() {}\n",
        &["1-3:function a()", "4-4:function b()"],
    );
}

#[test]
fn tests_and_wrapped_functions_are_definitions() {
    let text = "describe('Cart', () => {\n  it.each([1])(`adds`, async () => {\n    const tap = useCallback(() => {\n    }, [])\n\
                \x20   const all = items.map((x) => x)\n    pattern.test('a')\n  })\n})\n\
                export const Row = memo(forwardRef<A>(function Row(a) {\n}))\nlater(function tick() {})\n";
    check(
        "js",
        text,
        &[
            "1-8:describe('Cart'",
            "2-7:  it.each([1])(`adds`",
            "3-4:    const tap = useCallback(() =>",
            "9-10:export const Row = memo(forwardRef<A>(function Row(a)",
            "11-11:function tick()",
        ],
    );
    let text = "RSpec.describe Shop::Cart do\n  it \"adds\", :slow do\n    test(1)\n  end\n  it('is') { a }\nend\n";
    check("rb", text, &["1-6:RSpec.describe Shop::Cart", "2-4:  it \"adds\"", "5-5:  it('is'"]);
}

#[test]
fn a_function_ends_before_the_semicolon_that_guards_the_next_line() {
    let text = "const a = () => b({\n  c: () => Promise.reject(),\n})\n\n;[1].map(a)\n";
    check("js", text, &["1-3:const a = () =>", "2-2:  c: () =>"]);
}

#[test]
fn a_function_may_be_assigned_to_any_property() {
    let text =
        "a[Symbol.b] = () => {}\nrequire('c').d = function () {}\ne({ async return() {} })\n";
    check(
        "js",
        text,
        &["1-1:a[Symbol.b] = () =>", "2-2:require('c').d = function ()", "3-3:async return()"],
    );
}

#[test]
fn ruby_counts_keywords_where_an_end_is_out_of_line() {
    let text = "class A\n  def b\n    if c then d end\nend\n  def e\n  end\nend\n";
    check("rb", text, &["1-7:class A", "2-4:  def b", "5-6:  def e"]);
}

#[test]
fn c_reads_parameters_that_are_declared_before_the_body() {
    let text = "int\nadd(a, b)\n  int a;\n  char *b;\n{\n}\nDEFINE(x) int y;\n";
    check("c", text, &["1-6:int add(a, b) int a; char *b", "7-7:DEFINE(x) int y"]);
}

#[test]
fn csharp() {
    let text = r#"using System;
namespace Shop.Carts {
#region It's /* not a comment
  /// <summary>Holds.</summary>
  [Serializable]
  public partial class Cart<T> : IList<T> where T : class, new() {
    private int size;
    public Cart(int a) : base(a) { }
    public string Name { get; set; } =
      @"\" + $"{(a ? "}" : "{")}{{";
    (int, int) IPair<T>.Both() => (1, 2);
    public static Cart<T> operator +(Cart<T> a, T b) {
      int Local(int c) { return new D(c) { E = """ " } """ }; }
      using (a) { }
    }
    public T this[int i] => default;
  }
  public record Line(int Count);
#endregion
}
"#;
    check(
        "cs",
        text,
        &[
            "2-20:namespace Shop.Carts",
            "4-17:  public partial class Cart<T> : IList<T> where T : class, new()",
            "8-8:    public Cart(int a) : base(a)",
            "9-10:    public string Name",
            "11-11:    (int, int) IPair<T>.Both()",
            "12-15:    public static Cart<T> operator +(Cart<T> a, T b)",
            "13-13:      int Local(int c)",
            "16-16:    public T this[int i] => default",
            "18-18:  public record Line(int Count)",
        ],
    );
}

#[test]
fn kotlin() {
    let text = r#"import a.*
data class Line(val count: Int)
@Inject
class Cart
private constructor(val a: Int) : Base(a),
  Other {
  val size: Int
    get() = "${a.map { "}" }}".length
  fun <T> List<T>.pick(b: Int) =
    if (b > 0)
      first()
    else last()
  fun `adds two`() { val c = """{"""" }
  companion object {
    const val LIMIT = 1
  }
}
enum class Side { LEFT, RIGHT; fun flip() = 1 }
"#;
    check(
        "kt",
        text,
        &[
            "2-2:data class Line(val count: Int)",
            "3-17:class Cart private constructor(val a: Int) : Base(a), Other",
            "7-8:  val size: Int",
            "9-12:  fun <T> List<T>.pick(b: Int)",
            "13-13:  fun `adds two`()",
            "14-16:  companion object",
            "15-15:    const val LIMIT = 1",
            "18-18:enum class Side",
            "18-18:  fun flip()",
        ],
    );
}

#[test]
fn swift() {
    let text = r##"protocol Sized {
  func size() -> Int
}
@available(iOS 13, *)
public final class Cart<T>: Base where T: Sized {
  private(set) var items = [T]()
  var label: String { "\(items.map { _ in "}" })" }
  init?(a: Int) { let b = #"\("# }
  class func make()
    async throws -> Cart
  {
  }
#if DEBUG
  static func == (a: Cart, b: Cart) -> Bool { true }
#endif
}
extension Shop.Cart: Sized {}
"##;
    check(
        "swift",
        text,
        &[
            "1-3:protocol Sized",
            "2-2:  func size() -> Int",
            "4-16:public final class Cart<T>: Base where T: Sized",
            "7-7:  var label: String { \"\\(items.map { _ in \"}\" })\" }",
            "8-8:  init?(a: Int)",
            "9-12:  class func make() async throws -> Cart",
            "14-14:  static func == (a: Cart, b: Cart) -> Bool",
            "17-17:extension Shop.Cart: Sized",
        ],
    );
}

#[test]
fn php() {
    let text = r#"<p>It's {</p><?php
namespace Shop\Carts;
use function other;
#[Entity]
final class Cart extends Base {
    private const LIMIT = 1; # it's {
    public ?int $size = null;
    public static function &make(): static {
        return <<<TEXT
          } it's
          TEXT . "{$a["}"]}";
    }
}
function show() { // ?> } <?php
}
"#;
    check(
        "php",
        text,
        &[
            "2-2:namespace Shop\\Carts",
            "4-13:final class Cart extends Base",
            "6-6:  private const LIMIT = 1",
            "8-12:  public static function &make(): static",
            "14-15:function show()",
        ],
    );
}

#[test]
fn shell() {
    let text = r#"#!/bin/sh
LIMIT="a
b"
# Adds.
cart::add() {
	case $# in
	1) echo "$(echo "}")" ${#a} } ;;
	(2) x=$((1 << 2)) ;;
	esac
	cat <<-'END' # it's
	}
	END
	inner() { :; }
}
function other
{
	[[ a ]] && { b; }
}
sub() (
	cd a
)
"#;
    check(
        "sh",
        text,
        &[
            "2-3:LIMIT=\"a",
            "4-14:cart::add()",
            "13-13:  inner()",
            "15-18:function other",
            "19-21:sub()",
        ],
    );
}
