use crate::{check_outline as check, outline_of};

#[test]
fn c_sees_through_macros() {
    let text = r#"#define OPEN { \
    '{'
/* Grabs. */
static __printf(1, 2) void *
grab(const char *format, ...) __acquires(&a->lock)
{
	each(item) { puts("}"); }
}
EXPORT(grab)

typedef struct {
	int (*call)(void);
} pair_t;
typedef int (*hook)(int);
extern "C" {
int later(pair_t *);
}
static int limits[] __initdata = {
	1,
};
"#;
    check(
        "c",
        text,
        &[
            "1-2:#define OPEN",
            "3-8:static __printf(1, 2) void * grab(const char *format, ...) __acquires(&a->lock)",
            "11-13:typedef struct {…} pair_t",
            "14-14:typedef int (*hook)(int)",
            "16-16:int later(pair_t *)",
            "18-20:static int limits[] __initdata =",
        ],
    );
}

#[test]
fn c_counts_a_brace_once_when_both_branches_open_it() {
    let text = "void a(void) {\n#if X\nif (x) {\n#else\nif (y) {\n#endif\n}\n}\n\
                #if 0\nvoid dead(void) {\n#else\nvoid b(void) {}\n#endif\n";
    check("c", text, &["1-8:void a(void)", "12-12:void b(void)"]);
}

#[test]
fn cpp_has_members_operators_and_templates() {
    let text = r#"namespace geo {
template <class T> requires Ordered<T>
class API ALIGN(8) Box : public Base<T> {
public:
    Box() : size_{1'000}, name_(R"x(})x") {
    }
    Box &operator=(const Box &) = delete;
    ~Box();
    int size_;
};
auto Box::area() const -> int { return 0; }
}
"#;
    check(
        "cpp",
        text,
        &[
            "1-12:namespace geo",
            "2-10:  class API ALIGN(8) Box : public Base<T>",
            "5-6:    Box() : size_{1'000}, name_(R\"x(})x\")",
            "7-7:    Box &operator=(const Box &)",
            "8-8:    ~Box()",
            "11-11:  auto Box::area() const -> int",
        ],
    );
}

#[test]
fn rust_has_items_at_any_depth_but_none_in_macro_rules() {
    let text = r##"//! Crate.
#![no_std]
/// Holds.
#[derive(Clone)]
pub struct Held<'a>(&'a str);
impl<'a> Show for Held<'a> {
    const fn show(
        &self,
    ) -> [u8; 2] {
        /* /* } */ } */
        fn inner() { ('}', r#"}"}"#); }
    }
}
macro_rules! make { () => { fn made() {} }; }
choose! { const LIMIT: u8 = { 1 }; }
"##;
    check(
        "rust",
        text,
        &[
            "3-5:pub struct Held<'a>(&'a str)",
            "6-13:impl<'a> Show for Held<'a>",
            "7-12:  const fn show(&self) -> [u8; 2]",
            "10-11:    fn inner()",
            "14-14:macro_rules! make",
            "15-15:const LIMIT: u8 = { 1 }",
        ],
    );
}

#[test]
fn python_ends_at_the_last_statement() {
    let text = r#"LIMIT = (
    1)
@first
@second(
1)
class Shape(Base):
    sides = 0
    async def area(self):
        """
def quoted(): pass
"""
        return 1 + \
0
    # Trails.

if LIMIT:
	def late(): pass
"#;
    check(
        "python",
        text,
        &[
            "1-2:LIMIT = (",
            "3-13:class Shape(Base)",
            "8-13:  async def area(self)",
            "17-17:def late()",
        ],
    );
}

#[test]
fn javascript_needs_no_semicolons() {
    let text = r#"const fs = require('fs')
const brace = /[/}]/
export const twice = async (n) =>
  `${[n].map(x => { return `}` })}`
    .trim()
class Box {
  size = 1
  static async *#items() { if (a) { b() } }
}
Box.prototype.show = function () {
  return <p>don't {a}</p>
}
"#;
    check(
        "javascript",
        text,
        &[
            "2-2:const brace = /[/}]/",
            "3-5:export const twice = async (n) =>",
            "6-9:class Box",
            "8-8:  static async *#items()",
            "10-12:Box.prototype.show = function ()",
        ],
    );
}

