//! Paths in jq's spelling: reading the user's, and writing ones that paste into jq.

use std::cell::Cell;

use bounded_base::view::{Error, Result};

use super::grammar::DEEPEST;
use super::text::quote;
use crate::wording::brief;

#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    Key(String),
    /// A negative index counts from the end.
    Index(i64),
    /// `[]`: each element of an array, or each value of an object.
    Each,
    /// Each element from one index up to another.
    Slice(i64, Option<i64>),
}

/// Without their dot these are jq's functions, and reading them as keys would mislead.
const FUNCTIONS: [&str; 5] = ["keys", "keys_unsorted", "length", "paths", "to_entries"];

/// Checks a `--path` before any input is read.
pub fn check_path(text: &str) -> Result<()> {
    parse(text).map(drop)
}

pub fn parse(text: &str) -> Result<Vec<Step>> {
    let text = text.trim();
    let parsed = if FUNCTIONS.contains(&text) { Err(text) } else { steps(text) };
    parsed.map_err(|rest| {
        let shown = |text: &str| brief(text.as_bytes(), 60);
        let at = if rest == text { String::new() } else { format!(" at `{}`", shown(rest)) };
        Error::Invalid(format!(
            "cannot read the path `{}`{at}: --path takes only paths, such as .a.b[3], .items[].id \
             or .[\"odd key\"]; use --where to select, --fields to project and --summary for keys \
             and lengths",
            shown(text)
        ))
    })
}

/// The steps of `text`, or the rest of it from where it is no path. The first dot is optional.
pub fn steps(text: &str) -> std::result::Result<Vec<Step>, &str> {
    let mut steps = Vec::new();
    let mut sliced = false;
    let mut rest = if text == "." { "" } else { text };
    while !rest.is_empty() {
        let (step, after) = step(rest, steps.is_empty()).ok_or(rest)?;
        // A slice already stands for its elements, so only jq's `[]` may follow it.
        let after_slice = std::mem::replace(&mut sliced, matches!(step, Step::Slice(..)));
        if steps.len() == DEEPEST || (after_slice && step != Step::Each) {
            return Err(rest);
        } else if !after_slice {
            steps.push(step);
        }
        // What jq's `?` asks for is always so here: a value that lacks the path is left out.
        rest = after.strip_prefix('?').unwrap_or(after);
    }
    Ok(steps)
}

fn step(text: &str, first: bool) -> Option<(Step, &str)> {
    let undotted = text.strip_prefix('.');
    if let Some(inside) = undotted.unwrap_or(text).strip_prefix('[') {
        return bracketed(inside.trim_start());
    }
    let text = undotted.or(first.then_some(text))?;
    if text.starts_with('"') {
        return quoted_key(text);
    }
    let ends_key = |c: char| c.is_whitespace() || ".[]{}()|,;=<>!?+*\"'".contains(c);
    let (key, rest) = text.split_at(text.find(ends_key).unwrap_or(text.len()));
    (!key.is_empty()).then(|| (Step::Key(key.into()), rest))
}

fn quoted_key(text: &str) -> Option<(Step, &str)> {
    let mut strings = serde_json::Deserializer::from_str(text).into_iter::<String>();
    let key = strings.next()?.ok()?;
    Some((Step::Key(key), text.get(strings.byte_offset()..)?))
}

fn bracketed(text: &str) -> Option<(Step, &str)> {
    if text.starts_with('"') {
        let (key, rest) = quoted_key(text)?;
        return Some((key, rest.trim_start().strip_prefix(']')?));
    }
    let (inside, rest) = text.split_once(']')?;
    let bound = |text: &str| match text.trim() {
        "" => Some(None),
        digits => digits.parse::<i64>().ok().map(Some),
    };
    let step = match inside.split_once(':') {
        Some((from, to)) => Step::Slice(bound(from)?.unwrap_or(0), bound(to)?),
        None => bound(inside)?.map_or(Step::Each, Step::Index),
    };
    Some((step, rest))
}

/// The path of the value being read.
#[derive(Clone, Default)]
pub struct Trail {
    text: String,
    /// A `[]` on the way stood for a member of an object, whose key the user has not typed.
    pub is_keyed: bool,
    /// The line and offset of the top-level value, until a row has come from it.
    pub restart: Cell<Option<(u64, u64)>>,
}

impl Trail {
    pub fn of(steps: &[Step]) -> Self {
        let mut trail = Self::default();
        for step in steps {
            match step {
                Step::Key(key) => trail.push_key(key),
                Step::Index(index) => trail.push_bracketed(&index.to_string()),
                Step::Each => trail.push_each(),
                Step::Slice(from, to) => {
                    let to = to.map(|to| to.to_string()).unwrap_or_default();
                    trail.push_bracketed(&format!("{from}:{to}"));
                    trail.push_each()
                }
            };
        }
        trail
    }

    pub fn as_str(&self) -> &str {
        if self.text.is_empty() { "." } else { &self.text }
    }

    /// The path as a message names it.
    pub fn describe(&self) -> String {
        if self.text.is_empty() { "the top level".into() } else { brief(self.text.as_bytes(), 200) }
    }

    /// Each `push` returns what [`Self::pop`] needs to undo it.
    pub fn push_key(&mut self, key: &str) -> usize {
        let is_plain = key.starts_with(|c: char| !c.is_ascii_digit())
            && key.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        if !is_plain {
            return self.push_bracketed(&quote(key));
        }
        let before = self.text.len();
        self.text.push('.');
        self.text.push_str(key);
        before
    }

    pub fn push_index(&mut self, index: u64) -> usize {
        self.push_bracketed(itoa::Buffer::new().format(index))
    }

    pub fn push_each(&mut self) -> usize {
        self.push_bracketed("")
    }

    fn push_bracketed(&mut self, inside: &str) -> usize {
        let before = self.text.len();
        self.text.push_str(if before == 0 { ".[" } else { "[" });
        self.text.push_str(inside);
        self.text.push(']');
        before
    }

    pub fn pop(&mut self, before: usize) {
        self.text.truncate(before);
    }
}
