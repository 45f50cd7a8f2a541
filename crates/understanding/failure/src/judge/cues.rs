//! What can be seen in a line by itself.

use super::words;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cue {
    ErrorWord,
    /// Counts as an error word too.
    CrashWord,
    FailureWord,
    AssertionWord,
    TroubleWord,
    WarningWord,
    SuccessWord,
    ProgressWord,
    /// Points to help elsewhere.
    AdviceWord,
    /// An error or failure word that says what the line is, as in `error:` or `FAILED`.
    FailureLabel,
    WarningLabel,
    /// Reports an assertion, as opposed to quoting its source.
    FailedCheck,
    /// Reports that a command ended with a status other than 0.
    ExitStatus,
    /// Reports that a command ended with 0.
    CleanExit,
    /// Holds a place in a file, such as `a.c:12`, `a.ts(12,3)` or `"a.py", line 12`.
    Location,
    /// Begins with such a place.
    LeadingLocation,

    StackFrame,
    /// Quoted source with a gutter, or the carets under it.
    Source,
    /// Begins like a line of a diff, or with a mark that points at it.
    Pointer,
    /// Begins like `1) `, as test runners list failures.
    ListItem,
    /// A title between rules, as in `___ test ___`.
    Banner,
    /// A command that a shell echoed.
    Command,
    EndsWithColon,
    /// Has no letter.
    Wordless,
    /// Has no space inside it.
    OneWord,
    Blank,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Cues(u32);

impl Cues {
    pub(super) fn of(line: &[u8]) -> Self {
        let text = line.trim_ascii();
        let mut cues = Self::default();
        words::find(text, &mut cues);
        if let Some(at) = location(text) {
            cues.set(Cue::Location, true);
            cues.set(Cue::LeadingLocation, !text[..at].contains(&b' '));
        }
        cues.set(Cue::StackFrame, is_stack_frame(text, cues));

        cues.set(Cue::Source, is_source(text));
        cues.set(Cue::Pointer, matches!(text, [b'-' | b'+' | b'>' | b'E', b' ', ..]));
        let marked_check = text.starts_with(b"E ") && cues.has(Cue::AssertionWord);
        cues.set(
            Cue::FailedCheck,
            marked_check
                || text.get(..10).is_some_and(|word| word.eq_ignore_ascii_case(b"assertion ")),
        );
        cues.set(
            Cue::ListItem,
            text.len() > 3 && text[0] != b')' && after_digits(text).starts_with(b") "),
        );
        cues.set(Cue::Banner, is_banner(text));
        cues.set(Cue::Command, line.starts_with(b"$ "));
        cues.set(Cue::EndsWithColon, text.ends_with(b":"));
        cues.set(Cue::Wordless, !text.iter().any(u8::is_ascii_alphabetic));
        cues.set(Cue::OneWord, !text.contains(&b' '));
        cues.set(Cue::Blank, text.is_empty());
        cues
    }

    pub(super) fn has(self, cue: Cue) -> bool {
        self.0 >> cue as u32 & 1 == 1
    }

    pub(super) fn has_any(self, cues: &[Cue]) -> bool {
        cues.iter().any(|&cue| self.has(cue))
    }

    /// Adds the cue if `present`; never takes one away.
    pub(super) fn set(&mut self, cue: Cue, present: bool) {
        self.0 |= u32::from(present) << cue as u32;
    }

    /// Whether the line announces a failure.
    pub(super) fn is_alarm(self) -> bool {
        let diagnostic = self.has(Cue::LeadingLocation) && !self.has(Cue::WarningWord);
        self.has(Cue::FailureLabel) && !self.has(Cue::StackFrame)
            || self.has(Cue::ListItem)
            || self.has(Cue::FailedCheck)
            || diagnostic
                && !self.has(Cue::StackFrame)
                && self.has_any(&[
                    Cue::ErrorWord,
                    Cue::FailureWord,
                    Cue::TroubleWord,
                    Cue::AssertionWord,
                ])
    }

    /// Whether the line closes a step that went well, and is no complaint about that status.
    pub(super) fn closes_good_step(self) -> bool {
        self.has(Cue::CleanExit) && !self.complains() && !self.has(Cue::AssertionWord)
    }

    pub(super) fn complains(self) -> bool {
        self.has_any(&[Cue::ErrorWord, Cue::FailureWord, Cue::TroubleWord])
    }

    /// Whether the line announces a failure or a warning.
    pub(super) fn is_headline(self) -> bool {
        self.is_alarm() || self.has(Cue::WarningLabel)
    }
}

fn after_digits(text: &[u8]) -> &[u8] {
    &text[text.iter().take_while(|byte| byte.is_ascii_digit()).count()..]
}

/// The offset of the first line number that follows a file's name.
fn location(text: &[u8]) -> Option<usize> {
    memchr::memchr3_iter(b':', b'(', b' ', text).find(|&at| match text[at..] {
        [b':' | b'(', b'1'..=b'9', ..] | [b':', b'[', b'1'..=b'9', ..] => {
            let name = text[..at].rsplit(|&byte| byte == b' ').next().unwrap_or_default();
            has_extension(name) && !name.windows(3).any(|part| part == b"://")
        }
        [b' ', b'l', b'i', b'n', b'e', b' ', b'1'..=b'9', ..] => true,
        _ => false,
    })
}

fn has_extension(name: &[u8]) -> bool {
    let letters = name.iter().rev().take_while(|byte| byte.is_ascii_alphabetic()).count();
    (1..=6).contains(&letters) && name[..name.len() - letters].ends_with(b".")
}

fn is_stack_frame(text: &[u8], cues: Cues) -> bool {
    // A place with no message, or with only the name of its function.
    let is_bare_place = || {
        text.splitn(2, |&byte| byte == b' ')
            .next()
            .is_some_and(|place| place.len() == text.len() || place.ends_with(b":in"))
    };
    let is_numbered_address = || {
        memchr::memchr(b'#', &text[..text.len().min(12)])
            .is_some_and(|at| after_digits(&text[at + 1..]).trim_ascii_start().starts_with(b"0x"))
    };
    let is_numbered_symbol =
        || after_digits(text).strip_prefix(b": ").is_some_and(|symbol| !symbol.contains(&b' '));
    [&b"at "[..], b"from ", b"File \""].iter().any(|start| text.starts_with(start))
        || is_numbered_address()
        || cues.has(Cue::LeadingLocation) && is_bare_place()
        || is_numbered_symbol()
}

fn is_source(text: &[u8]) -> bool {
    let numbered = text.strip_prefix(b">").unwrap_or(text).trim_ascii_start();
    let rest = after_digits(numbered).trim_ascii_start();
    rest.starts_with(b"|") || rest.starts_with("│".as_bytes()) || matches!(text, [b'^' | b'~', ..])
}

fn is_banner(text: &[u8]) -> bool {
    matches!(text, [first @ (b'=' | b'_' | b'-' | b'*'), second, third, ..] if first == second && first == third)
        && text.iter().any(u8::is_ascii_alphabetic)
}
