//! Picks named fields out of a record in one pass, holding nothing else of it.

use std::ops::Range;

use bounded_base::view::{Error, Result};

use super::path::{self, Step};
use super::scanner::Scanner;
use super::text;
use super::types::JsonType;
use super::walk::Names;
use crate::wording::brief;

/// The most that one field of one record may hold.
const LARGEST_FIELD: usize = 16 << 20;

/// A field that `--fields` or `--where` names, with its values in the current record.
#[derive(Clone)]
pub struct Field {
    pub name: String,
    /// Its name has a `[]`, so it may have many values.
    pub is_list: bool,
    /// The compact values, with commas between them.
    pub text: Vec<u8>,
    ends: Vec<usize>,
    /// Some record had it.
    pub seen: bool,
}

impl Field {
    pub fn values(&self) -> impl Iterator<Item = &[u8]> {
        let starts = std::iter::once(0).chain(self.ends.iter().map(|end| end + 1));
        starts.zip(&self.ends).map(|(start, &end)| &self.text[start..end])
    }

    fn clear(&mut self) {
        self.text.clear();
        self.ends.clear();
    }

    #[inline]
    fn add(&mut self, raw: &[u8], is_compact: bool) {
        if !self.is_list {
            self.clear();
        } else if !self.ends.is_empty() {
            self.text.push(b',');
        }
        let start = self.text.len();
        self.text.extend_from_slice(raw);
        if !is_compact {
            let length = text::compact(&mut self.text[start..]);
            self.text.truncate(start + length);
        }
        self.ends.push(self.text.len());
        self.seen = true;
    }
}

/// One reading of a field's name.
#[derive(Clone)]
struct Route {
    field: usize,
    steps: Vec<Step>,
}

#[derive(Clone, Default)]
pub struct Picker {
    pub fields: Vec<Field>,
    routes: Vec<Route>,
    /// Some record must have a field of each of these groups.
    required: Vec<Vec<usize>>,
    /// For each open container in turn, the routes that lead into it.
    live: Vec<usize>,
    /// The name of the current value as a field.
    prefix: String,
    /// The real fields, gathered only while a wanted one has not been seen.
    real: Option<Names>,
}

impl Picker {
    /// Asks for a field that some record must have, and returns its index in `fields`.
    pub fn require(&mut self, typed: &str) -> Result<usize> {
        let field = self.want(typed)?;
        self.require_any(vec![field]);
        Ok(field)
    }

    pub fn require_any(&mut self, fields: Vec<usize>) {
        self.required.push(fields);
    }

    /// Asks for a field, and returns its index in `fields`.
    pub fn want(&mut self, typed: &str) -> Result<usize> {
        let literal = vec![Step::Key(typed.into())];
        let steps = path::steps(typed).unwrap_or_else(|_| literal.clone());
        if steps.iter().any(|step| matches!(step, Step::Slice(..) | Step::Index(..0))) {
            let shown = brief(typed.as_bytes(), 80);
            return Err(Error::Invalid(format!(
                "the field `{shown}` has a slice or a negative index, which only --path takes"
            )));
        }
        let name = match &steps[..] {
            [Step::Key(key)] => key,
            _ => typed.strip_prefix('.').filter(|rest| !rest.is_empty()).unwrap_or(typed),
        };
        if let Some(known) = self.fields.iter().position(|field| field.name == name) {
            return Ok(known);
        }
        let (field, is_list) = (self.fields.len(), steps.contains(&Step::Each));
        let name = name.to_owned();
        self.fields.push(Field { name, is_list, text: Vec::new(), ends: Vec::new(), seen: false });
        // Logs often have flat keys such as "http.status".
        if steps != literal {
            self.routes.push(Route { field, steps: literal });
        }
        self.routes.push(Route { field, steps });
        self.real.get_or_insert_default();
        Ok(field)
    }

    /// Whether the fields are those of an array, such as `[0]`.
    pub fn reads_arrays(&self) -> bool {
        self.routes.iter().any(|route| matches!(route.steps[..], [Step::Index(_) | Step::Each, ..]))
    }

    /// Asks no proof that the fields exist, since the records that had them may have been passed.
    pub fn trust_names(&mut self) {
        self.real = None;
    }

