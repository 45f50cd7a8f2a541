//! The words with which programs report trouble, and how a word must stand in a line to count.
//!
//! This is the only such list. The failure report, the log summary and the terminal cleaner all
//! use it, so that a line which is trouble to one of them is trouble to all.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};

/// What a word says about its line, in rising order of gravity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Meaning {
    Success,
    Progress,
    /// Points to help elsewhere.
    Advice,
    /// Comes before the status with which a command ended.
    ExitStatus,
    /// Compares what was expected with what came.
    Assertion,
    Warning,
    /// Explains many failures, but also occurs in routine output.
    Trouble,
    /// The verdict on a test or a step.
    Failure,
    Error,
    /// The program could not go on.
    Crash,
}

/// Case is ignored, and `|` separates the entries.
const VOCABULARY: [(Meaning, &str); 10] = [
    (
        Meaning::Crash,
        "fatal|critical|emergency|panic|panicked|segmentation fault|segfault|segv|sigsegv|sigabrt|\
         sigbus|sigill|sigfpe|sigkill|bus error|illegal instruction|core dumped|crash|crashed|\
         killed|out of memory|oom|oom-killer|oomkilled|no space left|stack overflow|\
         overflowed its stack|deadlock|data race|uncaught|unhandled|terminate called|corrupt|\
         corrupted|corruption|break-in",
    ),
    (
        Meaning::Error,
        "error|errors|errored|err|exception|traceback|abort|aborted|aborting|abnormally|caused by|\
         undefined reference|multiple definition|command not found|denied|refused|unauthorized|\
         forbidden|unreachable",
    ),
    (Meaning::Failure, "fail|fails|failed|failing|failure|failures|not ok|✗|✘|✖|✕|×|⨯|●|❌"),
    (
        Meaning::Trouble,
        "cannot|can't|can not|could not|couldn't|unable|not found|no such|does not|doesn't|\
         did not|is not|undefined|undeclared|unknown|unresolved|unrecognized|unsupported|\
         unavailable|unexpected|unexpectedly|unused|missing|invalid|illegal|incorrect|\
         incompatible|wrong|bad|broken|lost|rejected|retrying|timeout|timed out|conflict|\
         duplicate|violation|violations|problem|problems|issues|exceeded|exceeds|too long|\
         too many|must",
    ),
    (Meaning::Warning, "warn|warning|warnings|deprecated|deprecation"),
    (
        Meaning::Assertion,
        "assert|asserting|assertion|expect|expected|expecting|actual|received|got|want|wanted|\
         but was|mismatch|mismatched|differ|differs|to equal",
    ),
    (Meaning::ExitStatus, "exit code|exit status|exited with|exited with code|exit value|returned"),
    (
        Meaning::Advice,
        "for more|more details|more information|re-run|rerun|please|refer to|documentation|\
         can be found|report this|usage",
    ),
    (
        Meaning::Progress,
        "info|debug|download|downloading|downloaded|fetching|installing|installed|unpacking|\
         compiling|building|checking|running|starting|creating|copying|cloning|resolving|\
         receiving|collecting|preparing|processing|setting|using|updating|adding|removing|cache",
    ),
    (
        Meaning::Success,
        "ok|pass|passed|success|successful|successfully|skip|skipped|xfail|done|✓|✔|√",
    ),
];

/// Every word and phrase, in small letters.
pub fn entries() -> impl Iterator<Item = (Meaning, &'static str)> {
    VOCABULARY
        .iter()
        .flat_map(|&(meaning, words)| words.split('|').map(move |word| (meaning, word)))
}

static DICTIONARY: LazyLock<(AhoCorasick, Vec<Meaning>)> = LazyLock::new(|| {
    let (meanings, words): (Vec<Meaning>, Vec<&str>) = entries().unzip();
    let searcher = AhoCorasick::builder()
        .ascii_case_insensitive(true)
        .match_kind(MatchKind::LeftmostLongest)
        .kind(Some(AhoCorasickKind::DFA))
        .build(words)
        .expect("the vocabulary is small");
    (searcher, meanings)
});

/// The words of the vocabulary that stand alone in `line`, in order. In `0 failed` and
/// `no errors` the word means success.
pub fn mentions(line: &[u8]) -> impl Iterator<Item = Mention<'_>> {
    let (searcher, meanings) = &*DICTIONARY;
    let found = searcher.find_iter(line).map(|found| Mention {
        meaning: meanings[found.pattern().as_usize()],
        before: &line[..found.start()],
        text: &line[found.range()],
        after: &line[found.end()..],
    });
    found.filter(Mention::stands_alone).map(|mut word| {
        if word.meaning >= Meaning::Warning && word.is_counted_as_none() {
            word.meaning = Meaning::Success;
        }
        word
    })
}

