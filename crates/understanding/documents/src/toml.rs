//! TOML, as JSON for the query engine. The toml crate parses it, and says where each key is.

use std::io::Read;

use bounded_base::Sort;
use bounded_base::view::{Result, Sink};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::format::Format;
use crate::json::{self, Converted, Source};
use crate::query::Query;
use crate::tree::{Node, Scalars, Value, broken, line_and_column, read_whole};
use crate::wording::first_lines;

const LARGEST_MIB: u64 = 32;

pub fn records(input: &mut dyn Read, query: &Query, sink: &mut dyn Sink) -> Result<()> {
    let (text, unread) = read_whole(input, "TOML", LARGEST_MIB)?;
    let mut converted = convert(&text);
    converted.fault = unread.or(converted.fault);
    json::view(Source::converted(converted, Format::Toml, query.path)?, query, sink)
}

fn convert(text: &str) -> Converted {
    let (table, errors) = DeTable::parse_recoverable(text);
    let offset = |error: &toml::de::Error| error.span().map_or(text.len(), |span| span.start);
    let error = errors.iter().min_by_key(|error| offset(error));
    let before = error.map(|error| &text[..text.floor_char_boundary(offset(error))]);
    let mut builder = Builder {
        text,
        line_ends: memchr::memchr_iter(b'\n', text.as_bytes()).collect(),
        sound: before.map_or(text.len(), |before| before.rfind('\n').unwrap_or(0)),
        scalars: Scalars::default(),
    };
    let root = Node { line: 1, value: builder.table(table.get_ref()) };
    let fault =
        error.zip(before).map(|(e, before)| broken("TOML", line_and_column(before), e.message()));
    let mut converted = Converted { size: text.len() as u64, fault, ..Converted::default() };
    builder.scalars.write(&root, &mut converted);
    converted
}

struct Builder<'t> {
    text: &'t str,
    line_ends: Vec<usize>,
    /// From this offset on, the parser only guesses at what was meant.
    sound: usize,
    scalars: Scalars,
}

impl Builder<'_> {
    fn table(&mut self, table: &DeTable<'_>) -> Value {
        let mut members: Vec<_> = table.iter().collect();
        members.order_by_key(|(key, _)| key.span().start);
        let members = members.into_iter().filter_map(|(key, value)| {
            let node = self.node(value, key.span().start)?;
            Some((self.scalars.string(key.get_ref().as_bytes()), node))
        });
        Value::Map(members.collect())
    }

    /// `start` is where the value or its key is written.
    fn node(&mut self, value: &Spanned<DeValue<'_>>, start: usize) -> Option<Node> {
        let is_container = value.get_ref().is_table() || value.get_ref().is_array();
        if start >= self.sound || (!is_container && value.span().end > self.sound) {
            return None;
        }
        let line = self.line_ends.partition_point(|&end| end < start) as u32 + 1;
        let scalar = match value.get_ref() {
            DeValue::Table(table) => return Some(Node { line, value: self.table(table) }),
            DeValue::Array(items) => {
                let items = items.iter().filter_map(|item| self.node(item, item.span().start));
                return Some(Node { line, value: Value::List(items.collect()) });
            }
            DeValue::String(text) => Some(self.scalars.string(text.as_bytes())),
            DeValue::Boolean(truth) => Some(self.scalars.literal(&truth.to_string())),
            DeValue::Integer(integer) => i128::from_str_radix(integer.as_str(), integer.radix())
                .ok()
                .map(|integer| self.scalars.literal(&integer.to_string())),
            DeValue::Float(float) => match float.as_str().trim_start_matches('+') {
                "inf" => Some(self.scalars.literal("Infinity")),
                "-inf" => Some(self.scalars.literal("-Infinity")),
                "nan" | "-nan" => Some(self.scalars.literal("NaN")),
                number => self.scalars.number(number),
            },
            DeValue::Datetime(_) => None,
        };
        // What JSON has no type for is a string of its text.
        let scalar =
            scalar.unwrap_or_else(|| self.scalars.string(&self.text.as_bytes()[value.span()]));
        Some(Node { line, value: Value::Scalar(scalar) })
    }
}

/// Whether the first line that says anything is `[table]` or `key = value`.
pub fn may_start(start: &[u8]) -> bool {
    let text = first_lines(start);
    let mut lines = text.lines().map(str::trim).filter(|l| !l.is_empty() && !l.starts_with('#'));
    let is_key = |key: &str| {
        key.starts_with(|c: char| c.is_alphabetic() || c == '_')
            && key.trim().chars().all(|c| c.is_alphanumeric() || "_-.\"'".contains(c))
    };
    lines.next().is_some_and(|line| match line.strip_prefix('[') {
        Some(header) => {
            header.trim_start_matches('[').split_once(']').is_some_and(|(key, rest)| {
                is_key(key)
                    && matches!(rest.trim_matches([']', ' ']).chars().next(), None | Some('#'))
            })
        }
        None => line.split_once('=').is_some_and(|(key, _)| is_key(key)),
    })
}

pub fn is_start(start: &[u8]) -> bool {
    if !may_start(start) {
        return false;
    }
    let text = first_lines(start);
    // The start may end inside a long array, which is then the last thing to have a key.
    let is_cut = text.len() + 1 < start.len();
    let last_key = text.rfind(" = ").filter(|&at| is_cut && at > text.len() / 2);
    let errors = DeTable::parse_recoverable(&text).1;
    text.contains('=')
        && errors
            .iter()
            .all(|e| e.span().is_some_and(|span| last_key.is_some_and(|at| span.start >= at)))
}
