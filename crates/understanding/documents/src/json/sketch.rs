//! What an overview says of JSON: its shape, its first record and its last.

use std::collections::VecDeque;
use std::io::Read;

use bounded_base::view::{Collected, Error, Result};

use super::path::Trail;
use super::sample::Sample;
use super::shape::{Shape, Shapes};
use super::source::Source;
use super::summary;
use crate::format::Format;
use crate::query::Query;

const LAST_RECORDS: usize = 3;

#[derive(Debug)]
pub struct Sketch {
    /// The `[summary]` line of `--summary`.
    pub summary: String,
    /// The rows of `--summary`.
    pub shape: Vec<String>,
    pub first: Option<Sample>,
    /// Of JSON Lines, the last few records that are not the first.
    pub last: Vec<Sample>,
    /// A `--path` to the records, or else to the first part.
    pub path: String,
}

/// Reads JSON or JSON Lines to its end. Any damage is an error.
pub fn sketch(input: &mut dyn Read, format: Format) -> Result<Sketch> {
    let mut source = Source::new(input, format, &Query::default())?;
    let (mut shapes, mut said) = (Shapes::default(), Collected::default());
    let mut last = VecDeque::new();
    shapes.allowance.keeps_samples = true;
    source.read(&mut said, |scanner, _, _, _| {
        if shapes.root.count() > 0 {
            let spare = if last.len() == LAST_RECORDS { last.pop_front() } else { None };
            let mut sample: Sample = spare.unwrap_or_default();
            sample.copy(scanner)?;
            last.push_back(sample);
        }
        shapes.add(scanner)
    })?;
    if let Some(damage) = said.damage.pop() {
        return Err(Error::Invalid(damage));
    }
    summary::rows(&shapes, Trail::default(), None, &mut said)?;
    let mut first = shapes.root.sample.as_deref().cloned();
    let mut path = Trail::default();
    if !source.stream.of_records
        && let Some((trail, holder, records)) = most_records(&shapes.root, Trail::default())
    {
        let mut first_path = trail.clone();
        match holder.map_keys.as_ref().and_then(|keys| keys.first()) {
            Some(key) => first_path.push_key(key),
            None => first_path.push_index(0),
        };
        let sample = records.sample.as_deref().cloned();
        first = sample.map(|sample| Sample { path: first_path.as_str().into(), ..sample });
        path = trail;
        path.push_each();
    } else if let Some((key, _)) = shapes.root.members.first() {
        path.push_key(key);
    }
    let (last, path) = (last.into_iter().map(Sample::finish).collect(), path.as_str().into());
    Ok(Sketch { summary: source.describe(), shape: said.rows, first, last, path })
}

/// The longest array or map of containers that keys alone lead to, and the shape of its values.
fn most_records(shape: &Shape, trail: Trail) -> Option<(Trail, &Shape, &Shape)> {
    let below = shape.members.iter().rev().filter_map(|(key, member)| {
        let mut trail = trail.clone();
        trail.push_key(key);
        most_records(member, trail)
    });
    let records = shape.each.as_deref().filter(|each| each.sample.is_some());
    let here = records.map(|records| (trail.clone(), shape, records));
    below.chain(here).max_by_key(|(_, _, records)| records.count())
}
