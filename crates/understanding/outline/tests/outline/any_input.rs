//! What holds for text that is not code at all.

use std::io::{self, Read};

use bounded_base::view::{Collected, Error};
use bounded_outline::Language::{self, *};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::{definitions_of, outline_of, symbol_of};

const LANGUAGES: &[Language] = &[C, Rust, Python, TypeScript, Go, Java, Ruby, Markdown];

/// Separated by `¦`. Random bytes would hardly ever start a definition.
const PIECES: &str = "A¦A¦A¦ ¦ ¦\n¦\n¦\r\n¦\t¦(¦)¦()¦{¦}¦[¦]¦<¦>¦;¦,¦:¦::¦=¦=>¦.¦*¦~¦@¦#¦\\¦\"¦'¦`¦\
    ${¦/¦/*¦*/¦//¦r#¦R\"¦1¦é¦fn ¦def ¦class ¦struct ¦enum ¦typedef ¦int ¦func ¦function ¦const ¦\
    type ¦impl ¦end¦operator¦template¦requires ¦alias ¦attr :¦<<A¦\n#if A\n¦\n#else\n¦\n#endif\n¦\
    \n#define ¦\n# ¦```¦---¦=begin";

fn soup() -> impl Strategy<Value = Vec<u8>> {
    let mut pieces: Vec<&[u8]> = PIECES.split('¦').map(str::as_bytes).collect();
    pieces.extend([b"\xff".as_slice(), b"\0"]);
    prop::collection::vec(select(pieces), 0..60).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(bounded_testing::seeded(3000))]

    #[test]
    fn rows_stay_in_order_and_within_the_text(language in select(LANGUAGES), text in soup()) {
        let lines: Vec<_> = text.split(|&byte| byte == b'\n').map(String::from_utf8_lossy).collect();
        let outline = outline_of(language, &text).unwrap();
        prop_assert!(outline.lines.is_sorted());
        for row in &outline.rows {
            let ends: Vec<usize> = row.split(['-', ':']).take(2).flat_map(str::parse).collect();
            prop_assert!([1, ends[0], ends[1], lines.len()].is_sorted() && !row.contains('\n'));
        }
        let found = symbol_of(language, &text, "A").unwrap_or_default();
        prop_assert!(found.lines.is_sorted_by(|a, b| a < b));
        for (row, line) in found.rows.iter().zip(found.lines.into_iter().flatten()) {
            prop_assert_eq!(row, &format!("{line}:{}", lines[line as usize - 1]));
        }
        for (line, _) in definitions_of(language, &text, "A") {
            prop_assert!(lines[line - 1].contains('A'));
        }
    }
}

#[test]
fn endless_input_is_refused() {
    let mut endless = b"fn a() {}".chain(io::repeat(b' '));
    let result = bounded_outline::outline(&mut endless, Rust, &mut Collected::default());
    assert!(matches!(result, Err(Error::Invalid(message)) if message.contains("32 MiB")));
}

#[test]
fn nesting_past_the_limit_is_refused() {
    let error = outline_of(Rust, "mod a {".repeat(2000)).unwrap_err().to_string();
    assert!(error.contains("deeper than 1000"), "{error}");
}

#[test]
fn text_that_would_take_quadratic_time_is_refused() {
    let error = outline_of(Rust, "fn a [] ".repeat(10_000)).map(|found| found.rows);
    assert!(error.unwrap_err().to_string().contains("do not end"));
}

#[test]
fn nested_templates_do_not_overflow_the_stack() {
    let text = format!("function a() {{}}\n{}", "`${".repeat(17) + &"${".repeat(100_000));
    assert_eq!(outline_of(JavaScript, text).unwrap().rows, ["1-1:function a()"]);
}
