//! Inputs large enough to be cut into pieces give what they give when read a little at a time.

use bounded_documents::Format::{self, Csv, JsonLines};

use crate::{Trickle, view, view_of_reader};

fn assert_cuts_change_nothing(format: Format, input: &str, flags: &[&str], rows: usize) {
    let whole = view(format, input, flags);
    let slow = view_of_reader(format, &mut Trickle(input.as_bytes(), 5000), flags);
    assert_eq!(whole.rows().len(), rows, "{flags:?}");
    assert!(format!("{whole:?}") == format!("{slow:?}"), "{flags:?}");
}

#[test]
fn a_table_with_line_breaks_and_stray_quotes() {
    let row = |n: usize| match n % 4 {
        _ if n == 14_001 => format!("{n},5\" disk,on\n"),
        0 => format!("{n},\"two\nlines, {n} and some more text\",On\n"),
        _ => format!("{n},plain text that takes up some room,on\n"),
    };
    let input: String =
        std::iter::once("id,note,state\n".into()).chain((0..24_000).map(row)).collect();
    assert_cuts_change_nothing(Csv, &input, &["--where state=on", "--fields id"], 18_001);
    assert_cuts_change_nothing(Csv, &input, &["--summary"], 3);
}

#[test]
fn json_lines_with_a_bad_line_and_a_record_of_two_lines() {
    let row = |n: usize| match n {
        9_000 => "not JSON\n".into(),
        20_000 => format!("{{\"id\":{n},\n\"ms\":\"slow\"}}\n"),
        _ => {
            format!("{{\"id\": {n}, \"ms\": {}, \"text\": \"that takes up some room\"}}\n", n % 10)
        }
    };
    let input: String = (0..24_000).map(row).collect();
    assert_cuts_change_nothing(JsonLines, &input, &["--where ms>8"], 2400);
    let last = view(JsonLines, &input, &["--where id=23999", "--count-by ms"]);
    assert_eq!((last.rows(), &last.out.lines[..]), (&["9".into()][..], &[Some(24_001)][..]));
}
