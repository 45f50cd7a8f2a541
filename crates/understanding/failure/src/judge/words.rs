//! The vocabulary: words that tools in general use, and how they must stand to count.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};

use super::cues::{Cue, Cues};

/// Case is ignored. `|` separates the entries.
const VOCABULARY: [(Cue, &str); 10] = [
    (
        Cue::ErrorWord,
        "error|errors|err|fatal|exception|traceback|abort|aborted|aborting|critical|\
         caused by",
    ),
    (
        Cue::CrashWord,
        "panic|panicked|segmentation fault|segfault|segv|sigsegv|sigabrt|sigbus|sigkill|bus error|\
         core dumped|crash|crashed|killed|out of memory|stack overflow|deadlock|uncaught|\
         unhandled|undefined reference|command not found",
    ),
    (Cue::FailureWord, "fail|fails|failed|failing|failure|failures|not ok|✗|✘|✖|✕|×|●|❌"),
    (
        Cue::AssertionWord,
        "assert|asserting|assertion|expect|expected|expecting|actual|received|got|want|wanted|\
         but was|mismatch|mismatched|differ|differs|to equal",
    ),
    (
        Cue::TroubleWord,
        "cannot|can't|can not|could not|couldn't|unable|not found|no such|does not|doesn't|\
         did not|is not|undefined|undeclared|unknown|unresolved|unrecognized|unsupported|\
         unavailable|unexpected|unused|missing|invalid|illegal|incorrect|incompatible|wrong|bad|\
         broken|denied|refused|rejected|forbidden|timeout|timed out|conflict|duplicate|violation|\
         violations|problem|problems|issues|exceeded|exceeds|too long|too many|must",
    ),
    (Cue::WarningWord, "warn|warning|warnings|deprecated|deprecation"),
    (Cue::SuccessWord, "ok|pass|passed|success|successful|successfully|skip|skipped|done|✓|✔|√"),
    (
        Cue::ProgressWord,
        "info|debug|download|downloading|downloaded|fetching|installing|installed|unpacking|\
         compiling|building|checking|running|starting|creating|copying|cloning|resolving|\
         receiving|collecting|preparing|processing|setting|using|updating|adding|removing|cache",
    ),
    (
        Cue::AdviceWord,
        "for more|more details|more information|re-run|rerun|please|refer to|documentation|can be found|report this|usage",
    ),
    (Cue::ExitStatus, "exit code|exit status|exited with|exited with code|exit value|returned"),
];

struct Dictionary {
    searcher: AhoCorasick,
    cues: Vec<Cue>,
}

static DICTIONARY: LazyLock<Dictionary> = LazyLock::new(|| {
    let (cues, words): (Vec<Cue>, Vec<&str>) = VOCABULARY
        .iter()
        .flat_map(|&(cue, words)| words.split('|').map(move |word| (cue, word)))
        .unzip();
    let searcher = AhoCorasick::builder()
        .ascii_case_insensitive(true)
        .match_kind(MatchKind::LeftmostLongest)
        .kind(Some(AhoCorasickKind::DFA))
        .build(words)
        .expect("the vocabulary is small");
    Dictionary { searcher, cues }
});

