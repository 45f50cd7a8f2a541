//! Every tool and view on input that is far too large.

use crate::support::Sandbox;

const OVERSIZED: &[&str] = &[
    "bread app.log",
    "bread -n app.log:100-",
    "bread --head 2000 app.log",
    "bread --tail 2000 app.log",
    "bread --bytes 10-90000 app.log",
    "bread --plain app.log",
    "bread app.log items.csv code.py",
    "bread app.log.gz",
    "bread doc.json",
    "cat app.log | bread",
    "bread --summary app.log",
    "bread --summary code.py",
    "bread --summary wide.json",
    "bread --summary wide.csv",
    "bread --since 2024-03-04 app.log",
    "bread --match failed app.log",
    "cat app.log | bread --match failed",
    "bread --errors app.log",
    "bread --path .items doc.json",
    "bread --match open doc.json",
    "bread --fields id --where state=open items.jsonl",
    "bread --fields name items.csv",
    "bread --where c1=1 wide.csv",
    "bread --symbol Big code.py",
    "bread --text page.html",
    "bsearch failed app.log",
    "bsearch -r needle tree",
    "cat app.log | bsearch failed",
    "bls tree",
    "brun cat app.log",
    "brun -c 'cat app.log; exit 0'",
];

fn oversized_input() -> Sandbox {
    let sandbox = Sandbox::new();
    let each =
        |count: usize, line: &dyn Fn(usize) -> String| (0..count).map(line).collect::<Vec<_>>();
    // Words without digits, so that no two lines share a pattern.
    let word =
        |n: usize| n.to_string().bytes().map(|digit| (digit + 49) as char).collect::<String>();
    let log = each(3000, &|n| {
        format!("2024-03-04 09:00:00 ERROR job{0} step{0} failed at part{0}\n", word(n))
    });
    let items = each(3000, &|n| format!(r#"{{"id":{n},"state":"open"}}"#));
    let columns = each(900, &|n| format!("c{n}")).join(",");
    let row = each(900, &|n| n.to_string()).join(",") + "\n";
    sandbox
        .write("app.log", log.concat())
        .write("doc.json", format!(r#"{{"items":[{}]}}"#, items.join(",")))
        .write("items.jsonl", items.join("\n"))
        .write("wide.json", format!("{{{}}}", each(900, &|n| format!(r#""k{n}":1"#)).join(",")))
        .write(
            "items.csv",
            "id,name\n".to_owned() + &each(3000, &|n| format!("{n},n{n}\n")).concat(),
        )
        .write("wide.csv", format!("{columns}\n{}", row.repeat(5)))
        .write(
            "code.py",
            "class Big:\n".to_owned()
                + &each(900, &|n| format!("    def f{n}(self): pass\n")).concat(),
        )
        .write("page.html", each(3000, &|n| format!("<p>paragraph {n}")).concat());
    for n in 0..900 {
        sandbox.write(format!("tree/d{}/file{n}.txt", n % 9), "needle\n");
    }
    sandbox.sh("gzip -k app.log").exits(0);
    sandbox
}

fn is_capped_loud_and_recoverable(cap: usize) {
    let sandbox = oversized_input();
    for command in OVERSIZED {
        let capped = |line: &str| sandbox.sh(&format!("export BOUNDED_MAX_BYTES={cap}; {line}"));
        let first = capped(command);
        first.exits(0).within(cap, 500);
        assert!(first.out.contains("[truncated: "), "{command}: {first:?}");
        assert_ne!(first.data(), "", "{command}: {first:?}");
        let next = first.next_command().unwrap_or_else(|| panic!("{command}: {first:?}"));
        for hint in first.notices("[narrow] ").into_iter().chain([next]) {
            let page = capped(&hint);
            assert!(matches!(page.within(cap, 500).code, 0 | 3), "{hint}: {page:?}");
            assert_ne!(page.out, "", "{hint}");
            assert_ne!(page.out, first.out, "{hint}");
        }

        let tool = command.split(' ').find(|word| crate::support::TOOLS.contains(word)).unwrap();
        let in_json = capped(&command.replacen(tool, &format!("{tool} --json"), 1));
        let object = in_json.exits(0).within(cap, 500).json();
        assert_eq!(object["complete"], false, "{command}: {object}");
        let next = object["next"].as_array().unwrap_or_else(|| panic!("{command}: {object}"));
        let next: Vec<_> = next.iter().map(|word| word.as_str().unwrap()).collect();
        assert_ne!(sandbox.run(&next).exits(0).json()["returned"], 0, "{next:?}");
    }
}

#[test]
fn at_the_default_cap() {
    is_capped_loud_and_recoverable(7500);
}

#[test]
fn at_a_small_models_cap() {
    is_capped_loud_and_recoverable(2000);
}

#[test]
fn at_the_least_cap() {
    is_capped_loud_and_recoverable(512);
}
