//! Any text is outlined or refused in every language, and what is found lies within it.
#![no_main]

use bounded_base::view::Collected;
use bounded_outline::{Language, Outline, Wanted, definition_strength};

libfuzzer_sys::fuzz_target!(|input: (u8, &str, &[u8])| {
    let (choice, name, text) = input;
    let language = Language::all().cycle().nth(choice.into()).expect("the table has rows");
    let _ = bounded_outline::outline(&mut &text[..], language, &mut Collected::default());
    let mut start = 0;
    for line in text.split(|&byte| byte == b'\n') {
        definition_strength(language, text, start..start + line.len(), name.as_bytes());
        start += line.len() + 1;
    }
    let Ok(outline) = Outline::new(language, text) else { return };
    outline.main_names();
    for found in outline.find(&Wanted::new(name), b"a/b") {
        assert!(found.first_line <= found.last_line && text.get(found.bytes).is_some());
    }
    for line in 1..=outline.line_count() {
        if let Some(holder) = outline.holder(line) {
            assert!([holder.first_line, line, holder.last_line].is_sorted());
        }
    }
});
