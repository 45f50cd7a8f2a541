//! `--summary`: a row for each shape, breadth first, so that the first page has the top levels.

use std::collections::VecDeque;

use bounded_base::counted;
use bounded_base::view::{Result, Row, Sink};

use super::path::Trail;
use super::shape::{Lengths, Shape, Shapes};
use super::types::JsonType;
use crate::query::Matcher;
use crate::tally::with_counts;
use crate::wording::{listed, span};

/// Gives the rows for `shapes`, whose root is at `root`, that `filter` lets through.
pub fn rows(
    shapes: &Shapes,
    root: Trail,
    filter: Option<Matcher>,
    sink: &mut dyn Sink,
) -> Result<()> {
    if let Some(level) = shapes.allowance.short_from {
        let levels = counted(level as u64, "level");
        sink.note(format!(
            "from {levels} down, paths are left out and counts may be low; --path looks closer"
        ));
    }
    let mut queue = VecDeque::from([(root, &shapes.root, None)]);
    while let Some((trail, shape, objects_above)) = queue.pop_front() {
        let label = format!("{}: ", trail.as_str());
        let text = describe(shape, objects_above);
        if filter.is_none_or(|matches| matches(format!("{label}{text}").as_bytes())) {
            sink.row(Row {
                label: &label,
                text: text.as_bytes(),
                line: Some(shape.line),
                path: Some(trail.as_str()),
                count: Some(shape.count()),
                ..Row::default()
            })?;
        }
        for (key, member) in &shape.members {
            let mut trail = trail.clone();
            trail.push_key(key);
            queue.push_back((trail, member, Some(shape.counts[JsonType::Object as usize])));
        }
        if let Some(each) = &shape.each {
            let mut trail = trail;
            trail.push_each();
            queue.push_back((trail, each, None));
        }
    }
    Ok(())
}

/// `objects_above` is how many objects could have had this member.
fn describe(shape: &Shape, objects_above: Option<u64>) -> String {
    const KINDS: [(JsonType, &str); 6] = [
        (JsonType::Object, "object"),
        (JsonType::Array, "array"),
        (JsonType::String, "string"),
        (JsonType::Number, "number"),
        (JsonType::Boolean, "boolean"),
        (JsonType::Null, "null"),
    ];
    let total = shape.count();
    let mut parts = Vec::new();
    for (kind, name) in KINDS {
        let count = shape.counts[kind as usize];
        if count > 0 {
            let is_implied = count == total && (count == 1 || objects_above.is_some());
            let name = if is_implied { name.into() } else { counted(count, name) };
            parts.push(details(shape, kind).map_or(name.clone(), |more| format!("{name}, {more}")));
        }
    }
    let text = parts.join(" | ");
    match objects_above {
        Some(objects) if total < objects => format!("in {total} of {objects}: {text}"),
        _ => text,
    }
}

fn details(shape: &Shape, kind: JsonType) -> Option<String> {
    let count = shape.counts[kind as usize];
    let length = |noun: &str| {
        let Lengths(known) = shape.lengths[kind as usize];
        let (least, most) = known?;
        Some(if least == most { counted(most, noun) } else { span(least, most) + " " + noun + "s" })
    };
    match kind {
        JsonType::Object => {
            let length = length("key")?;
            Some(match &shape.map_keys {
                Some(keys) if !keys.is_empty() => {
                    let keys: Vec<&str> = keys.iter().map(String::as_str).collect();
                    format!("{length}, such as {}", listed(&keys, 150))
                }
                _ => length,
            })
        }
        JsonType::Array => length("element"),
        JsonType::String if shape.has_huge_string => Some("up to more than 8 MiB long".into()),
        JsonType::String => {
            let (first, tally) = shape.strings.as_deref()?;
            match tally.distinct() {
                _ if count == 1 && !first.ends_with("…\"") => Some(first.clone()),
                Ok(distinct) if (distinct as u64) < count => {
                    Some(with_counts(&tally.common(distinct), ""))
                }
                _ => Some(format!("{}, such as {first}", length("character")?)),
            }
        }
        JsonType::Number => shape.numbers.describe(),
        JsonType::Boolean if shape.trues == count => Some("true".into()),
        JsonType::Boolean if shape.trues == 0 => Some("false".into()),
        JsonType::Boolean => {
            Some(format!("true ({}), false ({})", shape.trues, count - shape.trues))
        }
        JsonType::Null => None,
    }
}
