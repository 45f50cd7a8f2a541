use bounded_documents::Format::{Csv, JsonLines};

use crate::view;

/// The lines of the values that pass, and the notes.
fn passing(values: &str, condition: &str) -> (Vec<u64>, Vec<String>) {
    let rows: String = values.split(' ').map(|value| format!("{value},x\n")).collect();
    let run = view(Csv, format!("v,other\n{rows}"), &[&format!("--where {condition}")]);
    run.rows();
    (run.out.lines.iter().flatten().map(|line| line - 1).collect(), run.out.notes)
}

#[test]
fn numbers_and_dates_compare_by_value() {
    let dates = "2024-03-01 2024-03-01T00:30+02:00 2024-03-01T00:00:00.5Z";
    for (values, condition, expected) in [
        ("9 10 1e2 -3", "v>9", &[2, 3][..]),
        ("9 10 1e2 -3", "v >= 10.0", &[2, 3]),
        ("9 10 1e2 -3", "v<=-3", &[4]),
        ("0.1 0.10000000000000000001", "v>0.1", &[2]),
        (dates, "v<2024-03-01T00:00Z", &[2]),
        (dates, "v>2024-03-01T00:15", &[2]),
        (dates, "v>=2024-03-01 01:00:00 +0100", &[1, 3]),
        ("ab b a=c", "v~^a", &[1, 3]),
        ("ab b a=c", "v~a=", &[3]),
        ("ab b a=c", "v!~^a", &[2]),
    ] {
        assert_eq!(passing(values, condition), (expected.to_vec(), vec![]), "{condition}");
    }
    assert!(view(Csv, "v\n1\n", &["--where v>=big"]).error().contains("`big` is neither"));
}

#[test]
fn values_of_another_type_are_counted() {
    let note = r#"v has 2 values such as "n/a", not a number and so left out"#;
    assert_eq!(passing("n/a 7 ", "v>1"), (vec![2], vec![note.into()]));
    let run = view(JsonLines, "{\"v\":null}\n{\"v\":\"7\"}\n{}\n", &["--where v>1"]);
    assert_eq!((run.out.lines, run.out.notes.len()), (vec![Some(2)], 3));
}

#[test]
fn the_note_on_letter_case_gives_a_filter_that_works() {
    let values = "Ø.(1) ø.(1) øx(1)";
    let (lines, notes) = passing(values, "v=ø.(1)");
    assert!(lines == [2] && notes[0].starts_with("v has 1 value"), "{notes:?}");
    assert_eq!(passing(values, notes[0].split('\'').nth(1).unwrap()).0, [1, 2]);
}

#[test]
fn an_accent_is_found_in_either_unicode_form() {
    assert_eq!(passing("Zu\u{308}rich Zürich Zurich", "v=Zürich"), (vec![1, 2], vec![]));
}

#[test]
fn another_spelling_of_a_number_is_noted_and_a_hash_is_text() {
    let (lines, notes) = passing("3.1 3.10", "v=3.10");
    assert_eq!(lines, [1, 2]);
    assert_eq!(passing("3.1 3.10", notes[0].split('\'').nth(1).unwrap()), (vec![2], vec![]));
    assert_eq!(passing("0e12 0e99 0", "v=0e12"), (vec![1], vec![]));
    assert_eq!(passing("9007199254740993.0 9007199254740992.0", "v=9007199254740992").0, [2]);
}

#[test]
fn a_field_with_an_operator_in_its_name_wins() {
    let table = "age,age>65,n>\n70,no,1\n60,yes,2\n";
    let lines =
        "\n{\"age\":70,\"age>65\":\"no\",\"n>\":1}\n{\"age\":60,\"age>65\":\"yes\",\"n>\":2}\n";
    for (format, input) in [(Csv, table), (JsonLines, lines)] {
        for (condition, line) in [("age>65=yes", 3), ("age>65", 2), ("age>=65", 2), ("n>=1", 2)] {
            let run = view(format, input, &[&format!("--where {condition}")]);
            assert_eq!(run.out.lines, [Some(line)], "{format:?} {condition}");
        }
    }
}
