//! Groups lines that are read together: an error and its source line, a traceback and its message.

use std::ops::Range;

use super::facts::Facts;
use crate::line::Cue;

const MAX_LINES: usize = 60;

/// A headline with the lines that belong to it, or any other single line.
pub(super) struct Passage {
    pub(super) lines: Range<usize>,
    /// The line that says what went wrong.
    pub(super) message: usize,
    pub(super) has_headline: bool,
}

impl Passage {
    pub(super) fn is_failure(&self, facts: &[Facts]) -> bool {
        facts[self.lines.clone()].iter().any(|line| line.cues.is_alarm())
    }
}

pub(super) fn split(facts: &[Facts]) -> impl Iterator<Item = Passage> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let passage = (start < facts.len()).then(|| passage_at(facts, start))?;
        start = passage.lines.end;
        Some(passage)
    })
}

fn passage_at(facts: &[Facts], start: usize) -> Passage {
    let follows = |at: usize| facts.get(at).is_some_and(|line| line.adjacent);
    // A lead-in, such as `In function 'main':`, belongs to the headline below it.
    let leads_in = facts[start].cues.has(Cue::EndsWithColon)
        && !facts[start].cues.is_headline()
        && follows(start + 1);
    let headline = start + usize::from(leads_in);
    if !facts[headline].cues.is_headline() {
        return Passage { lines: start..start + 1, message: start, has_headline: false };
    }
    let head = &facts[headline];
    // Where the routine output that a message interrupted goes on, it explains nothing.
    let resumes = |line: &Facts| {
        let mut above = facts[start.saturating_sub(2)..start].iter();
        !line.cues.has_any(&[Cue::Wordless, Cue::Source, Cue::Location])
            && above.any(|it| it.is_routine() && it.wording == line.wording)
    };
    let (mut end, mut message) = (headline + 1, headline);
    while end - start < MAX_LINES && follows(end) {
        let (previous, line) = (&facts[end - 1], &facts[end]);
        let is_detail = |line: &Facts| {
            !line.cues.has(Cue::Blank)
                && (line.indent > head.indent
                    || line.cues.has_any(&[Cue::Source, Cue::Pointer, Cue::StackFrame]))
                && !line.cues.is_headline()
                && !resumes(line)
        };
        let is_message = |line: &Facts| {
            line.cues.is_headline() && line.indent > head.indent && message == headline
        };
        if line.cues.has(Cue::Blank) {
            if !follows(end + 1) || !(is_detail(&facts[end + 1]) || is_message(&facts[end + 1])) {
                break;
            }
        } else if end == message + 1 && previous.cues.has(Cue::EndsWithColon) {
            if !line.cues.has(Cue::StackFrame) {
                message = end;
            }
        } else if is_message(line) {
            message = end;
        } else if !is_detail(line) {
            // A traceback names its exception after the frames.
            let first_detail = &facts[headline + 1];
            if head.cues.has(Cue::EndsWithColon) && first_detail.cues.has(Cue::StackFrame) {
                return Passage { lines: start..end + 1, message: end, has_headline: true };
            }
            // Some compilers quote the source unindented, with carets below.
            let underlined = end == headline + 1
                && !line.cues.is_headline()
                && follows(end + 1)
                && facts[end + 1].cues.has(Cue::Source);
            let opens_stack = !line.cues.is_headline()
                && line.cues.has(Cue::EndsWithColon)
                && follows(end + 1)
                && facts[end + 1].cues.has(Cue::StackFrame);
            if !underlined && !opens_stack {
                break;
            }
        }
        end += 1;
    }
    Passage { lines: start..end, message, has_headline: true }
}
