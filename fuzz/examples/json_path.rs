//! Any key can be reached by its quoted path, and a path that is refused selects nothing.
#![no_main]

use bounded_base::view::Collected;
use bounded_documents::{Format, Query, check_path, records};
use serde_json::json;

fn select(document: &str, path: &str) -> Option<Vec<String>> {
    let mut out = Collected::default();
    let query = Query { path: Some(path), ..Query::default() };
    records(&mut document.as_bytes(), Format::Json, &query, &mut out).ok().map(|()| out.rows)
}

libfuzzer_sys::fuzz_target!(|typed: &str| {
    let keyed = json!({ typed: 7 }).to_string();
    assert_eq!(select(&keyed, &format!(".[{}]", json!(typed))), Some(vec!["7".into()]));

    let rows = select(r#"{"a":[1,{"b":[[],null]},"x"],"":{"0":true}}"#, typed);
    assert!(check_path(typed).is_ok() || rows.is_none());
});