pub(super) fn find(line: &[u8], cues: &mut Cues) {
    for found in DICTIONARY.searcher.find_iter(line) {
        let word = Word::at(line, found.range());
        let cue = DICTIONARY.cues[found.pattern().as_usize()];
        match cue {
            _ if !word.stands_alone() => {}
            Cue::ExitStatus => {
                cues.set(cue, word.precedes_nonzero_number());
                // Functions return 0 too.
                cues.set(Cue::CleanExit, word.precedes_zero() && word.text.contains(&b' '));
            }
            Cue::ErrorWord | Cue::FailureWord | Cue::WarningWord if word.is_counted_as_none() => {
                cues.set(Cue::SuccessWord, true);
            }
            Cue::ErrorWord | Cue::FailureWord => {
                cues.set(cue, true);
                // In `warning: failed to ...` the first label is the line's.
                cues.set(Cue::FailureLabel, word.is_label() && !cues.has(Cue::WarningLabel));
                cues.set(Cue::ExitStatus, word.text == b"Error" && word.precedes_nonzero_number());
            }
            Cue::CrashWord => {
                cues.set(cue, true);
                cues.set(Cue::ErrorWord, true);
                cues.set(
                    Cue::FailureLabel,
                    (word.is_label() || word.text.contains(&b' ')) && !cues.has(Cue::WarningLabel),
                );
            }
            Cue::WarningWord => {
                cues.set(cue, true);
                cues.set(Cue::WarningLabel, word.is_label() && !cues.has(Cue::FailureLabel));
            }
            _ => cues.set(cue, true),
        }
    }
}

struct Word<'a> {
    before: &'a [u8],
    text: &'a [u8],
    after: &'a [u8],
}

impl<'a> Word<'a> {
    fn at(line: &'a [u8], range: Range<usize>) -> Self {
        Self { before: &line[..range.start], after: &line[range.end..], text: &line[range] }
    }

    /// Not part of a longer word, a path or a flag. The end of a type's name, as in `KeyError`,
    /// does count.
    fn stands_alone(&self) -> bool {
        let starts = match self.before {
            [.., b'/' | b'_' | b'\\' | b'.'] => self.before.ends_with(b".."),
            [.., b'-'] => false,
            [.., letter] if letter.is_ascii_alphanumeric() => self.ends_type_name(),
            _ => true,
        };
        let ends = match self.after {
            [b'.' | b'-', next, ..] => !next.is_ascii_alphanumeric(),
            [b':', b':', ..] => false,
            [next, ..] => !next.is_ascii_alphanumeric() && !b"/_=".contains(next),
            [] => true,
        };
        !self.text.is_ascii() || starts && ends
    }

    fn ends_type_name(&self) -> bool {
        matches!(self.text, b"Error" | b"Exception" | b"Failure" | b"Warning")
    }

    /// Whether the word says what the line is: `error:`, `error[E1]`, `error C2065:`, `FAIL`, `✗`,
    /// or as the first word.
    fn is_label(&self) -> bool {
        let is_code = |word: &[u8]| word.ends_with(b":") && word.iter().any(u8::is_ascii_digit);
        let next_word = self.after.split(|&byte| byte == b' ').nth(1).unwrap_or_default();
        matches!(self.after, [b':' | b'[' | b']' | b'!', ..])
            || !self.text.iter().any(u8::is_ascii_lowercase)
            || !self.before.iter().any(u8::is_ascii_alphabetic) && !self.after.starts_with(b"(")
            || is_code(next_word)
            || [&b" at "[..], b" on line "].iter().any(|place| self.after.starts_with(place))
    }

    /// As in `0 failed`, `no errors` and `Failures: 0`.
    fn is_counted_as_none(&self) -> bool {
        let previous_word =
            self.before.trim_ascii_end().rsplit(|byte| b" (,".contains(byte)).next();
        let value = self.after.strip_prefix(b":").unwrap_or(self.after).trim_ascii_start();
        matches!(previous_word, Some(b"0" | b"no" | b"No" | b"without"))
            || matches!(value, [b'0'] | [b'0', b',' | b' ' | b';' | b')', ..])
    }

    fn precedes_nonzero_number(&self) -> bool {
        matches!(self.value(), [b'1'..=b'9', ..])
    }

    fn precedes_zero(&self) -> bool {
        matches!(self.value(), [b'0'] | [b'0', b'.' | b',' | b' ' | b')', ..])
    }

    /// What follows the word and its punctuation.
    fn value(&self) -> &[u8] {
        &self.after[self.after.iter().take_while(|byte| b" :=(-".contains(byte)).count()..]
    }
}
