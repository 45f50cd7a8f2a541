//! What holds for any output, exit code and cap.

use proptest::collection::vec;
use proptest::prelude::*;

use super::{last_line, sandbox};
use crate::support::{Ran, seeded};

/// A part of a line: as the command writes it, and as it is shown.
fn fragment() -> impl Strategy<Value = (Vec<u8>, String)> {
    let same = |text: String| (text.clone().into_bytes(), text);
    let changed = |raw: &[u8], shown: &str| Just((raw.to_vec(), shown.to_owned()));
    prop_oneof![
        20 => "[a-z \"\\\\\t]{1,30}".prop_map(same),
        6 => "(error: |warning: |FAILED |src/a[.]c:12:3: |    at |é|語|😀)".prop_map(same),
        1 => ("[xé😀]", 100..900usize).prop_map(move |(text, count)| same(text.repeat(count))),
        2 => changed(b"\x1b[1;31mred\x1b[0m", "red"),
        1 => prop_oneof![changed(b"\xff", "\\xff"), changed(b"\0", "\\x00")],
    ]
}

/// Output, and its cleaned text.
fn output() -> impl Strategy<Value = (Vec<u8>, String)> {
    let line = || (vec(fragment(), 0..4), prop_oneof![Just("\n"), Just("\r\n")]);
    let lines = prop_oneof![vec(line(), 0..8), vec(line(), 0..70)];
    (lines, "(end)?").prop_map(|(lines, end)| {
        let (mut raw, mut cleaned) = (Vec::new(), String::new());
        for (fragments, newline) in lines {
            for (written, shown) in fragments {
                raw.extend(written);
                cleaned += &shown;
            }
            raw.extend(newline.bytes());
            cleaned.push('\n');
        }
        ([raw, end.clone().into_bytes()].concat(), cleaned + &end)
    })
}

fn cap() -> impl Strategy<Value = (usize, usize)> {
    (prop_oneof![512..600usize, 512..8000usize], prop_oneof![1..12usize, Just(500)])
}

/// The text of the pages' rows, with the pieces of split lines joined.
fn joined(pages: &[Ran]) -> String {
    let rows = pages.iter().flat_map(|page| page.json()["rows"].as_array().unwrap().clone());
    let end = |row: &serde_json::Value| if row["continues"] == true { "" } else { "\n" };
    rows.map(|row| format!("{}{}", row["text"].as_str().unwrap(), end(&row))).collect()
}

/// JSON can hold the control characters that text escapes.
fn as_in_text(json_text: &str) -> String {
    json_text.replace('\0', "\\x00")
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_text_report_is_bounded_and_true(
        (raw, cleaned) in output(), code in prop_oneof![Just(0), 0..256], (bytes, lines) in cap(),
    ) {
        let sandbox = sandbox();
        let flags = format!("--max-bytes {bytes} --max-lines {lines}");
        let ran = sandbox.write("raw", &raw).sh(&format!("brun {flags} -c 'cat raw; exit {code}'"));
        ran.exits(code).within(bytes, lines);
        prop_assert!(str::from_utf8(&ran.bytes).is_ok());
        prop_assert_eq!(last_line(&ran), format!("[exit {code}]"));

        let all: Vec<_> = cleaned.lines().collect();
        let whole = all.iter().map(|line| format!("{line}\n")).collect::<String>()
            + &format!("[exit {code}]\n");
        // Escaping needs room for its note.
        let note = usize::from(raw.contains(&0) || raw.contains(&0xff));
        if whole.len() + 160 * note <= bytes && all.len() + note < lines {
            prop_assert_eq!(&ran.out, &whole);
        } else if ran.out != whole && lines > 1 {
            for row in ran.data().lines() {
                let (number, text) = row.split_once(':').unwrap();
                let line = all[number.parse::<usize>().unwrap() - 1];
                let clipped = text.split_once("… [").is_some_and(|it| line.starts_with(it.0));
                prop_assert!(text == line || clipped, "{}", row);
            }
            let next = ran.next_command();
            prop_assert!(next.is_some(), "{}", ran.all());
            prop_assert_eq!(sandbox.sh(&format!("{} --no-limit", next.unwrap())).out, cleaned);
        }
    }

    #[test]
    fn a_json_report_is_bounded_and_true(
        (raw, cleaned) in output(), code in prop_oneof![Just(0), 0..256], (bytes, lines) in cap(),
    ) {
        let sandbox = sandbox();
        let flags = format!("--json --max-bytes {bytes} --max-lines {lines}");
        let ran = sandbox.write("raw", raw).sh(&format!("brun {flags} -c 'cat raw; exit {code}'"));
        let page = ran.exits(code).within(bytes, lines).json();
        prop_assert_eq!(&page["exit_code"], code);
        prop_assert_eq!(&page["total"], cleaned.lines().count());
        prop_assert_eq!(&page["returned"], page["rows"].as_array().unwrap().len());
        let pages = match page["next"].as_array() {
            None => vec![ran],
            Some(next) => {
                let words: Vec<_> = next.iter().map(|word| word.as_str().unwrap()).collect();
                sandbox.json_pages(&format!("{} --max-bytes 4000 --max-lines 99", words.join(" ")))
            }
        };
        prop_assert_eq!(page["complete"] == true, page["next"].is_null(), "{}", page);
        let whole: String = cleaned.lines().map(|line| format!("{line}\n")).collect();
        prop_assert_eq!(as_in_text(&joined(&pages)), whole);
    }
}
