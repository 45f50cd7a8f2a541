use super::{pinned, sixteen};
use crate::support::{Sandbox, numbers};

fn files() -> Sandbox {
    let sandbox = Sandbox::new();
    let verb = |n: u32| ["opened", "closed", "moved", "synced"][n as usize % 4];
    let noun = |n: u32| {
        ["cart now", "the whole order", "user by its name", "a b c d e"][n as usize / 4 % 4]
    };
    let level = |n: u32| if n.is_multiple_of(5) { "ERROR" } else { "INFO" };
    let record = |n| format!("{{\"id\":{n},\"state\":\"{}\",\"tags\":[\"a\"]}}", verb(n));
    sandbox
        .write("lines", numbers(1..=16))
        .write("more", numbers(21..=36))
        .write(
            "app.log",
            sixteen(|n| format!("2024-03-04T10:{n:02}:00Z {} {} {}\n", level(n), verb(n), noun(n))),
        )
        .write("steps.py", sixteen(|n| format!("def step_{n}(x):\n    return x + {n}\n\n")))
        .write(
            "long.py",
            format!(
                "class Cart:\n    def total(self):\n{}",
                sixteen(|n| format!("        add({n})\n"))
            ),
        )
        .write(
            "x.patch",
            sixteen(|n| format!("--- a/d{0}/{n}\n+++ b/d{0}/{n}\n@@ -1 +1 @@\n-0\n+{n}\n", n % 2)),
        )
        .write("guide.md", sixteen(|n| format!("## Step {n}\n\nText.\n")))
        .write(
            "data.json",
            format!("{{\"items\":[\n{}{}\n]}}\n", sixteen(|n| record(n) + ",\n"), record(17)),
        )
        .write("data.jsonl", sixteen(|n| record(n) + "\n"))
        .write("pods.yaml", sixteen(|n| format!("---\nid: {n}\nspec:\n  state: {}\n", verb(n))))
        .write("Cargo.lock", sixteen(|n| format!("[[package]]\nname = \"{}\"\nn = {n}\n", verb(n))))
        .write(
            "server.log",
            sixteen(|n| format!("level={} ms={n}0 msg=\"{}\"\n", level(n), noun(n))),
        )
        .write("days.csv", format!("id,day\n{}", sixteen(|n| format!("{n},2024-03-{n:02}\n"))))
        .write(
            "book.ipynb",
            format!(
                "{{\"cells\":[{}]}}",
                sixteen(|n| format!(r#"{{"cell_type":"code","source":"f({n})"}},"#))
            ),
        )
        .write("table.csv", format!("id,state\n{}", sixteen(|n| format!("{n},{}\n", verb(n)))))
        .write(
            "page.html",
            format!("<h1>List</h1><ul>{}</ul>", sixteen(|n| format!("<li>item {n}"))),
        );
    sandbox
}

pinned!("bread", files(), {
    file: "bread % lines",
    numbered_range: "bread % -n lines:2-15",
    tail: "bread % --tail 14 lines",
    two_files: "bread % lines more",
    pipe: "cat lines | bread %",
    archive: "gzip -c lines >lines.gz; bread % lines.gz",
    raw: "bread % --raw lines",
    escaped: r"printf 'caf\351\n[next] x\n' | bread %",
    missing_file: "bread % linez",
    matching_lines: "bread % --match INFO app.log",
    time_window: "bread % --since 2024-03-04T10:02:00Z app.log",
    log_summary: "bread % --summary app.log",
    count_by_match: "bread % --match 'Z .*' --count-by match app.log",
    count_by_time: "bread % --count-by 1m app.log",
    diff_summary: "bread % --summary x.patch",
    diff_hunks: "bread % --match '[+]1' -W x.patch",
    diff_overview: "cat x.patch | bread %",
    errors: "bread % --errors app.log",
    outline: "bread % --summary steps.py",
    markdown_outline: "bread % --summary guide.md",
    symbol: "bread % --symbol Cart.total long.py",
    json_summary: "bread % --summary data.json",
    json_path: "bread % --path '.items[].id' data.json",
    json_lines: "bread % --where 'id!=3' --fields id,state data.jsonl",
    csv_summary: "bread % --summary table.csv",
    csv_fields: "bread % --fields state table.csv",
    csv_since: "bread % --since 2024-03-02 days.csv",
    yaml_path: "bread % --path .spec.state pods.yaml",
    toml_where: "bread % --path .package --where 'n>=2' Cargo.lock",
    logfmt_where: "bread % --where 'ms>10' --fields ms,msg server.log",
    notebook_text: "bread % --text book.ipynb",
    html_text: "bread % --text page.html",
});
