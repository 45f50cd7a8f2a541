//! Whether a line names a failure, and so belongs in the roster.
//!
//! The rules describe how tools in general write. A word counts where it is the line's verdict or
//! label, and not where it is part of a test's name, a total, a warning or quoted source.

use bounded_base::vocabulary::{Meaning, Mention, mentions};

use super::form::{self, contains};
use super::identity::without_duration;
use super::place::Place;

/// In the order in which a report that cannot show every failure prefers them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum FailureKind {
    Crash,
    /// The verdict on a test or a step.
    Test,
    /// An error at a place in a file.
    Diagnostic,
    /// Any other error. Tests that pass print these too.
    Error,
}

/// A line that has only these words beside its verdict is a heading or a total, and names nothing.
#[rustfmt::skip]
const GENERAL_WORDS: &[&str] = &[
    "the", "there", "were", "was", "are", "with", "following", "some", "one", "or", "more", "of",
    "in", "build", "test", "tests", "suite", "suites", "result", "results", "overall", "examples",
    "checks", "compilation", "failure", "failures", "error", "errors", "skipped", "console",
];

impl FailureKind {
    pub(crate) const COUNT: usize = 4;

    /// `text` has no margin and no space around it. `apart` is its place, if another line gives that.
    pub(crate) fn of(text: &[u8], is_indented: bool, apart: Option<Place>) -> Option<Self> {
        let place = form::location(text);
        let leading_place = place.filter(|&at| !text[..at].contains(&b' '));
        if form::is_stack_frame(text, leading_place.is_some()) || is_quoted(text) {
            return None;
        }
        if form::has_failure_mark(text) || has_verdict_column(text) {
            return Some(Self::Test);
        } else if text == b"Terminated" {
            return Some(Self::Crash);
        }
        let is_located = place.is_some() || apart.is_some() || form::starts_with_position(text);
        let mut kind: Option<Self> = None;
        let mut is_excused = false;
        for word in mentions(text) {
            let is_verdict = is_first(&word) || is_last(&word) || is_shouted(&word);
            match word.meaning {
                Meaning::Warning if kind.is_none() && is_warning_label(&word) => return None,
                Meaning::Success => is_excused |= kind.is_none() && is_verdict && is_pass(&word),
                _ if is_total(&word) && !(kind.is_some() && starts_with_verdict(text)) => {
                    return None;
                }
                _ => {
                    let found = by_word(&word, is_located).filter(|_| names_something(&word));
                    // Only a verdict as loud as `FAILED` overrules an earlier sign of a pass.
                    if found.is_some() && (!is_excused || is_shouted(&word) && is_last(&word)) {
                        kind = kind.or(found);
                    }
                }
            }
        }
        let last_word =
            without_duration(text).rsplit(|&byte| byte == b' ').next().unwrap_or_default();
        let passed = text.ends_with(b"... ok") || matches!(last_word, b"PASSED" | b"OK");
        if form::is_list_item(text) {
            Some(Self::Test)
        } else if passed && !starts_with_verdict(text) {
            None
        } else if kind.is_none() && is_plain_diagnostic(text, leading_place, is_indented, apart) {
            Some(Self::Diagnostic)
        } else {
            kind
        }
    }
}

