use bounded_documents::Format::Logfmt;

use crate::view;

#[test]
fn all_of_a_line_is_kept() {
    let line = r#"Jan 5 app[7]: msg="a \"b\" x=1" n=7 zip=007 url=/a?b=c empty= cached"#;
    let expected = r#"{"msg":"a \"b\" x=1","n":7,"zip":"007","url":"/a?b=c","empty":"","cached":true,"_text":"Jan 5 app[7]:"}"#;
    assert_eq!(view(Logfmt, line, &[]).rows(), [expected]);
}

#[test]
fn lines_without_pairs_are_counted_and_keep_their_numbers() {
    let input = "ms=900\r\npanic: boom\r\n\r\nms=20\r\nms=501\r\n";
    let run = view(Logfmt, input, &["--where ms>500"]);
    assert_eq!(run.out.lines, [Some(1), Some(5)]);
    assert_eq!(run.out.notes, ["left out 1 line with no key=value (first on line 2)"]);
}
