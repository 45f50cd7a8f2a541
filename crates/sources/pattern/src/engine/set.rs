//! Hundreds of patterns or more, as `-f` brings them.
//!
//! One automaton for them all would have more states than its cache can hold. So Aho-Corasick
//! looks for a plain text from each pattern, and a regex runs only on lines that hold its text.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use regex_automata::Input;
use regex_automata::nfa::thompson::pikevm::PikeVM;
use regex_automata::nfa::thompson::{self};
use regex_automata::util::syntax;
use regex_syntax::ast::{self, Ast};
use regex_syntax::hir::HirKind;

use super::automaton::required_text;
use super::bounds::Bounds;
use crate::options::Options;
use crate::syntax::parse;

/// Fewer patterns are searched faster by one automaton.
const FEWEST: usize = 256;
/// A shorter text is in too many lines to be worth looking for.
const SHORTEST_TEXT: usize = 3;
/// Up to this many bytes of text, a table of all transitions is small enough.
const MOST_IN_TABLE: usize = 24 << 10;
/// Past this many bytes of compiled regexes, further ones are compiled for each use.
const MOST_KEPT: usize = 16 << 20;

#[derive(Debug)]
struct Member {
    /// `None` where the text is the whole pattern.
    regex: Option<String>,
    compiled: OnceLock<Box<PikeVM>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Set {
    texts: AhoCorasick,
    members: Arc<[Member]>,
    kept: Arc<AtomicUsize>,
    bounds: Bounds,
    ignore_case: bool,
    has_regexes: bool,
    /// Lines must go through [`fold_case`] first, since Aho-Corasick folds only ASCII.
    pub needs_folding: bool,
}

/// `text` in small letters, as far as that moves no byte from its place.
pub(crate) fn fold_case(text: &[u8]) -> Vec<u8> {
    let mut folded = Vec::with_capacity(text.len());
    for chunk in text.utf8_chunks() {
        for letter in chunk.valid().chars() {
            let same_length = |other: &char| other.len_utf8() == letter.len_utf8();
            let capital = letter.to_uppercase().next().filter(same_length).unwrap_or(letter);
            let small = capital.to_lowercase().next().filter(same_length).unwrap_or(letter);
            folded.extend(small.encode_utf8(&mut [0; 4]).bytes());
        }
        folded.extend(chunk.invalid());
    }
    folded
}

/// The branches of a long alternation, which are as good as patterns of their own.
fn branches(regex: &str) -> Option<Vec<String>> {
    let has_flags = regex.split("(?").skip(1).any(|rest| !rest.starts_with([':', '-']));
    if has_flags || regex.matches('|').count() < FEWEST {
        return None;
    }
    let whole = ast::parse::Parser::new().parse(regex).ok()?;
    let parts = match &whole {
        Ast::Concat(concat) => &concat.asts[..],
        other => std::slice::from_ref(other),
    };
    let branches_of = |part: &'_ Ast| -> Option<Vec<Range<usize>>> {
        let inside = if let Ast::Group(group) = part { &*group.ast } else { part };
        let Ast::Alternation(all) = inside else { return None };
        let spans = all.asts.iter().map(|each| each.span().start.offset..each.span().end.offset);
        (all.asts.len() >= FEWEST).then(|| spans.collect())
    };
    let (part, spans) = parts.iter().find_map(|part| Some((part.span(), branches_of(part)?)))?;
    let (before, after) = (&regex[..part.start.offset], &regex[part.end.offset..]);
    // What surrounds the alternation, as in `\b(a|b)\b`, is copied for each branch.
    let branch = |span: Range<usize>| format!("{before}(?:{}){after}", &regex[span]);
    (before.len() + after.len() < 200).then(|| spans.into_iter().map(branch).collect())
}

