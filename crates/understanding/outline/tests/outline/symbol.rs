use bounded_outline::Language::{self, *};

use crate::symbol_of;

fn lines(language: Language, text: &str, name: &str) -> Vec<u64> {
    symbol_of(language, text, name).unwrap().lines.into_iter().flatten().collect()
}

const SHAPES: &str = "class Box:\n  def area(self): pass\nclass Ball:\n  def area(self): pass\n";

#[test]
fn lines_come_verbatim_with_their_comment() {
    let text = b"int a; // of a\r\n// Of b \xff\r\nint b(void)\r\n{\t}";
    let rows = symbol_of(C, text, "b").unwrap().rows;
    assert_eq!(rows, ["2:// Of b \u{fffd}\r", "3:int b(void)\r", "4:{\t}"]);
}

#[test]
fn several_definitions_are_all_given_and_listed() {
    let found = symbol_of(Python, SHAPES, "area").unwrap();
    assert_eq!(found.lines, [Some(2), Some(4)]);
    assert_eq!(found.summary, ["2 definitions: Box.area 2-2, Ball.area 4-4"]);
}

#[test]
fn a_line_is_given_once_where_definitions_overlap() {
    assert_eq!(lines(Java, "class A {\n  A() {}\n}\n", "A"), [1, 2, 3]);
    assert_eq!(lines(Rust, "fn a() {\n} fn a() {\n}\n", "a"), [1, 2, 3]);
}

#[test]
fn a_qualifier_picks_one_in_any_spelling() {
    for name in ["Ball.area", "Ball::area", "Ball#area", "Ball.area()"] {
        assert_eq!(lines(Python, SHAPES, name), [4], "{name}");
    }
    let go = "func (a *A) Len() {}\nfunc (b B) Len() {}\n";
    assert_eq!(lines(Go, go, "(*A).Len"), [1]);
    assert_eq!(lines(Cpp, "int A::f() {}\nint B::f() {}\n", "B::f"), [2]);
    let rust = "impl Debug for A {\nfn fmt() {}\n}\nimpl Display for A {\nfn fmt() {}\n}\n";
    assert_eq!(lines(Rust, rust, "A::fmt"), [2, 5]);
    assert_eq!(lines(Rust, rust, "Display::fmt"), [5]);
}

#[test]
fn variants_and_impl_blocks_are_found_when_nothing_else_has_the_name() {
    let text = "enum A {\n  B(u8),\n}\nimpl A {}\nimpl C {}\n";
    assert_eq!(lines(Rust, text, "A"), [1, 2, 3]);
    assert_eq!(lines(Rust, text, "B"), [2]);
    assert_eq!(lines(Rust, text, "C"), [5]);
}

#[test]
fn a_struct_goes_by_its_tag_and_its_typedef() {
    for name in ["tag", "tag_t", "tag_p"] {
        assert_eq!(lines(C, "typedef struct tag {\n} tag_t, *tag_p;\n", name), [1, 2]);
    }
}

#[test]
fn an_unknown_name_lists_the_nearest() {
    let error = symbol_of(Python, SHAPES, "Cube.aera").unwrap_err().to_string();
    assert!(error.contains("the nearest: Box.area, Ball.area"), "{error}");
}

#[test]
fn sections_match_in_any_case_by_path_or_by_anchor() {
    let text = "# Één\n## `Use` it\na\n\n# Two\n## `Use` it\n# C++\n# C\n";
    assert_eq!(lines(Markdown, text, "éÉN"), [1, 2, 3]);
    assert_eq!(lines(Markdown, text, "#use-it"), [2, 3, 6]);
    assert_eq!(lines(Markdown, text, "two > use it"), [6]);
    assert_eq!(lines(Markdown, text, "# c"), [8]);
}