/// The gravest meaning of any word in `text`, which may be a line or a single word.
pub fn gravest(text: &[u8]) -> Option<Meaning> {
    mentions(text).map(|word| word.meaning).max()
}

/// Whether `line` speaks of a failure, an error or a crash.
pub fn mentions_failure(line: &[u8]) -> bool {
    mentions(line).any(|word| word.meaning >= Meaning::Failure)
}

/// A word of the vocabulary, and the rest of its line.
#[derive(Clone, Copy)]
pub struct Mention<'a> {
    pub meaning: Meaning,
    pub before: &'a [u8],
    pub text: &'a [u8],
    pub after: &'a [u8],
}

impl Mention<'_> {
    /// Whether the word is not part of a longer word, a path or a flag.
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

    /// Whether the word is the end of a type's name, as in `KeyError`.
    pub fn ends_type_name(&self) -> bool {
        self.before.last().is_some_and(u8::is_ascii_alphanumeric)
            && matches!(self.text, b"Error" | b"Exception" | b"Failure" | b"Warning")
    }

    /// Whether the word says what the line is: `error:`, `error[E1]`, `error C2065:`, `FAIL`, `✗`,
    /// or as the first word.
    pub fn is_label(&self) -> bool {
        let is_code = |word: &[u8]| word.ends_with(b":") && word.iter().any(u8::is_ascii_digit);
        let next_word = self.after.split(|&byte| byte == b' ').nth(1).unwrap_or_default();
        matches!(self.after, [b':' | b'[' | b']' | b'!', ..])
            || !self.text.iter().any(u8::is_ascii_lowercase)
            || !self.before.iter().any(u8::is_ascii_alphabetic) && !self.after.starts_with(b"(")
            || is_code(next_word)
            || [&b" at "[..], b" on line "].iter().any(|place| self.after.starts_with(place))
    }

    /// Whether the word has a count of none, as in `0 failed`, `no errors` and `Failures: 0`.
    fn is_counted_as_none(&self) -> bool {
        let before = self.before.trim_ascii_end();
        let mut previous = before.rsplit(|byte| b" (,;[".contains(byte));
        let is_none = |word: Option<&[u8]>| matches!(word, Some(b"0" | b"no" | b"No" | b"without"));
        let counted_before = match previous.next() {
            Some(b"test" | b"tests") => is_none(previous.next()),
            word => is_none(word) && before.len() < self.before.len(),
        };
        let value = self.after.strip_prefix(b"\"").unwrap_or(self.after);
        let value = value.strip_prefix(b":").unwrap_or(value).trim_ascii_start();
        let counted_after = match value {
            [b'0'] | [b'0', b',' | b';' | b')' | b'}', ..] => true,
            _ if [&b"null"[..], b"nil", b"false"].iter().any(|none| value.starts_with(none)) => {
                self.after.starts_with(b"\"")
            }
            // In `error: 0 is too small` the number counts nothing.
            [b'0', b' ', ..] => !self.text.eq_ignore_ascii_case(b"error"),
            _ => false,
        };
        (counted_before || counted_after) && self.text.is_ascii() && !self.ends_type_name()
    }

    /// The first digit of the number that follows the word and its punctuation.
    pub fn next_digit(&self) -> Option<u8> {
        let mut value = self.after.iter().skip_while(|byte| b" :=(-".contains(byte));
        value.next().copied().filter(u8::is_ascii_digit)
    }
}

#[cfg(test)]
mod tests {
    use super::{Meaning, gravest, mentions_failure};

    #[test]
    fn failures_are_told_from_names_and_counts_of_none() {
        for line in ["error: disk full", "5 failed, 0 passed", "KeyError: 0", "v1.0 failed", "✗ x"]
        {
            assert!(mentions_failure(line.as_bytes()), "{line}");
        }
        for line in ["0 errors found", "Failures: 0, Errors: 0", "cc -Werror error.c", "no errors"]
        {
            assert!(!mentions_failure(line.as_bytes()), "{line}");
        }
    }

    #[test]
    fn the_gravest_word_speaks_for_a_line() {
        assert_eq!(gravest(b"warning: worker is Out Of Memory"), Some(Meaning::Crash));
        assert_eq!(gravest(b"terrors"), None);
    }
}