impl Set {
    /// If there are many `regexes`, takes out those that hold plain text.
    pub fn take_from(regexes: &mut Vec<String>, options: Options) -> Option<Self> {
        let split = |regex: String| branches(&regex).unwrap_or_else(|| vec![regex]);
        *regexes = std::mem::take(regexes).into_iter().flat_map(split).collect();
        if regexes.len() < FEWEST {
            return None;
        }
        let bounds = Bounds::of(options);
        let (mut texts, mut members, mut others) = (Vec::new(), Vec::new(), Vec::new());
        for regex in regexes.iter() {
            let (text, is_whole) = if regex.contains(regex_syntax::is_meta_character) {
                let meaning = parse(regex).ok()?;
                (required_text(&meaning).to_vec(), matches!(meaning.kind(), HirKind::Literal(_)))
            } else {
                (regex.clone().into_bytes(), true)
            };
            if text.len() < if is_whole { 1 } else { SHORTEST_TEXT } {
                others.push(regex.clone());
                continue;
            }
            texts.push(if options.ignore_case { fold_case(&text) } else { text });
            let regex = (!is_whole).then(|| bounds.around(regex));
            members.push(Member { regex, compiled: OnceLock::new() });
        }
        let is_small = texts.iter().map(Vec::len).sum::<usize>() <= MOST_IN_TABLE;
        let set = Self {
            texts: AhoCorasick::builder()
                .ascii_case_insensitive(options.ignore_case)
                .kind(is_small.then_some(AhoCorasickKind::DFA))
                .build(&texts)
                .ok()?,
            has_regexes: members.iter().any(|member| member.regex.is_some()),
            members: members.into(),
            kept: Arc::default(),
            bounds,
            ignore_case: options.ignore_case,
            needs_folding: options.ignore_case && !texts.iter().all(|text| text.is_ascii()),
        };
        *regexes = others;
        Some(set)
    }

    pub fn is_match(&self, line: &[u8]) -> bool {
        self.texts.is_match(line) && self.matches(line, 0).next().is_some()
    }

    /// The leftmost match, and of those the longest.
    pub fn find_at(&self, line: &[u8], from: usize) -> Option<Range<usize>> {
        let mut matches = self.matches(line, from);
        let first = matches.next()?;
        // Plain texts come in the order of their ends, so those far behind start later too.
        let reach =
            if self.has_regexes { usize::MAX } else { first.start + self.texts.max_pattern_len() };
        let rivals = matches.take_while(|found| found.end <= reach);
        rivals.chain([first]).min_by_key(|found| (found.start, Reverse(found.end)))
    }

    /// Every match of a plain text, and the first of each regex.
    fn matches(&self, line: &[u8], from: usize) -> impl Iterator<Item = Range<usize>> {
        let mut tried = BTreeSet::new();
        let texts = self.texts.find_overlapping_iter(aho_corasick::Input::new(line).range(from..));
        texts.filter_map(move |text| {
            let member = &self.members[text.pattern().as_usize()];
            if member.regex.is_none() {
                return Some(text.range()).filter(|found| self.bounds.admit(line, found));
            }
            let regex = tried.insert(text.pattern()).then(|| self.compiled(member))??;
            let found = regex.find(&mut regex.create_cache(), Input::new(line).range(from..))?;
            Some(found.range())
        })
    }

    fn compiled<'a>(&self, member: &'a Member) -> Option<Cow<'a, PikeVM>> {
        if let Some(known) = member.compiled.get() {
            return Some(Cow::Borrowed(known));
        }
        let syntax = syntax::Config::new().utf8(false).multi_line(true);
        let regex = PikeVM::builder()
            .syntax(syntax.case_insensitive(self.ignore_case))
            .thompson(thompson::Config::new().utf8(false))
            .build(member.regex.as_ref()?)
            .ok()?;
        if self.kept.fetch_add(regex.get_nfa().memory_usage(), Ordering::Relaxed) > MOST_KEPT {
            return Some(Cow::Owned(regex));
        }
        Some(Cow::Borrowed(member.compiled.get_or_init(|| Box::new(regex))))
    }
}
