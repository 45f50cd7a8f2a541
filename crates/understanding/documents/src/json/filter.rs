//! `--where` and `--fields` on one record: whether it passes, and the text that it gives.

use bounded_base::view::{Error, Result, Sink};

use super::fields::{Field, Picker};
use super::scanner::Scanner;
use super::text;
use crate::condition::{Condition, ValueType, lacking, none_passed};
use crate::query::{Matcher, Query, field_names};

/// A record is held while the conditions are tested, in case it is to be shown whole.
const LARGEST_RECORD: usize = 16 << 20;

pub struct Filter<'a> {
    pub picker: Picker,
    /// The fields to show, each with its quoted name.
    projection: Vec<(usize, String)>,
    /// The readings of each `--where`, with their fields.
    conditions: Vec<Vec<(usize, Condition<'a>)>>,
    matcher: Option<Matcher<'a>>,
    /// The field whose values are given in place of records, and how many records lacked it.
    counted: Option<(usize, u64)>,
    projected: Vec<u8>,
    pub read: u64,
    pub passed: u64,
}

impl<'a> Filter<'a> {
    pub fn new(query: &Query<'a>) -> Result<Self> {
        let (mut picker, mut projection) = (Picker::default(), Vec::new());
        for list in query.fields {
            for name in field_names(list)? {
                let field = picker.require(name)?;
                if field == projection.len() {
                    projection.push((field, text::quote(&picker.fields[field].name)));
                }
            }
        }
        let mut conditions = Vec::new();
        for typed in query.conditions {
            let mut readings = Vec::new();
            for condition in Condition::readings(typed)?.into_iter().rev() {
                match picker.want(condition.field) {
                    Ok(field) => readings.insert(0, (field, condition)),
                    Err(error) if readings.is_empty() => return Err(error),
                    // What comes before an `=` in a regex need not be a possible field.
                    Err(_) => {}
                }
            }
            picker.require_any(readings.iter().map(|&(field, _)| field).collect());
            conditions.push(readings);
        }
        let counted = query.values_of.map(|name| picker.require(name)).transpose()?;
        let (matcher, counted) = (query.matcher, counted.map(|field| (field, 0)));
        let projected = Vec::new();
        Ok(Self { picker, projection, conditions, matcher, counted, projected, read: 0, passed: 0 })
    }

    /// Consumes a record, and calls `give` with each row that it makes.
    #[inline]
    pub fn apply(
        &mut self,
        scanner: &mut Scanner,
        mut give: impl FnMut(&[u8], &Picker) -> Result<()>,
    ) -> Result<()> {
        let needs_text = self.counted.is_none() || self.matcher.is_some();
        let is_whole = needs_text && self.projection.is_empty();
        let line = scanner.line();
        let start = if is_whole { scanner.keep(LARGEST_RECORD)? } else { None };
        self.picker.pick(scanner)?;
        self.read += 1;
        let mut holds = true;
        for readings in &mut self.conditions {
            holds &= satisfies(&self.picker.fields, readings);
        }
        if !holds {
            return Ok(());
        }
        let text = if let Some(start) = start {
            let extent = scanner.return_to(start);
            scanner.take_compact(extent)
        } else if is_whole {
            return Err(Error::Invalid(format!(
                "the record on line {line} passes the limit of 16 MiB; add --fields, or use --path"
            )));
        } else {
            self.project();
            &self.projected
        };
        if self.matcher.is_some_and(|matches| !matches(text)) {
            return Ok(());
        }
        self.passed += 1;
        let Some((field, lacked)) = &mut self.counted else { return give(text, &self.picker) };
        let field = &self.picker.fields[*field];
        *lacked += u64::from(field.text.is_empty());
        field.values().try_for_each(|value| {
            let content = text::content(value);
            let has_breaks = content.iter().any(|byte| matches!(byte, b'\n' | b'\r'));
            give(if has_breaks { value } else { &content }, &self.picker)
        })
    }

    /// Writes the record's fields as an object. One that it lacks is left out, and is not `null`.
    #[inline]
    fn project(&mut self) {
        let row = &mut self.projected;
        row.clear();
        row.push(b'{');
        for (field, quoted_name) in &self.projection {
            let Field { text, is_list, .. } = &self.picker.fields[*field];
            if text.is_empty() && !is_list {
                continue;
            }
            let comma = if row.len() > 1 { "," } else { "" };
            let (open, close) = if *is_list { (":[", "]") } else { (":", "") };
            for part in [comma.as_bytes(), quoted_name.as_bytes(), open.as_bytes(), text] {
                row.extend_from_slice(part);
            }
            row.extend_from_slice(close.as_bytes());
        }
        row.push(b'}');
    }

    /// The same filter for a later part of the input, whose counts [`Self::merge`] takes back.
    pub fn fork(&self) -> Self {
        let fork = |(field, condition): &(usize, Condition<'a>)| (*field, condition.fork());
        Self {
            picker: self.picker.clone(),
            projection: self.projection.clone(),
            conditions: self.conditions.iter().map(|all| all.iter().map(fork).collect()).collect(),
            matcher: self.matcher,
            counted: self.counted.map(|(field, _)| (field, 0)),
            projected: Vec::new(),
            read: 0,
            passed: 0,
        }
    }

    pub fn merge(&mut self, later: Self) {
        self.read += later.read;
        self.passed += later.passed;
        if let Some(((_, lacked), (_, more))) = self.counted.as_mut().zip(later.counted) {
            *lacked += more;
        }
        for (known, later) in self.picker.fields.iter_mut().zip(later.picker.fields) {
            known.seen |= later.seen;
        }
        let later = later.conditions.into_iter().flatten();
        self.conditions.iter_mut().flatten().zip(later).for_each(|(a, b)| a.1.merge(b.1));
    }

    pub fn report(&self, sink: &mut dyn Sink) {
        let readings = self.conditions.iter().flatten();
        let used = readings.filter(|(field, _)| self.picker.fields[*field].seen).map(|(_, c)| c);
        used.clone().for_each(|condition| condition.report(sink));
        if let Some((field, lacked @ 1..)) = self.counted {
            sink.note(lacking(lacked, &self.picker.fields[field].name));
        }
        if self.passed == 0 {
            let how = if self.matcher.is_some() {
                "; --match is tried on each as compact JSON"
            } else {
                ""
            };
            sink.note(none_passed(self.read, "record", used) + how);
        }
    }
}

/// Tests the first reading whose field the record has, or else the last.
#[inline]
fn satisfies(fields: &[Field], readings: &mut [(usize, Condition)]) -> bool {
    let present = readings.iter().position(|&(field, _)| !fields[field].text.is_empty());
    let (field, condition) = &mut readings[present.unwrap_or(readings.len() - 1)];
    condition.holds(fields[*field].values().map(|value| {
        let is_string = value.starts_with(b"\"");
        (text::content(value), if is_string { ValueType::String } else { ValueType::NotString })
    }))
}