    pub fn has_seen_all(&self) -> bool {
        self.real.is_none()
    }

    fn first_unseen(&self) -> Option<usize> {
        let is_unseen = |group: &&Vec<usize>| group.iter().all(|&field| !self.fields[field].seen);
        self.required.iter().find(is_unseen)?.last().copied()
    }

    /// The error for a field that no record had.
    pub fn unknown_field(&self) -> Option<String> {
        let name = &self.fields[self.first_unseen()?].name;
        let real = self.real.as_ref()?.alternatives(name, "fields");
        Some(format!("no record has the field `{}`: {real}", brief(name.as_bytes(), 80)))
    }

    /// Consumes a record, and leaves its values in `fields`.
    pub fn pick(&mut self, scanner: &mut Scanner) -> Result<()> {
        self.fields.iter_mut().for_each(Field::clear);
        self.live.clear();
        self.live.extend(0..self.routes.len());
        self.value(scanner, 0, 0)?;
        if self.real.is_some() && self.first_unseen().is_none() {
            self.real = None;
        }
        Ok(())
    }

    /// Reads a value `depth` steps into the record. The routes in `live[first..]` lead to it.
    fn value(&mut self, scanner: &mut Scanner, depth: usize, first: usize) -> Result<()> {
        let kind = scanner.next_type()?;
        let routes = self.live[first..].iter().map(|&route| &self.routes[route]);
        let ending_here = routes.clone().filter(|route| route.steps.len() == depth);
        if let Some(raw) = scanner.take_simple() {
            ending_here.for_each(|route| self.fields[route.field].add(raw, true));
            return Ok(());
        }
        for route in ending_here {
            let field = &mut self.fields[route.field];
            let Some(extent) = scanner.measure(LARGEST_FIELD.saturating_sub(field.text.len()))?
            else {
                let (name, line) = (brief(field.name.as_bytes(), 80), scanner.line());
                return Err(Error::Invalid(format!(
                    "the field `{name}` on line {line} passes the limit of 16 MiB; --path shows it"
                )));
            };
            field.add(scanner.raw(extent), false);
        }
        if !kind.is_container() || routes.clone().all(|route| route.steps.len() == depth) {
            return scanner.skip();
        }
        scanner.enter()?;
        let (end, prefix) = (self.live.len(), self.prefix.len());
        for index in 0.. {
            let mut step_in = |key: Option<&[u8]>| self.step_in(first..end, depth, key, index);
            let has_next = match kind {
                JsonType::Object => scanner.next_member_with(|key| step_in(Some(key)))?,
                _ => scanner.next_element()?.then(|| step_in(None)).is_some(),
            };
            if !has_next {
                break;
            } else if self.live.len() > end {
                self.value(scanner, depth + 1, end)?;
                self.live.truncate(end);
            } else {
                scanner.skip()?;
            }
            if self.real.is_some() {
                self.prefix.truncate(prefix);
            }
        }
        Ok(())
    }

    /// Adds those of the `live` routes that lead on to the member `key`, or else the element `index`.
    #[inline]
    fn step_in(&mut self, live: Range<usize>, depth: usize, key: Option<&[u8]>, index: i64) {
        for at in live {
            let leads_here = match self.routes[self.live[at]].steps.get(depth) {
                Some(Step::Key(wanted)) => key == Some(wanted.as_bytes()),
                Some(Step::Index(wanted)) => key.is_none() && *wanted == index,
                other => other.is_some(),
            };
            if leads_here {
                self.live.push(self.live[at]);
            }
        }
        if self.real.is_some() {
            self.note_real_field(key);
        }
    }

    fn note_real_field(&mut self, key: Option<&[u8]>) {
        let Some(real) = &mut self.real else { return };
        let name = String::from_utf8_lossy(key.unwrap_or(b"[]"));
        match key {
            // Below the top, a dot in a key would be read as a step.
            Some(_) if !self.prefix.is_empty() && name.contains('.') => {
                self.prefix.extend(["[", &text::quote(&name), "]"]);
            }
            Some(_) if !self.prefix.is_empty() => self.prefix.extend([".", &name]),
            _ => self.prefix.push_str(&name),
        }
        real.add(&self.prefix);
    }
}
