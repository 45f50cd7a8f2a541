//! Questions about code: names in files and folders, the definition around a line, pasted locations,
//! and the summary of a folder.

use serde_json::{Value, json};

use crate::support::Sandbox;

const CART: &str = "\
import os

class Cart:
    def add(self):
        return 1

    def total(self):
        return 2

def tax():
    pass
";

fn project() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write("p/shop/cart.py", CART)
        .write("p/tests/fake.py", "def tax():\n    return 0\n")
        .write("p/bin/run", "#!/bin/sh\nstart() {\n  tax\n}\n")
        .write("p/README.md", "# Shop\n## Tax\ntext\n")
        .write("p/data.bin", "tax\0");
    sandbox
}

fn json_rows(sandbox: &Sandbox, line: &str) -> Vec<Value> {
    let pages = sandbox.json_pages(line);
    pages.iter().flat_map(|page| page.json()["rows"].as_array().unwrap().clone()).collect()
}

#[test]
fn the_likeliest_of_each_name_comes_first() {
    let ran = project().sh("bread --symbol tax --symbol start p");
    let wanted = "==> p/shop/cart.py <==\n10:def tax():\n11:    pass\n\n\
                  ==> p/bin/run <==\n2:start() {\n3:  tax\n4:}\n\n\
                  ==> p/tests/fake.py <==\n1:def tax():\n2:    return 0\n";
    assert_eq!(ran.exits(0).all(), wanted);
}

#[test]
fn every_name_of_one_file_is_shown_even_if_another_is_unknown() {
    let ran = project().sh("bread --symbol total --symbol taks --symbol add p/shop/cart.py");
    ran.exits(2).says("no definition named 'taks'; the nearest: tax");
    assert_eq!(
        ran.data(),
        "7:    def total(self):\n8:        return 2\n4:    def add(self):\n5:        return 1\n"
    );
}

#[test]
fn a_folder_gives_qualified_names_sections_and_advice() {
    let sandbox = project();
    let rows = &sandbox.sh("bread --json --symbol shop.cart.Cart.add p").json()["rows"];
    assert_eq!(rows[1], json!({"file": "p/shop/cart.py", "line": 5, "text": "        return 1"}));
    sandbox.sh("bread --symbol 'shop > TAX' p").exits(0).says("2:## Tax");
    sandbox.sh("bread --symbol totl p").exits(2).says("the nearest: Cart.total");
    sandbox.write("p/.ignore", "shop\n");
    sandbox.sh("bread --symbol total p").exits(2).says("-u");
    sandbox.sh("bread -u --symbol total p").exits(0);
}

#[test]
fn files_in_a_folder_are_read_however_they_were_saved() {
    let utf16: Vec<u8> =
        "\u{feff}def a():\n  pass\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let sandbox = Sandbox::new();
    sandbox
        .write("p/bom.py", "\u{feff}def a():\r\n  pass\r\n")
        .write("p/cr.py", "b = 1\rdef a():\r  pass\r")
        .write("p/long.js", format!("/*{}*/ function a() {{\n}}\n", " ".repeat(300_000)))
        .write("p/wide.py", utf16);
    let rows = json_rows(&sandbox, "bread --json --no-limit --symbol a p");
    assert_eq!(rows.len(), 8, "two lines of each file");
}

#[test]
fn definitions_that_do_not_fit_are_listed_and_the_pages_join() {
    let sandbox = Sandbox::new();
    for file in 10..40 {
        sandbox.write(
            format!("p/{file}.c"),
            format!("int probe(void)\n{{\n{}}}\n", "\tstep();\n".repeat(30)),
        );
    }
    let first = sandbox.sh("bread --symbol probe p");
    first.exits(0).bounded().says("[summary] p/39.c:1-33");
    let whole = json_rows(&sandbox, "bread --json --no-limit --symbol probe p");
    assert_eq!(whole.len(), 30 * 33);
    assert_eq!(json_rows(&sandbox, "bread --json --max-bytes 5000 --symbol probe p"), whole);
}

#[test]
fn a_line_gives_its_definition_however_it_is_pasted() {
    let sandbox = project();
    let lines = [
        "bread -W p/shop/cart.py:8",
        "bread -W 'File \"p/shop/cart.py\", line 8, in total'",
        "bread -W File \"p/shop/cart.py\", line 8, in total",
        "bread -W 'p/shop/cart.py(8,3)'",
        "bread -W p/shop/cart.py#L6-L8 --match return",
        "gzip <p/shop/cart.py | bread -W --as py -- -:7",
        "bread 'p/shop/cart.py::Cart::total[a-1]'",
        "bread p/shop/cart.py::Subclass::total",
    ];
    for line in lines {
        assert_eq!(
            sandbox.sh(line).exits(0).data(),
            "7:    def total(self):\n8:        return 2\n",
            "{line}"
        );
    }
    assert_eq!(
        sandbox.sh("bread --json -W p/shop/cart.py:8").json()["rows"][0]["symbol"],
        "Cart.total"
    );
    sandbox.sh("bread -W p/shop/cart.py:1").exits(0).says("no definition holds line 1");
    sandbox.sh("bread -W p/shop/cart.py:99").exits(2).says("only 11 lines");
    sandbox.sh("bread -W p/shop/cart.py").exits(2).says("FILE:120");
}

