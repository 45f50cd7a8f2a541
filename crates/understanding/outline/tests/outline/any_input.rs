//! What holds for text that is not code at all.

use std::io::{self, Read};

use bounded_base::view::{Collected, Error};
use bounded_outline::{Outline, Wanted};
use proptest::prelude::*;
use proptest::sample::select;

use crate::{definitions_of, named, outline_of};

const LANGUAGES: &[&str] = &[
    "c", "rs", "py", "ts", "tsx", "go", "java", "rb", "md", "cs", "kt", "swift", "php", "sh", "lua",
];

/// Separated by `¦`. Random bytes would hardly ever start a definition.
const PIECES: &str = "A¦A¦A¦ ¦ ¦\n¦\n¦\r\n¦\t¦(¦)¦()¦{¦}¦[¦]¦<¦>¦;¦,¦:¦::¦=¦=>¦.¦*¦~¦@¦#¦\\¦\"¦'¦`¦\
    ${¦/¦/*¦*/¦//¦r#¦R\"¦1¦é¦fn ¦def ¦class ¦struct ¦enum ¦typedef ¦int ¦func ¦function ¦const ¦\
    type ¦impl ¦end¦operator¦template¦requires ¦alias ¦attr :¦<<A¦\n#if A\n¦\n#else\n¦\n#endif\n¦\
    \n#define ¦\n# ¦```¦---¦=begin¦\
    fun ¦val ¦var ¦namespace ¦it(¦it ¦ do¦<a>¦</a>¦/>¦$¦$(¦((¦?>¦<?php ¦<<<A¦\"\"\"¦A() {¦A=¦case ¦esac¦@test ";

fn soup() -> impl Strategy<Value = Vec<u8>> {
    let mut pieces: Vec<&[u8]> = PIECES.split('¦').map(str::as_bytes).collect();
    pieces.extend([b"\xff".as_slice(), b"\0"]);
    prop::collection::vec(select(pieces), 0..60).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(bounded_testing::seeded(6000))]

    #[test]
    fn rows_stay_in_order_and_within_the_text(language in select(LANGUAGES), text in soup()) {
        let lines: Vec<_> = text.split(|&byte| byte == b'\n').map(String::from_utf8_lossy).collect();
        let outline = outline_of(language, &text).unwrap();
        prop_assert!(outline.lines.is_sorted());
        for row in &outline.rows {
            let ends: Vec<usize> = row.split(['-', ':']).take(2).flat_map(str::parse).collect();
            prop_assert!([1, ends[0], ends[1], lines.len()].is_sorted() && !row.contains('\n'));
        }
let outline = Outline::new(named(language), &text).unwrap();
        for found in outline.find(&Wanted::new("A"), b"") {
            let wanted = lines[found.first_line as usize - 1..found.last_line as usize].join("\n");
            prop_assert_eq!(String::from_utf8_lossy(&text[found.bytes]), wanted);
        }
        for line in 1..=lines.len() as u64 {
            if let Some(holder) = outline.holder(line) {
                prop_assert!([holder.first_line, line, holder.last_line].is_sorted());
                prop_assert!([holder.first_line, holder.header_line, holder.last_line].is_sorted());
            }
        }
        prop_assert!(outline.main_names().iter().all(|name| !name.contains('\n')));
        for (line, _) in definitions_of(language, &text, "A") {
            prop_assert!(lines[line - 1].contains('A'));
        }
    }
}

#[test]
fn endless_input_is_refused() {
    let mut endless = b"fn a() {}".chain(io::repeat(b' '));
    let result = bounded_outline::outline(&mut endless, named("rust"), &mut Collected::default());
    assert!(matches!(result, Err(Error::Invalid(message)) if message.contains("32 MiB")));
}

#[test]
fn nesting_past_the_limit_is_refused() {
    let error = outline_of("rust", "mod a {".repeat(2000)).unwrap_err().to_string();
    assert!(error.contains("deeper than 1000"), "{error}");
}

#[test]
fn text_that_would_take_quadratic_time_is_refused() {
    let error = outline_of("rust", "fn a [] ".repeat(10_000)).map(|found| found.rows);
    assert!(error.unwrap_err().to_string().contains("do not end"));
}

#[test]
fn nested_templates_do_not_overflow_the_stack() {
    let text = format!("function a() {{}}\n{}", "`${".repeat(17) + &"${".repeat(100_000));
    assert_eq!(outline_of("javascript", text).unwrap().rows, ["1-1:function a()"]);
}
