//! Finds the column that a typed name means.

use bounded_base::view::{Error, Result};

use super::rows::Record;
use crate::condition::Condition;
use crate::query::{field_names, unquoted};
use crate::wording::{alternatives, brief};

pub struct Columns {
    /// Without padding, and with line breaks as spaces. An unnamed column has its number.
    pub names: Vec<String>,
}

impl Columns {
    pub fn of(header: &Record) -> Self {
        let name = |(index, cell): (usize, &[u8])| match String::from_utf8_lossy(cell).trim() {
            "" => (index + 1).to_string(),
            name => name.replace("\r\n", " ").replace(['\r', '\n'], " "),
        };
        Self { names: header.cells().enumerate().map(name).collect() }
    }

    /// The columns of all the `--fields` arguments.
    pub fn find_all(&self, lists: &[String]) -> Result<Vec<usize>> {
        let mut found = Vec::new();
        for list in lists {
            // A name may hold a comma.
            if let Some(column) = self.names.iter().position(|name| name == list)
                && list.contains(',')
            {
                found.push(column);
                continue;
            }
            for name in field_names(list)? {
                found.push(self.find(name)?);
            }
        }
        Ok(found)
    }

    /// Reads a `--where`, and finds its column.
    pub fn find_tested<'a>(&self, typed: &'a str) -> Result<(usize, Condition<'a>)> {
        let mut readings = Condition::readings(typed)?;
        // Only a real name wins over an operator: by its letters alone, `ms>` would be `ms`.
        let is_named = self.names.iter().any(|name| name.eq_ignore_ascii_case(readings[0].field));
        let condition = readings.swap_remove(if is_named { 0 } else { readings.len() - 1 });
        Ok((self.find(condition.field)?, condition))
    }

    /// Tries the name as typed, then in any case, then by its letters and digits alone, and last
    /// as a column's number.
    pub fn find(&self, typed: &str) -> Result<usize> {
        let wanted = unquoted(typed).unwrap_or(typed);
        let readings: [fn(&str) -> String; 3] = [str::to_owned, str::to_lowercase, |name| {
            name.to_lowercase().chars().filter(|c| c.is_alphanumeric()).collect()
        }];
        let shown = brief(wanted.as_bytes(), 80);
        for reading in readings {
            let wanted = reading(wanted);
            let mut columns = (0..self.names.len())
                .filter(|&column| !wanted.is_empty() && reading(&self.names[column]) == wanted);
            match (columns.next(), columns.next()) {
                (Some(column), None) => return Ok(column),
                (Some(first), Some(second)) => {
                    let (first, second) = (first + 1, second + 1);
                    return Err(Error::Invalid(format!(
                        "`{shown}` names both column {first} and column {second}; give its number"
                    )));
                }
                (None, _) => {}
            }
        }
        if let Some(number) = wanted.parse().ok().filter(|n| (1..=self.names.len()).contains(n)) {
            return Ok(number - 1);
        }
        let names: Vec<&str> = self.names.iter().map(String::as_str).collect();
        let real = alternatives(wanted, "columns", &names);
        Err(Error::Invalid(format!("there is no column `{shown}`: {real}")))
    }
}