#[test]
fn a_definition_that_does_not_fit_shows_its_header_and_the_line() {
    let sandbox = Sandbox::new();
    sandbox.write("f.lua", format!("function long()\n{}end\n", "  step()\n".repeat(900)));
    let first = sandbox.sh("bread -W f.lua:700");
    first
        .exits(0)
        .bounded()
        .says("1:function long()\n[omitted: lines 2-679]\n680:")
        .says("follow the indentation");
    let pages = sandbox.pages(&first.next_command().unwrap());
    assert_eq!(
        pages.iter().map(|page| page.data()).collect::<String>(),
        sandbox.sh("bread --no-limit -W f.lua:700").data()
    );
}

#[test]
fn several_ranges_come_from_a_file_or_a_pipe() {
    let sandbox = Sandbox::new();
    sandbox.write("f", crate::support::numbers(1..=2000));
    assert_eq!(
        sandbox.sh("bread f:8-9,2,1-2").all(),
        "==> f:1-2 <==\n1\n2\n\n==> f:8-9 <==\n8\n9\n"
    );
    sandbox.sh("bread --summary f:1-2,8-9").exits(2).says("several ranges");
    assert_eq!(sandbox.sh("bread f:2,4").all(), "2\n3\n4\n");
    assert_eq!(sandbox.sh("bread --raw f:2,4,6").all(), "2\n4\n6\n");
    let rows = json_rows(&sandbox, "cat f | bread --json -- -:1-300,1700-");
    let lines: Vec<_> = rows.iter().map(|row| row["line"].as_u64().unwrap()).collect();
    assert_eq!(lines, (1..=300).chain(1700..=2000).collect::<Vec<_>>());
}

#[test]
fn a_small_folder_gives_every_file_and_name() {
    let wanted = "p/README.md: \"Shop\", \"Tax\"\np/bin/run: start\np/shop/cart.py: Cart, tax\np/tests/fake.py: tax\n";
    assert_eq!(project().sh("bread --summary p").exits(0).says("4 source files").data(), wanted);
}

#[test]
fn no_file_or_folder_starves_the_others() {
    let sandbox = Sandbox::new();
    for file in 0..100 {
        let definitions = (0..if file == 0 { 500 } else { 12 })
            .map(|each| format!("def work_{file}_{each}(): pass\n"));
        sandbox
            .write(format!("p/part{}/file{file}.py", file / 40), definitions.collect::<String>());
    }
    let overview = sandbox.sh("bread --summary p");
    for file in 0..100 {
        overview.exits(0).bounded().says(&format!(" file{file}.py: work_{file}_0, work_{file}_1"));
    }
    let by_folder = sandbox.sh("bread --summary --max-lines 20 p");
    by_folder.says("p/part0/ (40 files): file0.py").says("p/part2/ (20 files): file80.py");

    let whole = json_rows(&sandbox, "bread --json --no-limit --summary p");
    let paged =
        json_rows(&sandbox, &overview.next_command().unwrap().replacen("bread", "bread --json", 1));
    assert_eq!((whole.len(), &paged), (100, &whole));
}

#[test]
fn the_definition_around_a_line_is_named_with_its_class() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a.py", "class Cart:\n    def add(self):\n        pass\n\ndef main():\n    pass\n");
    assert_eq!(sandbox.sh("bread -W a.py:3").err, "[note: line 3 is in Cart.add]\n");
    assert_eq!(sandbox.sh("bread -W a.py:6").err, "");
}

#[test]
fn a_location_names_one_definition() {
    let sandbox = Sandbox::new();
    sandbox.write("t.py", "class T:\n    def test_a(self): pass\ndef test_a(): pass\n");
    assert_eq!(sandbox.sh("bread t.py::test_a").data(), "3:def test_a(): pass\n");
    sandbox.write("my dir/r.js", "class A {\n  require(id) {\n    return id\n  }\n}\n");
    let ran = sandbox.sh("bread -W \"at file://$PWD/my%20dir/r.js:3:5\"");
    assert_eq!(ran.data(), "2:  require(id) {\n3:    return id\n4:  }\n");
}