#[test]
fn typescript_tells_types_from_bodies() {
    let text = "export type Side =\n  | 'a'\n  | 'b';\ninterface Sized {\n  size(): number;\n}\n\
                function make(): { a: 1 };\nfunction make(): { a: 1 } {\n}\n\
                @Part({})\nclass Box<T extends {}> {}\n";
    check(
        "typescript",
        text,
        &[
            "1-3:export type Side =",
            "4-6:interface Sized",
            "5-5:  size(): number",
            "7-7:function make(): { a: 1 }",
            "8-9:function make(): { a: 1 }",
            "10-11:class Box<T extends {}>",
        ],
    );
}

#[test]
fn go_has_groups_and_receivers() {
    let text = "const (\n\tA = iota\n\tB\n)\n// Len counts.\nfunc (l *List[T]) Len() interface{} {\n\
                \treturn `}`\n}\ntype Sized interface {\n\tLen() int\n}\n";
    check(
        "go",
        text,
        &[
            "2-2:A = iota",
            "3-3:B",
            "5-8:func (l *List[T]) Len() interface{}",
            "9-11:type Sized interface",
            "10-10:  Len() int",
        ],
    );
}

#[test]
fn java_has_enum_methods_and_anonymous_classes() {
    let text = r#"import a.b.C;
/** Sides. */

enum Side {
    LEFT(1), RIGHT(2);
    static final int COUNT = 2;
    private int width;
    @Marked({"a"})
    <T> List<T> all(int[] a) throws A, B {
        return new Task() {
            public void run() {}
        };
    }
}
"#;
    check(
        "java",
        text,
        &[
            "2-14:enum Side",
            "6-6:  static final int COUNT = 2",
            "8-13:  <T> List<T> all(int[] a) throws A, B",
            "11-11:    public void run()",
        ],
    );
}

#[test]
fn ruby_ends_at_the_end_in_its_column() {
    let text = "module A::B\n  SIZES = [\n    1\n  ]\n  # Says.\n  private def say word # aloud\n\
                \x20   <<~TEXT\n  end\n    TEXT\n  rescue\n  end\n  def self.one; 1; end\n\
                \x20 def two() = 2\nend\n";
    check(
        "ruby",
        text,
        &[
            "1-14:module A::B",
            "2-4:  SIZES = [",
            "5-11:  private def say word",
            "12-12:  def self.one",
            "13-13:  def two()",
        ],
    );
}

#[test]
fn markdown_has_no_headings_in_fences_comments_or_front_matter() {
    let text = "---\n# a: 1\n---\nTitle\n=====\n````\n```\n# no\n````\n## C# ##\n- item\n---\n\
                <!--\n# no\n-->\n#no\n\n    # no\n\nNext\n---\ntext\n\n";
    check("markdown", text, &["4-22:Title", "10-18:  ## C# ##", "20-22:  Next"]);
}

#[test]
fn a_missing_or_extra_brace_harms_only_its_own_function() {
    for broken in ["if a {", "}"] {
        let text = format!("impl A {{\n  fn a() {{\n    {broken}\n  }}\n  fn b() {{\n  }}\n}}\n");
        let outline = outline_of("rust", text).unwrap();
        assert_eq!(outline.rows, ["1-7:impl A", "2-4:  fn a()", "5-6:  fn b()"], "{broken}");
        assert!(outline.notes[0].contains("brackets do not match"));
    }
}

#[test]
fn a_long_signature_is_clipped_around_its_name() {
    let text = format!("{}int wanted({}int z) {{}}", "const ".repeat(50), "int é, ".repeat(50));
    let rows = outline_of("c", text).unwrap().rows;
    assert!(rows[0].starts_with("1-1:… const") && rows[0].ends_with('…'), "{rows:?}");
    assert!(rows[0].contains("wanted(") && !rows[0].contains('\u{fffd}'), "{rows:?}");
}

#[test]
fn no_definitions_is_a_note() {
    let outline = outline_of("python", "print(1)\nprint(2)").unwrap();
    assert_eq!(outline.summary, ["Python, 2 lines, 0 definitions"]);
    assert!(outline.rows.is_empty() && outline.notes[0].starts_with("no definitions"));
}
