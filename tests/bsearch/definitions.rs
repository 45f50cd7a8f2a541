//! `-p` and `-W`: the definition that holds a match.

use crate::support::{Ran, Sandbox};

const C: &str = "\
#include <pool.h>

static int first(int n)
{
\tint a = grab(n);
\tint b = 2;
\tint c = 3;
\tint d = 4;
\treturn grab(a);
}

void unused(void)
{
}

int grab(int n)
{
\treturn n;
}

void last(void)
{
\tint a;
\tint b;
\tgrab(1);
}
";

const PYTHON: &str = "\
class Cart:
    def total(self):
        price(1)

        def inner():
            price(2)

        return price(3)

    def empty(self):
        pass

    unit = price(4)
";

#[test]
fn functions_at_the_margin_are_shown_as_git_shows_them() {
    let sandbox = Sandbox::new();
    sandbox.write("a.c", C).write("b.c", C).sh("git init -q; git add .").exits(0);
    for flags in ["-p", "-W", "-p -B1", "-p -A1", "-pc", "-Wl"] {
        let theirs = sandbox.sh(&format!("git grep -n {flags} 'grab(.);'")).out;
        assert_eq!(
            sandbox.sh(&format!("bsearch {flags} 'grab(.);'")).exits(0).all(),
            theirs,
            "{flags}"
        );
    }
}

#[test]
fn the_innermost_definition_is_named_each_time_it_changes() {
    let sandbox = Sandbox::new();
    sandbox.write("cart.py", PYTHON).write("dos.py", PYTHON.replace('\n', "\r\n"));
    sandbox.sh("gzip -k cart.py; iconv -t UTF-16 cart.py >wide.py").exits(0);
    for file in ["cart.py", "dos.py", "wide.py", "cart.py.gz"] {
        let text = sandbox.sh(&format!("bsearch -p price {file}"));
        let labels: Vec<_> =
            text.out.lines().map(|row| row.split([' ', 'c']).next().unwrap()).collect();
        assert_eq!(labels, ["2=", "3:", "5=", "6:", "2=", "8:", "1=", "13:"], "{file}");
        assert!(!text.err.contains("indentation"), "{file}");

        let object = sandbox.sh(&format!("bsearch --json -p price {file}")).json();
        let matches =
            object["rows"].as_array().unwrap().iter().filter(|row| row["context"].is_null());
        let symbols: Vec<_> = matches.map(|row| row["symbol"].as_str().unwrap()).collect();
        assert_eq!(symbols, ["Cart.total", "Cart.total.inner", "Cart.total", "Cart"], "{file}");
        assert_eq!(object["total"], 4);
    }
}

#[test]
fn a_late_match_in_the_outer_definition_shows_all_of_it_once() {
    let sandbox = Sandbox::new();
    sandbox.write("cart.py", PYTHON);
    assert_eq!(sandbox.sh("bsearch -WN 'price([24])' cart.py").all(), PYTHON);
    let inner = "5=        def inner():\n6:            price(2)\n";
    assert_eq!(sandbox.sh("bsearch -W -m1 'price([24])' cart.py").all(), inner);
}

#[test]
fn another_language_goes_by_indentation_and_says_so() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a.nim", "proc area(r: int) =\n  let a = 1\n  square(r)\n\nproc other() =\n  b\n");
    let ran = sandbox.sh("bsearch -p square a.nim");
    assert_eq!(ran.says("indentation").out, "1=proc area(r: int) =\n3:  square(r)\n");
    assert_eq!(sandbox.sh("cat a.nim | bsearch -pn square").says("indentation").out, ran.out);
}

#[test]
fn a_file_that_cannot_be_outlined_keeps_its_matches() {
    let sandbox = Sandbox::new();
    sandbox.write("huge.py", format!("def f():\n    a\n    hit\n{}", "#".repeat(33 << 20)));
    for line in ["bsearch -W -B1 hit huge.py", "cat huge.py | bsearch -pn -B1 hit"] {
        assert_eq!(sandbox.sh(line).exits(0).says("too large").out, "2-    a\n3:    hit\n");
    }
}

#[test]
fn only_files_with_a_row_on_the_page_are_outlined() {
    let sandbox = Sandbox::new();
    sandbox.write("a.py", "def f():\n    hit\n".repeat(600)).write("z.nim", "proc f() =\n  hit\n");
    let pages = sandbox.pages("bsearch -p hit");
    let noted: Vec<_> = pages.iter().map(|page| page.all().contains("indentation")).collect();
    assert_eq!((noted.first(), noted.last()), (Some(&false), Some(&true)));
}

#[test]
fn a_long_definition_is_cut_down_only_if_the_result_does_not_fit() {
    let sandbox = Sandbox::new();
    let body = |lines| "    step_that_takes_room()\n".repeat(lines);
    let long = format!("def long():\n{0}    hit\n{0}", body(70));
    sandbox.write("a.py", &long);
    assert_eq!(sandbox.sh("bsearch -WN hit a.py").all(), long);

    sandbox.write("b.py", &long).write("c.py", "def short():\n    hit\n");
    let page = sandbox.sh("bsearch -W hit");
    page.bounded().exits(0).says("a.py=1=def long():\n--\na.py-69-").says("c.py=1=def short():");
    page.says("2 long definitions in part");
    assert_eq!((page.data().matches("hit").count(), page.next_command()), (3, None));
    let narrower = page.notices("[narrow] ");
    assert_eq!(narrower, ["bread a.py:1-142", "bread b.py:1-142"]);
    assert_eq!(sandbox.sh(&narrower[0]).out, long);
    assert_eq!(sandbox.sh("bsearch -W --json hit a.py b.py").json()["narrow"][1][2], "b.py:1-142");

    let pages = sandbox.pages("bsearch -W --max-bytes 600 hit");
    let joined: String = pages.iter().map(Ran::data).collect();
    assert_eq!(joined, page.data());
}
