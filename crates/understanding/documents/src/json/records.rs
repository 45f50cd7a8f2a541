//! `--fields` and `--where`: projects and filters records.

use bounded_base::view::{Error, Result, Sink};

use super::fields::{Field, Picker};
use super::path::Trail;
use super::scanner::{Kind, Scanner};
use super::shape::Shapes;
use super::walk::each_child;
use super::{show, text};
use crate::query::{Condition, field_names, none_passed};
use crate::window::Window;
use crate::{Matcher, Query};

/// A record is held while the conditions are tested, in case it is to be shown whole.
const LARGEST_RECORD: usize = 16 << 20;

/// Rows wait until every field has been seen, so that a typo gives an error and not a page of `{}`.
const MOST_WAITING: usize = 4 << 20;

pub struct Records<'a> {
    picker: Picker,
    /// The fields to show, each with its quoted name.
    projection: Vec<(usize, String)>,
    conditions: Vec<(usize, Condition<'a>)>,
    matcher: Option<Matcher<'a>>,
    output: Output,
    projected: Vec<u8>,
    pub read: u64,
    pub passed: u64,
    /// The records were the elements of a selected array.
    pub were_elements: bool,
}

enum Output {
    Waiting { rows: Vec<(Vec<u8>, Trail, u64)>, bytes: usize },
    Rows,
    Summary(Box<Shapes>),
}

impl<'a> Records<'a> {
    pub fn new(query: &Query<'a>) -> Result<Self> {
        let (mut picker, mut projection) = (Picker::default(), Vec::new());
        for list in query.fields {
            for name in field_names(list)? {
                let field = picker.want(name)?;
                if field == projection.len() {
                    projection.push((field, text::quote(&picker.fields[field].name)));
                }
            }
        }
        let conditions = Condition::parse_all(query.conditions)?
            .into_iter()
            .map(|condition| Ok((picker.want(condition.field)?, condition)))
            .collect::<Result<_>>()?;
        let output = match query.summary {
            true => Output::Summary(Box::default()),
            false => Output::Waiting { rows: Vec::new(), bytes: 0 },
        };
        Ok(Self {
            picker,
            projection,
            conditions,
            matcher: query.matcher,
            output,
            projected: Vec::new(),
            read: 0,
            passed: 0,
            were_elements: false,
        })
    }

    /// Reads a selected value: a record, or an array of them.
    pub fn read(
        &mut self,
        scanner: &mut Scanner,
        trail: &mut Trail,
        alone: bool,
        sink: &mut dyn Sink,
    ) -> Result<()> {
        if scanner.kind()? != Kind::Array || (!alone && self.picker.reads_arrays()) {
            return self.record(scanner, trail, sink);
        }
        self.were_elements = true;
        each_child(scanner, trail, |scanner, trail, _| self.record(scanner, trail, sink)).map(drop)
    }

    fn record(&mut self, scanner: &mut Scanner, trail: &Trail, sink: &mut dyn Sink) -> Result<()> {
        scanner.kind()?;
        let line = scanner.line();
        let is_whole = self.projection.is_empty();
        let extent = if is_whole { scanner.measure(LARGEST_RECORD)? } else { None };
        self.picker.pick(scanner)?;
        self.read += 1;
        let mut holds = true;
        for (field, condition) in &mut self.conditions {
            holds &= satisfies(&self.picker.fields[*field], condition);
        }
        if !holds {
            return Ok(());
        }
        let text = if let Some(extent) = extent {
            scanner.return_to(extent);
            scanner.take_compact(extent)
        } else if is_whole {
            return Err(Error::Invalid(format!(
                "the record {} on line {line} passes the limit of 16 MiB; \
                 add --fields, or give it as --path",
                trail.describe()
            )));
        } else {
            self.project();
            &self.projected
        };
        if self.matcher.is_some_and(|matches| !matches(text)) {
            return Ok(());
        }
        self.passed += 1;
        match &mut self.output {
            Output::Summary(shapes) => {
                return shapes.add(&mut Scanner::new(Window::over(text.into()), line));
            }
            Output::Waiting { rows, bytes } if !self.picker.has_seen_all() => {
                *bytes += text.len() + trail.as_str().len() + 100;
                if *bytes <= MOST_WAITING {
                    rows.push((text.into(), trail.clone(), line));
                    return Ok(());
                }
            }
            _ => {}
        }
        self.output.release(sink)?;
        show::row(sink, "", text, trail, line)
    }

    /// Writes the record's fields as an object. One that it lacks is left out, and is not `null`.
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

    /// Shows the rows that wait, when the view ends before the fields could be checked.
    pub fn release(&mut self, sink: &mut dyn Sink) -> Result<()> {
        self.output.release(sink)
    }

    /// Gives the shapes of the records that passed, if a summary was asked for.
    pub fn finish(mut self, sink: &mut dyn Sink) -> Result<Option<Shapes>> {
        if self.read == 0 {
            sink.note("there are no records".into());
            return Ok(None);
        }
        if let Some(message) = self.picker.unknown_field() {
            let hint = if self.read == 1 { "; --path chooses the array of records" } else { "" };
            return Err(Error::Invalid(format!("{message}{hint}")));
        }
        self.release(sink)?;
        if self.passed == 0 {
            let conditions: Vec<_> = self.conditions.into_iter().map(|(_, c)| c).collect();
            sink.note(none_passed(self.read, "record", &conditions));
            return Ok(None);
        }
        Ok(if let Output::Summary(shapes) = self.output { Some(*shapes) } else { None })
    }
}

impl Output {
    fn release(&mut self, sink: &mut dyn Sink) -> Result<()> {
        if let Self::Waiting { rows, .. } = self {
            let rows = std::mem::take(rows);
            *self = Self::Rows;
            for (text, trail, line) in rows {
                show::row(sink, "", &text, &trail, line)?;
            }
        }
        Ok(())
    }
}

/// `=` holds if any value of the field is equal, and `!=` if none is.
fn satisfies(field: &Field, condition: &mut Condition) -> bool {
    let any_equal = field.values().any(|value| {
        let is_string = value.starts_with(b"\"");
        condition.equals(&text::content(value), !is_string) && (is_string || !condition.is_text)
    });
    any_equal != condition.negated
}
