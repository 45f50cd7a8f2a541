use bounded_outline::{Holders, Outline, Wanted};

use crate::named;

fn lines(language: &str, text: &str, name: &str) -> Vec<u64> {
    let outline = Outline::new(named(language), text.as_bytes()).unwrap();
    let found = outline.find(&Wanted::new(name), b"shop/shapes.x");
    found.iter().flat_map(|each| each.first_line..=each.last_line).collect()
}

const SHAPES: &str = "class Box:\n  def area(self): pass\nclass Ball:\n  def area(self): pass\n";

#[test]
fn lines_come_verbatim_with_their_comment() {
    let text = b"int a; // of a\r\n// Of b \xff\r\nint b(void)\r\n{\t}";
    let found = Outline::new(named("c"), text).unwrap().find(&Wanted::new("b"), b"");
    assert_eq!(&text[found[0].bytes.clone()], b"// Of b \xff\r\nint b(void)\r\n{\t}");
}

#[test]
fn a_line_is_given_once_where_definitions_overlap() {
    assert_eq!(lines("java", "class A {\n  A() {}\n}\n", "A"), [1, 2, 3]);
}

#[test]
fn a_qualifier_picks_one_in_any_spelling() {
    for name in ["Ball.area", "Ball::area", "Ball#area", "Ball.area()", "shop.shapes.Ball.area"] {
        assert_eq!(lines("python", SHAPES, name), [4], "{name}");
    }
    let go = "func (a *A) Len() {}\nfunc (b B) Len() {}\n";
    assert_eq!(lines("go", go, "(*A).Len"), [1]);
    assert_eq!(lines("cpp", "int A::f() {}\nint B::f() {}\n", "B::f"), [2]);
    let rust = "impl Debug for A {\nfn fmt() {}\n}\nimpl Display for A {\nfn fmt() {}\n}\n";
    assert_eq!(lines("rust", rust, "A::fmt"), [2, 5]);
    assert_eq!(lines("rust", rust, "Display::fmt"), [5]);
}

#[test]
fn variants_and_impl_blocks_are_found_when_nothing_else_has_the_name() {
    let text = "enum A {\n  B(u8),\n}\nimpl A {}\nimpl C {}\n";
    assert_eq!(lines("rust", text, "A"), [1, 2, 3]);
    assert_eq!(lines("rust", text, "B"), [2]);
    assert_eq!(lines("rust", text, "C"), [5]);
}

#[test]
fn a_struct_goes_by_its_tag_and_its_typedef() {
    for name in ["tag", "tag_t", "tag_p"] {
        assert_eq!(lines("c", "typedef struct tag {\n} tag_t, *tag_p;\n", name), [1, 2]);
    }
}

#[test]
fn an_unknown_name_lists_the_nearest() {
    let outline = Outline::new(named("python"), SHAPES.as_bytes()).unwrap();
    assert_eq!(outline.nearest(&Wanted::new("Cube.aera"), 2), ["Box.area", "Ball.area"]);
}

#[test]
fn sections_match_in_any_case_by_path_or_by_anchor() {
    let text = "# Één\n## `Use` it\na\n\n# Two\n## `Use` it\n# C++\n# C\n";
    assert_eq!(lines("markdown", text, "éÉN"), [1, 2, 3]);
    assert_eq!(lines("markdown", text, "#use-it"), [2, 3, 6]);
    assert_eq!(lines("markdown", text, "two > use it"), [6]);
    assert_eq!(lines("markdown", text, "# c"), [8]);
}

#[test]
fn every_variable_of_a_declaration_is_found() {
    assert_eq!(lines("c", "int a, *b = 0,\n    c[2] = {1, 2};\n", "b"), [1]);
    assert_eq!(lines("c", "int a, *b = 0,\n    c[2] = {1, 2};\n", "c"), [2]);
    assert_eq!(lines("ts", "const a = new Map<K, V>(),\n  b = 2;\n", "b"), [2]);
    assert_eq!(lines("ts", "const a = new Map<K, V>(),\n  b = 2;\n", "V"), [0; 0]);
}

#[test]
fn a_function_that_a_macro_names_is_found_by_its_arguments() {
    let text = "TEST(Cart, Adds) {\n}\nSYSCALL_DEFINE1(close, int, fd)\n{\n}\n";
    assert_eq!(lines("cpp", text, "Cart.Adds"), [1, 2]);
    assert_eq!(lines("cpp", text, "close"), [3, 4, 5]);
    assert_eq!(lines("cpp", text, "fd"), [0; 0]);
}

#[test]
fn a_test_is_found_by_its_title_but_gives_way_to_code() {
    let text = "function add() {}\ndescribe('add', () => {\n  it('sums 1.5', () => {})\n})\n";
    assert_eq!(lines("js", text, "add"), [1]);
    assert_eq!(lines("js", text, "sums 1.5"), [3]);
    assert_eq!(lines("js", text, "add > sums 1.5"), [3]);
}

fn holders(path: &str, text: &str) -> Vec<String> {
    let holders = Holders::of_file(path.as_bytes(), text.as_bytes()).unwrap();
    let describe =
        |line| holders.holder(line).map(|it| format!("{}@{}", it.symbol, it.header_line));
    (1..=text.lines().count() as u64).map(|line| describe(line).unwrap_or_default()).collect()
}

#[test]
fn the_holder_is_the_innermost_named_definition() {
    let text = "import a\nclass A:\n  size = a()\n  @b\n  def c(self):\n    d(lambda: 1)\n  e()\n";
    assert_eq!(holders("f.py", text), ["", "A@2", "A@2", "A.c@5", "A.c@5", "A.c@5", "A@2"]);
    assert_eq!(holders("f.rs", "fn a() {\n  static B: u8 = c();\n}\n"), ["a@1"; 3]);
}

#[test]
fn other_languages_go_by_indentation_and_pass_over_control_flow() {
    let text = "defmodule A do\n  def b(x) do\n    if x do\n      1\n    end\n  end\nend\nc()\n";
    let inner = "A.b@2";
    assert_eq!(holders("f.ex", text), ["A@1", inner, inner, inner, inner, inner, "A@1", ""]);
    assert_eq!(holders("Makefile", "all: a\n\tcc a\n"), ["all@1", "all@1"]);
    assert!(Holders::of_file(b"f.ex", b"").unwrap().is_by_indentation());
}