fn by_word(word: &Mention, is_located: bool) -> Option<FailureKind> {
    let error = if is_located { FailureKind::Diagnostic } else { FailureKind::Error };
    let is_phrase = word.text.contains(&b' ');
    let is = |text: &str| word.text.eq_ignore_ascii_case(text.as_bytes());
    match word.meaning {
        Meaning::Failure if !word.text.is_ascii() || is_phrase => {
            let is_planned = contains(word.after, "# TODO") || contains(word.after, "# SKIP");
            let is_mark = is_first(word) || word.before.ends_with(b": ") || is_last(word);
            let is_total = word.next_digit().is_some() && contains(word.after, " problem");
            (is_mark && !is_planned && !is_total).then_some(FailureKind::Test)
        }
        Meaning::Failure if word.ends_type_name() => is_thrown(word).then_some(FailureKind::Error),
        Meaning::Failure if is("failures") || is("fails") || is("failing") => None,
        Meaning::Failure if word.after.starts_with(b" to ") && is("failed") => Some(error),
        Meaning::Failure if is_shouted(word) || word.before.ends_with(b"**") => {
            Some(FailureKind::Test)
        }
        Meaning::Failure if is_first(word) && word.text[0] == b'F' => Some(FailureKind::Test),
        Meaning::Failure if is_first(word) && without_duration(word.after) != word.after => {
            Some(FailureKind::Test)
        }
        Meaning::Failure if is_bracketed(word) => Some(FailureKind::Test),
        Meaning::Failure if is("failed") => {
            let is_name = word.before.ends_with(b" a ") || word.before.ends_with(b" the ");
            let is_verdict = is_last(word) && !is_located;
            (!is_name).then_some(if is_verdict { FailureKind::Test } else { error })
        }
        Meaning::Failure => {
            (word.after.starts_with(b":") || is_last(word) && is_located).then_some(error)
        }
        Meaning::Error if word.ends_type_name() => is_thrown(word).then_some(FailureKind::Error),
        Meaning::Error if is("error") || is("errored") || is("err") || is("exception") => {
            let subject = word.after.split(|&byte| byte == b' ').nth(1).unwrap_or_default();
            let of_test = subject.starts_with(b"test") || contains(subject, "::") || is_last(word);
            if is_shouted(word) && of_test || word.before.ends_with(b"***") {
                Some(FailureKind::Test)
            } else {
                (is_error_label(word) || is_last(word) && ends_message(word)).then_some(error)
            }
        }
        Meaning::Error if is("traceback") || is("caused by") || is("errors") => None,
        Meaning::Error => (is_phrase || is_last(word) || is_shouted(word)).then_some(error),
        Meaning::Crash if word.after.starts_with(b" error") || is("panicked") => Some(error),
        Meaning::Crash => {
            let is_event = is("crashed") || is("killed") || is("segfault");
            let is_label = word.is_label() && (word.text[0] < b'a' || word.after.starts_with(b":"));
            (is_phrase || is_event || is_label).then_some(FailureKind::Crash)
        }
        Meaning::Trouble if is("timeout") || is("timed out") => {
            let is_verdict = is_shouted(word) || is_bracketed(word) && is_last(word);
            (is_verdict || word.before.ends_with(b"***")).then_some(FailureKind::Test)
        }
        Meaning::Trouble if is("not found") && word.after.is_empty() => {
            word.before.ends_with(b": ").then_some(error)
        }
        Meaning::Assertion if is("assertion") && is_first(word) => Some(error),
        _ => None,
    }
}

/// Source, a line of a diff or an echoed command, whose words are not the program's own.
fn is_quoted(text: &[u8]) -> bool {
    const STARTS: [&str; 11] = [
        "$ ", "// ", "if ", "raise ", "throw ", "except ", "echo ", "def ", "with ", "return ",
        ">  ",
    ];
    form::is_source(text) && !text.starts_with("│ Error".as_bytes())
        || text.starts_with(b"+")
        || STARTS.iter().any(|start| text.starts_with(start.as_bytes()))
}

/// Many compilers and linters give a place and a message, with no word such as `error`.
fn is_plain_diagnostic(
    text: &[u8],
    place: Option<usize>,
    is_indented: bool,
    apart: Option<Place>,
) -> bool {
    let is_placed = apart.is_some_and(|place| place.offset == 1);
    let is_remark = |message: &[u8]| {
        let first = message.split(|byte| !byte.is_ascii_alphabetic()).next().unwrap_or_default();
        let remarks = ["note", "info", "help", "hint", "remark", "required", "in", "w"];
        remarks.iter().any(|remark| first.eq_ignore_ascii_case(remark.as_bytes()))
    };
    match place.map(|at| &text[at..]) {
        Some(rest) if !is_indented => {
            let (position, message) = rest.split_at(memchr::memchr(b' ', rest).unwrap_or(0));
            let has_column = position.split(|byte| b":,".contains(byte)).count() > 3
                || position.ends_with(b"):");
            let complains = || {
                mentions(message)
                    .any(|word| matches!(word.meaning, Meaning::Trouble | Meaning::Assertion))
            };
            (has_column || complains())
                && !message.starts_with(b"  ")
                && !is_remark(message.trim_ascii_start())
        }
        _ if text.starts_with(b"e: ") => true,
        // Where `×` cannot be printed, an `x` stands for it.
        _ if text.starts_with(b"x ") => is_placed,
        _ => is_placed && !is_indented && !text.is_empty() && !is_remark(text),
    }
}

/// Whether dots or a bar lead to a closing verdict. What comes before is then a name, whatever its words.
fn has_verdict_column(text: &[u8]) -> bool {
    (contains(text, "...") || contains(text, "| FAIL"))
        && mentions(text).last().is_some_and(|word| {
            let name = word.before.trim_ascii_end();
            [&b"fail"[..], b"failed"].iter().any(|it| word.text.eq_ignore_ascii_case(it))
                && (name.ends_with(b"...") || name.ends_with(b"|"))
                && is_last(&word)
        })
}

fn starts_with_verdict(text: &[u8]) -> bool {
    mentions(text).next().is_some_and(|word| word.meaning >= Meaning::Failure && is_first(&word))
}

fn is_first(word: &Mention) -> bool {
    !word.before.iter().any(u8::is_ascii_alphabetic)
}

/// Nothing follows but punctuation, and a duration or a share.
fn is_last(word: &Mention) -> bool {
    let units = ["", "s", "ms", "sec", "secs", "seconds", "m", "in", "after"];
    let mut words = word.after.split(|byte| !byte.is_ascii_alphabetic());
    words.all(|word| units.iter().any(|unit| unit.as_bytes() == word))
}

