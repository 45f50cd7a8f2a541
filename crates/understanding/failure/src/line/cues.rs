//! What can be seen in a line by itself.

use bounded_base::vocabulary::{Meaning, mentions};

use super::form;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cue {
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
    /// Names a failure, by the stricter rules of the roster.
    NamesFailure,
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
    /// A stack frame outside the program's own code.
    LibraryFrame,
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
pub(crate) struct Cues(u32);

impl Cues {
    pub(crate) fn of(line: &[u8]) -> Self {
        let text = line.trim_ascii();
        let mut cues = Self::default();
        cues.add_words(text);
        if let Some(at) = form::location(text) {
            cues.set(Cue::Location, true);
            cues.set(Cue::LeadingLocation, !text[..at].contains(&b' '));
        }
        cues.set(Cue::StackFrame, form::is_stack_frame(text, cues.has(Cue::LeadingLocation)));

        cues.set(Cue::LibraryFrame, cues.has(Cue::StackFrame) && form::is_in_library(text));
        cues.set(Cue::Source, form::is_source(text));
        cues.set(Cue::Pointer, matches!(text, [b'-' | b'+' | b'>' | b'E', b' ', ..]));
        let marked_check = text.starts_with(b"E ") && cues.has(Cue::AssertionWord);
        cues.set(
            Cue::FailedCheck,
            marked_check
                || text.get(..10).is_some_and(|word| word.eq_ignore_ascii_case(b"assertion ")),
        );
        cues.set(Cue::ListItem, form::is_list_item(text));
        cues.set(Cue::Banner, form::is_banner(text));
        cues.set(Cue::Command, line.starts_with(b"$ "));
        cues.set(Cue::EndsWithColon, text.ends_with(b":"));
        cues.set(Cue::Wordless, !text.iter().any(u8::is_ascii_alphabetic));
        cues.set(Cue::OneWord, !text.contains(&b' '));
        cues.set(Cue::Blank, text.is_empty());
        cues
    }

    fn add_words(&mut self, text: &[u8]) {
        for word in mentions(text) {
            let is_nonzero = word.next_digit().is_some_and(|digit| digit != b'0');
            let is_phrase = word.text.contains(&b' ');
            match word.meaning {
                Meaning::ExitStatus => {
                    self.set(Cue::ExitStatus, is_nonzero);
                    // Functions return 0 too.
                    self.set(Cue::CleanExit, word.next_digit() == Some(b'0') && is_phrase);
                }
                Meaning::Failure | Meaning::Error | Meaning::Crash => {
                    self.set(Cue::FailureWord, word.meaning == Meaning::Failure);
                    self.set(Cue::ErrorWord, word.meaning != Meaning::Failure);
                    self.set(Cue::CrashWord, word.meaning == Meaning::Crash);
                    self.set(Cue::ExitStatus, word.text == b"Error" && is_nonzero);
                    // In `warning: failed to ...` the first label is the line's.
                    let is_label = word.is_label() || is_phrase;
                    self.set(Cue::FailureLabel, is_label && !self.has(Cue::WarningLabel));
                }
                Meaning::Warning => {
                    self.set(Cue::WarningWord, true);
                    self.set(Cue::WarningLabel, word.is_label() && !self.has(Cue::FailureLabel));
                }
                Meaning::Trouble => self.set(Cue::TroubleWord, true),
                Meaning::Assertion => self.set(Cue::AssertionWord, true),
                Meaning::Advice => self.set(Cue::AdviceWord, true),
                Meaning::Progress => self.set(Cue::ProgressWord, true),
                Meaning::Success => self.set(Cue::SuccessWord, true),
            }
        }
    }

    pub(crate) fn has(self, cue: Cue) -> bool {
        self.0 >> cue as u32 & 1 == 1
    }

    pub(crate) fn has_any(self, cues: &[Cue]) -> bool {
        cues.iter().any(|&cue| self.has(cue))
    }

    /// Adds the cue if `present`; never takes one away.
    pub(crate) fn set(&mut self, cue: Cue, present: bool) {
        self.0 |= u32::from(present) << cue as u32;
    }

    /// Whether the line announces a failure.
    pub(crate) fn is_alarm(self) -> bool {
        let diagnostic = self.has(Cue::LeadingLocation) && !self.has(Cue::WarningWord);
        self.has(Cue::FailureLabel) && !self.has(Cue::StackFrame)
            || self.has(Cue::NamesFailure)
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
    pub(crate) fn closes_good_step(self) -> bool {
        self.has(Cue::CleanExit) && !self.complains() && !self.has(Cue::AssertionWord)
    }

    pub(crate) fn speaks_of_failure(self) -> bool {
        self.has_any(&[Cue::ErrorWord, Cue::FailureWord])
    }

    pub(crate) fn complains(self) -> bool {
        self.speaks_of_failure() || self.has(Cue::TroubleWord)
    }

    /// Whether the line announces a failure or a warning.
    pub(crate) fn is_headline(self) -> bool {
        self.is_alarm() || self.has(Cue::WarningLabel)
    }
}
