//! Seeded comparisons with serde_json, and inputs made of the pieces that parsers trip over.

use bounded_base::view::Collected;
use bounded_documents::Format::{self, Csv, Json, JsonLines, Logfmt, Toml, Tsv, Yaml};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::Value;

use crate::{Trickle, view, view_of_reader};

const TEXT: &str = "[ab é😀\"\\\\/.,\n\u{1}\\[\\]]{0,12}";

fn value() -> impl Strategy<Value = Value> {
    let scalar = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<i32>().prop_map(|n| Value::from(f64::from(n) / 4.0)),
        TEXT.prop_map(Value::from),
    ];
    scalar.prop_recursive(4, 30, 5, |inner| {
        prop_oneof![
            vec(inner.clone(), 0..5).prop_map(Value::from),
            vec((TEXT, inner), 0..5).prop_map(Value::from_iter),
        ]
    })
}

fn soup(pieces: &'static str, most: usize) -> impl Strategy<Value = String> {
    vec(select(pieces.split('~').collect::<Vec<_>>()), 0..most).prop_map(|pieces| pieces.concat())
}

const DATA: &str = "{~}~[~]~\"~\"a\"~\"a\":~:~,~;~\t~ ~\n~\r~1~-~.~e~0~null~\\~\\u~d83d~é~a~\u{feff}~/~//~/*~*/~=~- ~&a ~*a~<<: ";
const PATH: &str = ".~.a~[~]~[]~[0]~[-1]~:~-~1~\"~\\~?~ ~é~=~!~,~-9223372036854775808";
const HTML: &str = "<p>~</p>~<li>~<ol reversed>~<td rowspan=2>~<ol>~</ol>~<td>~<tr>~<table>~</table>~<h1>~</h2>~<pre>~</pre>~\
                    <code>~</code>~<nav>~</nav>~<svg>~</svg>~<sup>~<dd>~<br>~<~&~&#10;~ ~\n~\r~x";

proptest! {
    #![proptest_config(bounded_testing::seeded(256))]

    #[test]
    fn a_value_prints_compactly_however_it_is_read(value in value(), step in 1..20usize) {
        let input = format!("[{value:#}]").replace('é', "\\u00e9").replace('😀', "\\ud83d\\ude00");
        let run = view_of_reader(Json, &mut Trickle(input.as_bytes(), step), &[]);
        prop_assert_eq!(run.rows(), [value.to_string()]);
    }

    #[test]
    fn comments_and_trailing_commas_change_no_value(value in value(), step in 1..20usize) {
        let mut input = String::from("// top\n");
        let pretty = format!("{:#}", Value::from(vec![value.clone()]));
        let mut lines = pretty.lines().peekable();
        while let Some(line) = lines.next() {
            let is_last_item = lines.peek().is_some_and(|next| next.trim().starts_with([']', '}']));
            input += &format!("/* \" **/{line}{} // ]\n", if is_last_item { "," } else { "" });
        }
        let run = view_of_reader(Json, &mut Trickle(input.as_bytes(), step), &[]);
        prop_assert_eq!(run.rows(), [value.to_string()]);
    }

    #[test]
    fn json_that_is_read_as_yaml_gives_the_same_rows_and_lines(value in value()) {
        let input = format!("[{value:#}]");
        let [json, yaml] = [Json, Yaml].map(|format| view(format, &input, &["--path .[]", "--match a"]));
        prop_assert_eq!((yaml.rows(), &yaml.out.lines), (json.rows(), &json.out.lines));
    }

    #[test]
    fn damage_is_found_where_serde_json_finds_it(
        value in value(),
        at in any::<Index>(),
        byte in select(&b"{}[]\",:\\ 0-.x"[..]),
    ) {
        let mut input = format!("[{value:#}]").into_bytes();
        let at = at.index(input.len());
        input[at] = byte;
        let input = String::from_utf8_lossy(&input).into_owned();
        let mut values = serde_json::Deserializer::from_str(&input).into_iter::<Value>();
        let is_sound = values.all(|value| value.is_ok());
        let bare: String = input.split_whitespace().collect();
        let has_trailing_comma = bare.contains(",]") || bare.contains(",}");
        for flags in [&[][..], &["--match x"], &["--summary"]] {
            let run = view(Json, &input, flags);
            let passes = run.error.is_none() && run.out.damage.is_empty();
            // Values that share a line are sound to serde_json, and a bad record here.
            let is_excused = if is_sound { at == 0 } else { has_trailing_comma };
            prop_assert!(passes == is_sound || is_excused, "{:?}", run);
        }
    }

    #[test]
    fn the_path_of_a_match_selects_its_value(value in value()) {
        let input = format!("{value:#}");
        for row in view(Json, &input, &["--match a"]).rows() {
            let (path, shown) = row.split_once(" = ").unwrap();
            if !shown.starts_with(['[', '{']) {
                let run = view(Json, &input, &[&format!("--path {path}")]);
                prop_assert_eq!(run.rows(), [shown]);
            }
        }
    }

    #[test]
    fn quoted_cells_keep_their_rows_and_lines(
        cells in vec("[a,;\" \n]{0,6}", 1..9),
        end in select(&["\n", "\r\n"][..]),
    ) {
        let (mut input, mut lines) = (format!("sep=,{end}text,id{end}"), Vec::new());
        for cell in &cells {
            lines.push(Some(input.matches('\n').count() as u64 + 1));
            input += &format!("\"{}\",7{end}", cell.replace('"', "\"\""));
        }
        let run = view(Csv, input, &["--where id=7"]);
        prop_assert_eq!((run.out.lines, run.out.damage), (lines, vec![]));
    }

    #[test]
    fn any_input_gives_rows_of_one_line_whatever_the_reads(
        input in soup(DATA, 25),
        typed in soup(PATH, 6),
    ) {
        prop_assert_ne!(Format::of_content(input.as_bytes()), Some(Format::Html));
        let flags = ["--path", "--fields", "--where", "--match"].map(|f| format!("{f} {typed}"));
        for flag in flags.iter().map(String::as_str).chain(["--summary", "--where a!=1", ""]) {
            for format in [Json, JsonLines, Csv, Tsv, Yaml, Toml, Logfmt] {
                let whole = view(format, &input, &[flag]);
                let slow = view_of_reader(format, &mut Trickle(input.as_bytes(), 1), &[flag]);
                prop_assert_eq!(format!("{whole:?}"), format!("{slow:?}"));
                prop_assert!(!whole.out.rows.concat().contains(['\n', '\r']));
            }
        }
    }

    #[test]
    fn any_markup_gives_numbered_rows_of_one_line(page in soup(HTML, 40)) {
        let mut out = Collected::default();
        prop_assert!(bounded_html::page_text(&mut page.as_bytes(), &mut out).is_ok());
        prop_assert!(!out.rows.concat().contains(['\n', '\r']));
        prop_assert!(out.lines.iter().zip(1..).all(|(&line, number)| line == Some(number)));
    }
}
