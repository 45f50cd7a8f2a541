use crate::definitions_of;

/// Checks that `name` is defined on exactly the lines that are marked with a leading `>`.
#[track_caller]
fn check(language: &str, name: &str, marked: &[&str]) {
    let lines: Vec<_> = marked.iter().map(|line| line.trim_start_matches('>')).collect();
    let wanted: Vec<_> = marked.iter().filter(|line| line.starts_with('>')).collect();
    for ending in ["\n", "\r\n"] {
        let found = definitions_of(language, lines.join(ending), name);
        let found: Vec<_> = found.iter().map(|(line, _)| &marked[line - 1]).collect();
        assert_eq!(found, wanted);
    }
}

#[test]
fn c() {
    check(
        "c",
        "grab",
        &[
            ">static __alloc_size(1) void *grab(size_t size) {}",
            "void *",
            ">grab(int size)",
            "{",
            "\tgrab(1);",
            "\treturn grab(size);",
            "\tstruct grab *p = grab(2);",
            "\tgrab(a, b) {",
            "}",
            " * grab(int size) {",
            "EXPORT(grab);",
            "struct grab;",
            "int other(struct grab *grab) {}",
            "#define OTHER grab(1)",
            "># define grab(size) 0",
            ">struct grab {",
            ">} grab;",
            ">typedef enum { A = 1 } grab;",
            ">typedef int (*grab)(void);",
        ],
    );
}

#[test]
fn a_variant_counts_only_in_an_enum() {
    check("c", "RED", &["enum colour", "{", ">\tRED = 1,", "};", "int all[] = {", "\tRED,", "};"]);
    check("rust", "Red", &["pub enum A {", ">    Red(u8),", "}", "fn a() {", "    Red(1)", "}"]);
    check("go", "red", &["const (", ">\tred = 1", ")", "func a() {", "\tred = 2", "}"]);
}

#[test]
fn cpp_and_java() {
    check(
        "cpp",
        "size",
        &[">int Box::size() const {}", "  int", ">  size() {}", "  n = a.size();"],
    );
    check(
        "java",
        "size",
        &[
            ">    @Override public List<int[]> size() {}",
            ">    int size();",
            ">    private static final int size = 1;",
            "        int size = other.size();",
            "        throw size();",
        ],
    );
}

#[test]
fn rust_python_and_go() {
    check("rust", "Map", &[">pub(crate) struct Map<K> {}", "impl Map {}", "pub fn a(m: Map) {}"]);
    check(
        "python",
        "run",
        &[">    async def run(", ">run = 1", "    run = 2", "def a(run): run()"],
    );
    check("go", "Run", &[">func (r *Run) Run() {}", "func (r *Run) Stop() {}", "\tr.Run()"]);
}

#[test]
fn scripts_and_ruby() {
    check(
        "typescript",
        "load",
        &[
            ">export default async function load<T>(a: T) {}",
            ">  private load(a: string): void {}",
            ">  const load = (a) => a;",
            ">exports.load = function () {};",
            "const load = require('load');",
            "  const load = other();",
            "  load(a, () => {",
            "  });",
            "import { load } from 'a';",
        ],
    );
    check("ruby", "load", &[">  def self.load(a)", ">  attr_reader :a, :load", "  def a(load)"]);
}

#[test]
fn a_body_is_stronger_than_a_macro_a_variable_or_a_prototype() {
    let text = "int a(void) {}\n#define a 1\nint a = 1;\nint a(void);\n";
    let strengths: Vec<u8> = definitions_of("c", text, "a").iter().map(|found| found.1).collect();
    assert!(strengths.len() == 4 && strengths.is_sorted_by(|a, b| a > b), "{strengths:?}");
}
