//! Builds values from the parser's events: aliases, merge keys, and the types of YAML 1.2, in which
//! `on` and `no` are strings.

use std::collections::BTreeSet;

use bounded_base::hash::Map;
use bounded_base::view::{Error, Result};
use saphyr_parser::{Event, ScalarStyle, Span, Tag};

use crate::json::{self, Converted};
use crate::tree::{Node, Scalar, Scalars, Value};

/// Just short of where the parser gives up.
const DEEPEST: usize = 250;
/// Aliases may add this many bytes, or ten times the file's size if that is more.
const EXPANSION: u64 = 32 << 20;

/// A finished value, with what it will cost once its aliases are written out.
#[derive(Clone)]
struct Built {
    node: Node,
    bytes: u64,
    depth: usize,
}

/// A container whose end has not come yet.
#[derive(Default)]
struct Open {
    line: u32,
    anchor: usize,
    is_map: bool,
    items: Vec<Node>,
    members: Vec<(Scalar, Node)>,
    /// The key whose value is due, with its line and whether it is `<<`.
    key: Option<(Scalar, u32, bool)>,
    /// The positions of the members whose key is `<<`.
    merges: Vec<usize>,
    bytes: u64,
    depth: usize,
}

#[derive(Default)]
pub struct Builder {
    scalars: Scalars,
    open: Vec<Open>,
    anchors: Map<usize, Built>,
    /// How many bytes aliases may still add.
    allowance: u64,
    tags: BTreeSet<String>,
    out: Converted,
}

impl Builder {
    /// For a file of `size` bytes.
    pub fn new(size: u64) -> Self {
        let out = Converted { size, ..Converted::default() };
        Self { allowance: EXPANSION.max(10 * size), out, ..Self::default() }
    }

    /// Closes whatever a fault left open. Also gives the first few tags that JSON cannot express.
    pub fn finish(mut self) -> (Converted, BTreeSet<String>) {
        while !self.open.is_empty() {
            self.close();
        }
        (self.out, self.tags)
    }

    pub fn take(&mut self, event: Event<'_>, span: Span) -> Result<()> {
        let (line, column) = (span.start.line(), span.start.col() + 1);
        let refusal = |why: &str| {
            Error::Invalid(format!("refused YAML at line {line}, column {column}: {why}"))
        };
        let too_deep = || refusal(&format!("nesting passes the limit of {DEEPEST} levels"));
        match &event {
            // A document with nothing in it, as after a last `---`, is no record.
            Event::Scalar(text, ScalarStyle::Plain, ..)
                if self.open.is_empty() && (text.is_empty() || span.is_empty()) => {}
            Event::Scalar(text, style, anchor, tag) => {
                let is_plain = *style == ScalarStyle::Plain;
                let scalar = self.scalar(text, is_plain, tag.as_deref());
                let bytes = scalar.len() as u64 + 8;
                let node = Node { line: line as u32, value: Value::Scalar(scalar) };
                self.add(Built { node, bytes, depth: 0 }, *anchor, is_plain && text == "<<");
            }
            Event::SequenceStart(anchor, tag) | Event::MappingStart(anchor, tag) => {
                if self.open.len() >= DEEPEST {
                    return Err(too_deep());
                }
                self.note_tag(tag.as_deref());
                let is_map = matches!(event, Event::MappingStart(..));
                self.open.push(Open {
                    line: line as u32,
                    anchor: *anchor,
                    is_map,
                    ..Open::default()
                });
            }
            Event::SequenceEnd | Event::MappingEnd => self.close(),
            Event::Alias(anchor) => {
                let endless =
                    || refusal("an alias lies inside its own anchor, and would never end");
                let mut built = self.anchors.get(anchor).ok_or_else(endless)?.clone();
                self.allowance = self.allowance.checked_sub(built.bytes).ok_or_else(|| {
                    refusal("aliases expand past the limit of 32 MiB or ten times the file's size")
                })?;
                if self.open.len() + built.depth > DEEPEST {
                    return Err(too_deep());
                }
                built.node.line = line as u32;
                self.add(built, 0, false);
            }
            _ => {}
        }
        Ok(())
    }

    fn note_tag(&mut self, tag: Option<&Tag>) {
        if let Some(tag) = tag.filter(|tag| !tag.is_yaml_core_schema() && self.tags.len() < 20) {
            self.tags.insert(format!("{}{}", tag.handle, tag.suffix));
        }
    }

