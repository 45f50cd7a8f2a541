//! The readers of records give one-line rows however their input arrives, and accept sound JSON.
//!
//! The input is a byte that picks the view, a line for its flag, and the document.
#![no_main]

use std::io::Read;

use bounded_base::view::Collected;
use bounded_documents::{Format, Query, records};

fn view(mut input: impl Read, format: Format, query: &Query) -> (Collected, Option<String>) {
    let mut out = Collected::default();
    let error = records(&mut input, format, query, &mut out).err();
    (out, error.map(|error| error.to_string()))
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&choice, input)) = input.split_first() else { return };
    let mut halves = input.splitn(2, |&byte| byte == b'\n');
    let typed = [String::from_utf8_lossy(halves.next().unwrap_or_default()).into_owned()];
    let document = halves.next().unwrap_or_default();
    let (start, end) = document.split_at(document.len() / 2);
    let matcher = |text: &[u8]| text.starts_with(typed[0].as_bytes());
    let queries = [
        Query { summary: true, ..Query::default() },
        Query { path: Some(&typed[0]), ..Query::default() },
        Query { fields: &typed, ..Query::default() },
        Query { conditions: &typed, ..Query::default() },
        Query { values_of: Some(&typed[0]), ..Query::default() },
        Query { matcher: Some(&matcher), ..Query::default() },
    ];
    let formats = ["json", "jsonl", "csv", "tsv", "yaml", "toml", "logfmt"];
    let format = Format::named(formats[usize::from(choice) % formats.len()]).unwrap();
    let query =
        &Query { eager: true, ..queries[usize::from(choice) / formats.len() % queries.len()] };
    let whole = view(document, format, query);
    assert_eq!(format!("{whole:?}"), format!("{:?}", view(start.chain(end), format, query)));
    assert!(!whole.0.rows.concat().contains('\n'));

    let mut text = Collected::default();
    let _ = (
        Format::of_content(document),
        bounded_documents::notebook_text(&mut &*document, &mut text),
    );
    assert!(!text.rows.concat().contains('\n'));

    if serde_json::from_slice::<serde_json::Value>(document).is_ok() {
        let (out, error) = view(document, Format::Json, &Query::default());
        assert_eq!((out.damage, error), (vec![], None));
    }
});
