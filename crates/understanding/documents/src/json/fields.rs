//! Picks named fields out of a record in one pass, holding nothing else of it.

use bounded_base::view::{Error, Result};

use super::path::{self, Step};
use super::scanner::{Kind, Scanner};
use super::text;
use super::walk::Names;
use crate::wording::brief;

/// A field that `--fields` or `--where` names, with its values in the current record.
pub struct Field {
    pub name: String,
    /// Its name has a `[]`, so it may have many values.
    pub is_list: bool,
    /// The compact values, with commas between them.
    pub text: Vec<u8>,
    ends: Vec<usize>,
    /// Some record had it.
    seen: bool,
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

    fn add(&mut self, raw: &[u8]) {
        if !self.is_list {
            self.clear();
        } else if !self.ends.is_empty() {
            self.text.push(b',');
        }
        let start = self.text.len();
        self.text.extend_from_slice(raw);
        let length = text::compact(&mut self.text[start..]);
        self.text.truncate(start + length);
        self.ends.push(self.text.len());
        self.seen = true;
    }
}

/// One reading of a field's name.
struct Route {
    field: usize,
    steps: Vec<Step>,
}

#[derive(Default)]
pub struct Picker {
    pub fields: Vec<Field>,
    routes: Vec<Route>,
    /// For each open container in turn, the routes that lead into it.
    live: Vec<usize>,
    /// The name of the current value as a field.
    prefix: String,
    /// The real fields, gathered only while a wanted one has not been seen.
    real: Option<Names>,
}

impl Picker {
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

    pub fn has_seen_all(&self) -> bool {
        self.real.is_none()
    }

    /// The error for a field that no record had.
    pub fn unknown_field(&self) -> Option<String> {
        let name = &self.fields.iter().find(|field| !field.seen)?.name;
        let real = self.real.as_ref()?.alternatives(name, "fields");
        Some(format!("no record has the field `{}`: {real}", brief(name.as_bytes(), 80)))
    }

    /// Consumes a record, and leaves its values in `fields`.
    pub fn pick(&mut self, scanner: &mut Scanner) -> Result<()> {
        self.fields.iter_mut().for_each(Field::clear);
        self.live.clear();
        self.live.extend(0..self.routes.len());
        self.value(scanner, 0, 0)?;
        if self.real.is_some() && self.fields.iter().all(|field| field.seen) {
            self.real = None;
        }
        Ok(())
    }

    /// Reads a value `depth` steps into the record. The routes in `live[first..]` lead to it.
    fn value(&mut self, scanner: &mut Scanner, depth: usize, first: usize) -> Result<()> {
        let kind = scanner.kind()?;
        let mut goes_deeper = false;
        for &route in &self.live[first..] {
            let Route { field, steps } = &self.routes[route];
            if steps.len() == depth {
                let extent = scanner.measure_whole()?;
                self.fields[*field].add(scanner.raw(extent));
            } else {
                goes_deeper = true;
            }
        }
        if !goes_deeper || !kind.is_container() {
            return scanner.skip();
        }
        scanner.enter()?;
        let (is_object, end) = (kind == Kind::Object, self.live.len());
        let (mut key, mut index) = (String::new(), 0);
        while if is_object { scanner.next_member(&mut key)? } else { scanner.next_element()? } {
            for at in first..end {
                let leads_here = match self.routes[self.live[at]].steps.get(depth) {
                    Some(Step::Key(wanted)) => is_object && *wanted == key,
                    Some(Step::Index(wanted)) => !is_object && *wanted == index,
                    other => other.is_some(),
                };
                if leads_here {
                    self.live.push(self.live[at]);
                }
            }
            let before = self.prefix.len();
            self.note_real_field(is_object.then_some(&key));
            if self.live.len() > end {
                self.value(scanner, depth + 1, end)?;
            } else {
                scanner.skip()?;
            }
            self.live.truncate(end);
            self.prefix.truncate(before);
            index += 1;
        }
        Ok(())
    }

    fn note_real_field(&mut self, key: Option<&str>) {
        let Some(real) = &mut self.real else { return };
        if key.is_some() && !self.prefix.is_empty() {
            self.prefix.push('.');
        }
        self.prefix.push_str(key.unwrap_or("[]"));
        real.add(&self.prefix);
    }
}