    fn scalar(&mut self, text: &str, is_plain: bool, tag: Option<&Tag>) -> Scalar {
        self.note_tag(tag);
        let is_typed = match tag.filter(|tag| tag.is_yaml_core_schema()) {
            Some(tag) => matches!(&tag.suffix[..], "int" | "float" | "bool" | "null"),
            None => is_plain,
        };
        let is_key = self.open.last().is_some_and(|open| open.is_map && open.key.is_none());
        let word = match text {
            _ if !is_typed => return self.scalars.string(text.as_bytes()),
            // A key is looked up as it is written, so only a number that stays the same is one.
            _ if is_key && !json::is_number(text.as_bytes()) => {
                return self.scalars.string(text.as_bytes());
            }
            "" | "~" | "null" | "Null" | "NULL" => "null",
            "true" | "True" | "TRUE" => "true",
            "false" | "False" | "FALSE" => "false",
            ".inf" | ".Inf" | ".INF" | "+.inf" | "+.Inf" | "+.INF" => "Infinity",
            "-.inf" | "-.Inf" | "-.INF" => "-Infinity",
            ".nan" | ".NaN" | ".NAN" => "NaN",
            _ => {
                let number = self.scalars.number(text);
                return number.unwrap_or_else(|| self.scalars.string(text.as_bytes()));
            }
        };
        self.scalars.literal(word)
    }

    /// Puts a value in its container, or writes it if it is a whole document.
    fn add(&mut self, built: Built, anchor: usize, is_merge_key: bool) {
        if anchor != 0 {
            self.anchors.insert(anchor, built.clone());
        }
        let Some(open) = self.open.last_mut() else {
            return self.scalars.write(&built.node, &mut self.out);
        };
        open.bytes += built.bytes;
        open.depth = open.depth.max(built.depth);
        if !open.is_map {
            open.items.push(built.node);
        } else if let Some((key, line, is_merge)) = open.key.take() {
            open.merges.extend(is_merge.then_some(open.members.len()));
            open.members.push((key, Node { line, ..built.node }));
        } else {
            open.key =
                Some((as_key(&built.node, &mut self.scalars), built.node.line, is_merge_key));
        }
    }

    fn close(&mut self) {
        let Some(open) = self.open.pop() else { return };
        let value = match open.is_map {
            false => Value::List(open.items.into()),
            true if open.merges.is_empty() => Value::Map(open.members.into()),
            true => Value::Map(merged(&open.members, &open.merges, &self.scalars).into()),
        };
        let (node, bytes) = (Node { line: open.line, value }, open.bytes + 8);
        self.add(Built { node, bytes, depth: open.depth + 1 }, open.anchor, false);
    }
}

/// JSON's keys are strings, so any other value stands there as its JSON text.
fn as_key(node: &Node, scalars: &mut Scalars) -> Scalar {
    if let Value::Scalar(scalar) = &node.value
        && scalars.get(scalar).starts_with(b"\"")
    {
        return scalar.clone();
    }
    let mut written = Converted::default();
    scalars.write(node, &mut written);
    // Keys within keys would double their backslashes at each level.
    let text: Vec<u8> =
        json::compacted(&written.json).into_iter().filter(|&b| b != b'\\').collect();
    scalars.string(&text)
}

/// The members with each `<<` replaced by what it adds. A map's own keys win, and then the earlier.
fn merged(members: &[(Scalar, Node)], merges: &[usize], scalars: &Scalars) -> Vec<(Scalar, Node)> {
    let mut taken: BTreeSet<&[u8]> = members.iter().map(|(key, _)| scalars.get(key)).collect();
    let mut all = Vec::new();
    for (position, (key, node)) in members.iter().enumerate() {
        let sources = match &node.value {
            Value::List(sources) => sources,
            _ => std::slice::from_ref(node),
        };
        let are_maps = || sources.iter().all(|source| matches!(source.value, Value::Map(_)));
        if merges.binary_search(&position).is_err() || !are_maps() {
            all.push((key.clone(), node.clone()));
            continue;
        }
        for source in sources {
            let Value::Map(inherited) = &source.value else { continue };
            all.extend(inherited.iter().filter(|(key, _)| taken.insert(scalars.get(key))).cloned());
        }
    }
    all
}