fn is_shouted(word: &Mention) -> bool {
    word.text.is_ascii() && !word.text.iter().any(u8::is_ascii_lowercase)
}

fn is_bracketed(word: &Mention) -> bool {
    matches!((word.before.last(), word.after.first()), (Some(b'(' | b'['), Some(b')' | b']')))
}

/// Whether a word of success is a verdict, as opposed to the `0 failed` of a total.
fn is_pass(word: &Mention) -> bool {
    !word.before.ends_with(b"0 ")
}

fn is_warning_label(word: &Mention) -> bool {
    word.is_label() && !word.text.eq_ignore_ascii_case(b"deprecated")
}

/// As in `3 failed, 2 passed` and `Failures: 3`, but not `test 3 failed`.
fn is_total(word: &Mention) -> bool {
    let mut previous = word.before.trim_ascii_end().rsplit(|byte| b" (".contains(byte));
    let mut number = previous.next().unwrap_or_default();
    if matches!(number, b"test" | b"tests") {
        number = previous.next().unwrap_or_default();
    }
    let is_named = previous.next().and_then(<[u8]>::last).is_some_and(u8::is_ascii_alphabetic);
    let counted_before = !number.is_empty()
        && number.iter().all(u8::is_ascii_digit)
        && word.before.ends_with(b" ")
        && !is_named
        && word.text[0].is_ascii_lowercase()
        && word.text != b"error"
        && word.text != b"not ok";
    let counted_after = word.after.strip_prefix(b":").is_some_and(|value| {
        let rest = form::after_digits(value.trim_ascii_start());
        word.next_digit().is_some() && matches!(rest, [] | [b',', ..])
    });
    word.meaning == Meaning::Failure && (counted_before || counted_after)
}

/// Whether the rest of the line says what failed, or announces that the next line will.
fn names_something(word: &Mention) -> bool {
    let is_general = |word: &[u8]| {
        let is_letter = |byte: &u8| byte.is_ascii_alphabetic() || !byte.is_ascii();
        let first = word.iter().position(is_letter).unwrap_or(0);
        let letters = &word[first..word.iter().rposition(is_letter).map_or(0, |last| last + 1)];
        // Dots lead from a test's name to its verdict.
        letters.is_empty() && word != b"..."
            || word.first().is_some_and(u8::is_ascii_digit)
                && matches!(letters, b"s" | b"m" | b"ms")
            || GENERAL_WORDS.iter().any(|general| letters.eq_ignore_ascii_case(general.as_bytes()))
    };
    let mut words =
        [word.before, word.after].into_iter().flat_map(|text| text.split(u8::is_ascii_whitespace));
    let has_number = || word.before.iter().chain(word.after).any(u8::is_ascii_digit);
    let is_numbered_test = || !contains(word.after, "=") && !contains(word.after, " in ");
    word.meaning == Meaning::Crash
        || word.after == b":" && is_first(word)
        || !words.all(is_general)
        || has_number() && is_numbered_test() && !contains(word.after, "ests")
}

/// Whether the name of an exception's type reports one, as opposed to being source code.
fn is_thrown(word: &Mention) -> bool {
    let mut earlier = word.before.rsplit(|&byte| byte == b' ');
    let name = earlier.next().unwrap_or_default();
    let is_argument = name.contains(&b'(');
    let stands_first = earlier.next().is_none_or(|word| word.ends_with(b":"));
    match word.after {
        // A type's name has a capital, unlike the field `onError`.
        _ if name.iter().all(u8::is_ascii_lowercase) => false,
        [b':', ..] | [b' ', b'[', ..] => !is_argument,
        [] | [b')', ..] | [b' ', b'a', b't', b' ', ..] => stands_first,
        _ => false,
    }
}

fn is_error_label(word: &Mention) -> bool {
    let value = word.after.strip_prefix(b": ").unwrap_or_default();
    let is_none = ["null", "nil", "None", "undefined,", "false", "<nil>"]
        .iter()
        .any(|none| value.strip_suffix(b",").unwrap_or(value) == none.as_bytes());
    // A sentence or a test's name may begin with the word, as in `error handling`.
    let is_prose = is_first(word)
        && word.text[0] == b'e'
        && word.before.is_empty()
        && matches!(word.after, [b' ', b'a'..=b'z', ..]);
    let is_field = word.before.ends_with(b"\"")
        && word.after.starts_with(b"\"")
        && contains(word.before, "level")
        || word.before.ends_with(b"level=");
    let follows_place = word.before.ends_with(b": ") && word.after.starts_with(b" ");
    (word.is_label() || is_field || follows_place)
        && !is_none
        && !is_prose
        && !word.before.ends_with(b"(")
}

/// As in `x: syntax error` and `make: *** [all] Error 2`, but not `returns an error`.
fn ends_message(word: &Mention) -> bool {
    contains(word.before, ": ") && !word.before.ends_with(b" an ")
}
