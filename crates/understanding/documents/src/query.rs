//! What the user asked for, and the parts of it that mean the same in JSON and in CSV.

use bounded_base::view::{Error, Result};

use crate::number::{is_integer, number};
use crate::tally::{Tally, quoted};
use crate::wording::brief;

pub type Matcher<'a> = &'a dyn Fn(&[u8]) -> bool;

#[derive(Default)]
pub struct Query<'a> {
    /// `--path`.
    pub path: Option<&'a str>,
    /// Each `--fields` argument as typed: a list with commas.
    pub fields: &'a [String],
    /// Each `--where` argument as typed. All must hold.
    pub conditions: &'a [String],
    /// `--match`.
    pub matcher: Option<Matcher<'a>>,
    /// `--summary` of whatever the rest selects.
    pub summary: bool,
}

/// The offset of the first `wanted` that is not between double quotes.
fn find_unquoted(text: &str, wanted: u8) -> Option<usize> {
    let (mut inside, mut escaped) = (false, false);
    let found = text.bytes().position(|byte| {
        inside ^= byte == b'"' && !escaped;
        escaped = inside && byte == b'\\' && !escaped;
        byte == wanted && !inside
    });
    // A quote that never closes is part of a name, as in `size"`.
    found.or_else(|| text.find(char::from(wanted)).filter(|_| inside))
}

/// `text` without the quotes around it, if it has them.
pub fn unquoted(text: &str) -> Option<&str> {
    ['"', '\''].into_iter().find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote))
}

/// The names in one `--fields` argument.
pub fn field_names(mut list: &str) -> Result<Vec<&str>> {
    let mut names = Vec::new();
    while let Some(comma) = find_unquoted(list, b',') {
        names.push(list[..comma].trim());
        list = &list[comma + 1..];
    }
    names.push(list.trim());
    names.retain(|name| !name.is_empty());
    if names.is_empty() {
        return Err(Error::Invalid("--fields needs names, as in --fields id,title".into()));
    }
    Ok(names)
}

/// One `--where`.
pub struct Condition<'a> {
    pub field: &'a str,
    pub negated: bool,
    /// The value was typed in quotes, so it is text even if it looks like a number.
    pub is_text: bool,
    value: &'a [u8],
    number: Option<f64>,
    /// What the field held, to explain an empty result.
    seen: Tally,
    example: Option<String>,
}

impl<'a> Condition<'a> {
    pub fn parse_all(typed: &'a [String]) -> Result<Vec<Self>> {
        let refusal = |text: &str| {
            Error::Invalid(format!(
                "--where takes FIELD=VALUE or FIELD!=VALUE, not `{}`; \
                 repeat it to require several, or use --match for a pattern",
                brief(text.as_bytes(), 80)
            ))
        };
        typed.iter().map(|text| Self::parse(text).ok_or_else(|| refusal(text))).collect()
    }

    fn parse(text: &'a str) -> Option<Self> {
        let equals = find_unquoted(text, b'=')?;
        let (field, value) = (&text[..equals], &text[equals + 1..]);
        let negated = field.ends_with('!');
        let field = field.strip_suffix('!').unwrap_or(field).trim();
        if field.is_empty() || field.ends_with(['<', '>', '~']) {
            return None;
        }
        let typed = value.strip_prefix('=').unwrap_or(value).trim();
        let text = unquoted(typed);
        let value = text.unwrap_or(typed).as_bytes();
        let (is_text, seen) = (text.is_some(), Tally::new(12));
        let number = number(value).filter(|_| !is_text);
        Some(Self { field, negated, is_text, value, number, seen, example: None })
    }

    /// Whether `found` is the value. Where it may be a number, `1.50` is `1.5`. Integers compare
    /// as text, so that long ids are not rounded and `007` is not `7`.
    pub fn equals(&mut self, found: &[u8], may_be_number: bool) -> bool {
        self.seen.add_while_exact(found);
        self.example.get_or_insert_with(|| quoted(found));
        found == self.value
            || (may_be_number
                && self.number.is_some()
                && !(is_integer(found) && is_integer(self.value))
                && number(found) == self.number)
    }

    fn describe_seen(&self) -> Option<String> {
        let (field, example) = (brief(self.field.as_bytes(), 80), self.example.as_ref()?);
        let Ok(distinct) = self.seen.distinct() else {
            return Some(format!("; {field} has values such as {example}"));
        };
        let values: Vec<_> = self.seen.common(distinct).into_iter().map(|(text, _)| text).collect();
        Some(format!("; {field} is one of {}", values.join(", ")))
    }
}

/// The note for a filter that let nothing through.
pub fn none_passed(read: u64, noun: &str, conditions: &[Condition]) -> String {
    let seen: String = conditions.iter().take(3).filter_map(Condition::describe_seen).collect();
    format!("no {noun} passes ({read} read){seen}")
}
