//! The roster's entries among the kept lines, each with the lines without which it says too little.

use bounded_base::hash::{mix, mix_bytes};
use bounded_base::vocabulary::{Meaning, mentions};

use super::facts::Facts;
use crate::keep::{Roster, Sample};
use crate::line::{self, Cue, FailureKind};

/// No report shows more of one kind, and weighing more would only take time.
const MAX_OF_A_KIND: usize = 4000;
/// A test's title may run over this many lines, one for each enclosing group.
const TITLE_LINES: usize = 6;

#[derive(Clone)]
pub(crate) struct Failure {
    pub(crate) kind: FailureKind,
    /// Whether its surroundings suggest that it is not what made the command fail.
    pub(crate) is_doubtful: bool,
    /// The sample's index of the entry's line.
    pub(crate) index: usize,
    /// That index, and those of the lines that complete its name or its place.
    pub(crate) lines: Vec<usize>,
    /// Equal for the entries of one list, such as a runner's progress lines or its closing summary.
    pub(crate) list: u64,
    /// Hashes of its words, by which a second mention of the same test is known.
    pub(crate) words: Vec<u64>,
}

impl Failure {
    /// Whether it names a test, a place or a crash, and is likely to be why the command failed.
    pub(crate) fn is_telling(&self) -> bool {
        !self.is_doubtful && self.kind != FailureKind::Error
    }
}

pub(super) fn find(sample: &Sample, facts: &[Facts], roster: &Roster) -> Vec<Failure> {
    let mut of_kind = [0; FailureKind::COUNT];
    let mut failures = Vec::new();
    for entry in roster.entries() {
        let Some(index) = sample.index_of(entry.line) else { continue };
        of_kind[entry.kind as usize] += 1;
        if of_kind[entry.kind as usize] > MAX_OF_A_KIND {
            continue;
        }
        let text = line::without_duration(text_at(sample, index));
        let words = text.split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_');
        let words = words.skip(usize::from(line::is_list_item(text)));
        let mut lines = lines_of(sample, facts, index);
        lines.extend(entry.place.and_then(|line| sample.index_of(line)));
        failures.push(Failure {
            kind: entry.kind,
            is_doubtful: false,
            index,
            lines,
            list: mix(entry.kind as u64, list(text, entry.kind)),
            words: words.map(|word| mix_bytes(0, word)).collect(),
        });
    }
    failures
}

fn text_at(sample: &Sample, index: usize) -> &[u8] {
    line::judged(sample.line(index).text).trim_ascii()
}

/// The verdicts of one list share their word, and whether it comes before the test's name.
fn list(text: &[u8], kind: FailureKind) -> u64 {
    let verdict = mentions(text).find(|word| word.meaning >= Meaning::Failure && word.is_label());
    match verdict {
        Some(word) if kind == FailureKind::Test && !line::is_list_item(text) => {
            mix_bytes(u64::from(word.before.iter().any(u8::is_ascii_alphabetic)), word.text)
        }
        _ => 0,
    }
}

fn lines_of(sample: &Sample, facts: &[Facts], index: usize) -> Vec<usize> {
    let text = text_at(sample, index);
    let following = (index + 1..facts.len()).take_while(|&at| facts[at].adjacent);
    let following = following.take_while(|&at| !facts[at].cues.has(Cue::Blank));
    let mut lines = vec![index];
    if line::starts_with_position(text) {
        let mut above = (0..index).rev().take_while(|&at| facts[at + 1].adjacent);
        lines.extend(above.find(|&at| {
            facts[at].indent < facts[index].indent.max(1)
                && !line::starts_with_position(text_at(sample, at))
        }));
    } else if line::is_list_item(text) && !text.ends_with(b":") {
        let title: Vec<usize> = following.take(TITLE_LINES).collect();
        let is_deeper = |&&at: &&usize| facts[at].indent > facts[at - 1].indent;
        let mut deeper = title.iter().take_while(is_deeper);
        if let Some(&last) = deeper.find(|&&at| facts[at].cues.has(Cue::EndsWithColon)) {
            lines.extend(index + 1..=last);
        }
    } else {
        lines.extend(following.clone().next().filter(|_| text.ends_with(b":")));
        // An error inside a macro or a template is often mended where that is used.
        let is_use = |&at: &usize| {
            let note = text_at(sample, at);
            line::contains(note, "in expansion of") || line::contains(note, "requested here")
        };
        lines.extend(
            following
                .take(TITLE_LINES)
                .take_while(|&at| !facts[at].cues.is_headline())
                .find(is_use),
        );
    }
    lines
}
