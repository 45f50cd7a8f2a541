//! `--where`: the tests, and the notes about values that a user may have meant and did not get.

use std::cmp::Ordering;
use std::ops::RangeInclusive;
use std::sync::Arc;

use bounded_base::counted;
use bounded_base::view::{Error, Result, Sink};
use bounded_pattern::{Pattern, as_operators};
use bstr::ByteSlice;
use unicode_normalization::UnicodeNormalization;

use crate::date::{Moment, moment};
use crate::number::{Number, NumberBuf, is_integer};
use crate::query::{find_unquoted, unquoted};
use crate::tally::{Tally, quoted};
use crate::wording::brief;

/// What a document says of a value's type.
#[derive(Clone, Copy, PartialEq)]
pub enum ValueType {
    /// A table's cell, which may be anything.
    Cell,
    String,
    NotString,
}

#[derive(Clone)]
pub struct Condition<'a> {
    pub field: &'a str,
    value: &'a str,
    test: Test,
    negated: bool,
    /// The value was typed in quotes, so it is text even if it looks like a number.
    is_text: bool,
    findings: Findings,
}

#[derive(Clone)]
enum Test {
    Equals(Option<NumberBuf>),
    Matches(Arc<Pattern>),
    /// The orderings that pass.
    Compares(RangeInclusive<Ordering>, Bound),
}

#[derive(Clone)]
enum Bound {
    Number(NumberBuf),
    Date(Moment),
}

#[derive(Clone)]
struct Findings {
    has_held: bool,
    /// A value has passed, whether or not the test is negated.
    has_matched: bool,
    /// What the field held until then, to explain an empty result.
    seen: Tally,
    any: Examples,
    other_case: Examples,
    other_spelling: Examples,
    other_type: Examples,
    numbers_in_quotes: Examples,
    /// Times on the day that a bound names, where it matters that the day stands for its midnight.
    during_day: Examples,
    missing: u64,
}

/// How many values of some sort there were, and the first.
#[derive(Clone, Default)]
struct Examples(Option<(u64, String)>);

impl Examples {
    fn add(&mut self, value: &[u8]) {
        self.0.get_or_insert_with(|| (0, quoted(value))).0 += 1;
    }

    fn merge(&mut self, later: Self) {
        if let Some((count, first)) = later.0 {
            self.0.get_or_insert((0, first)).0 += count;
        }
    }
}

impl<'a> Condition<'a> {
    /// The ways to read one `--where`, of which the first whose field exists holds. There are two
    /// where an operator comes before the `=`, since a field may be named `age>65`.
    pub fn readings(typed: &'a str) -> Result<Vec<Self>> {
        let equals = find_unquoted(typed, b"=");
        let as_equality = equals.map(|at| Self::equality(&typed[..at], &typed[at + 1..]));
        let as_equality = as_equality.filter(|condition| !condition.field.is_empty());
        let operator = find_unquoted(typed, b"<>~=").filter(|&at| at > 0 && Some(at) != equals);
        let readings = match (as_equality, operator.map(|at| Self::with_operator(typed, at))) {
            (Some(equality), Some(Err(_))) if !equality.field.ends_with(['<', '>', '~']) => {
                vec![equality]
            }
            (equality, other) => equality.into_iter().chain(other.transpose()?).collect(),
        };
        if readings.is_empty() {
            return Err(Error::Invalid(format!(
                "--where takes a field, one of = != > >= < <= ~ !~, and a value, not `{}`; \
                 quote it for the shell, as in --where 'ms>500'",
                brief(typed.as_bytes(), 80)
            )));
        }
        Ok(readings)
    }

    fn equality(before: &'a str, after: &'a str) -> Self {
        let mut condition = Self::new(before, after.strip_prefix('=').unwrap_or(after));
        if !condition.is_text {
            condition.test =
                Test::Equals(Number::of(condition.value.as_bytes()).map(NumberBuf::new));
        }
        condition
    }

    fn with_operator(typed: &'a str, at: usize) -> Result<Self> {
        use Ordering::{Equal, Greater, Less};
        let after = &typed[at + 1..];
        let mut condition = Self::new(&typed[..at], after.strip_prefix('=').unwrap_or(after));
        let value = condition.value.as_bytes();
        let passing = match (typed.as_bytes()[at], after.starts_with('=')) {
            (b'<', false) => Less..=Less,
            (b'<', true) => Less..=Equal,
            (b'>', false) => Greater..=Greater,
            (b'>', true) => Equal..=Greater,
            _ => {
                let pattern = Pattern::of_flag(value).map_err(|e| Error::Invalid(e.message))?;
                return Ok(Self { test: Test::Matches(Arc::new(pattern)), ..condition });
            }
        };
        let number = Number::of(value).map(|number| Bound::Number(NumberBuf::new(number)));
        let bound = number.or_else(|| moment(value).map(Bound::Date)).ok_or_else(|| {
            Error::Invalid(format!(
                "--where compares with a number such as 1.5 or a date such as 2024-01-31T09:00Z, \
                 and `{}` is neither; = and ~ take text",
                brief(value, 80)
            ))
        })?;
        condition.test = Test::Compares(passing, bound);
        Ok(condition)
    }

    fn new(before: &'a str, value: &'a str) -> Self {
        let text = unquoted(value.trim());
        Self {
            field: before.strip_suffix('!').unwrap_or(before).trim(),
            value: text.unwrap_or(value.trim()),
            test: Test::Equals(None),
            negated: before.ends_with('!'),
            is_text: text.is_some(),
            findings: Findings::new(false),
        }
    }

    /// Whether a record passes whose field has these values. It takes one that passes the test,
    /// or none where the test is negated.
    #[inline]
    pub fn holds<T: AsRef<[u8]>>(&mut self, values: impl Iterator<Item = (T, ValueType)>) -> bool {
        let (mut passes, mut is_missing) = (false, true);
        for (value, value_type) in values {
            let mut value = value.as_ref();
            if value_type == ValueType::Cell && !self.is_text {
                value = value.trim_ascii();
            }
            if !self.findings.has_held {
                self.findings.seen.add_while_exact(value);
                self.findings.any.add(value);
            }
            passes |= self.passes(value, value_type);
            is_missing = false;
        }
        self.findings.has_matched |= passes;
        self.findings.missing += u64::from(is_missing);
        self.findings.has_held |= passes != self.negated;
        passes != self.negated
    }

    #[inline]
    fn passes(&mut self, found: &[u8], value_type: ValueType) -> bool {
        let (wanted, findings) = (self.value.as_bytes(), &mut self.findings);
        match &self.test {
            Test::Equals(_) if found == wanted => {
                !self.is_text || value_type != ValueType::NotString
            }
            // Integers compare as text, so that `007` is not `7`.
            Test::Equals(Some(number)) => {
                let is_equal = value_type != ValueType::String
                    && !(is_integer(wanted) && is_integer(found))
                    && Number::of(found).is_some_and(|found| found.compare(number.get()).is_eq());
                if is_equal {
                    findings.other_spelling.add(found);
                }
                is_equal
            }
            // macOS may store an accent as a mark of its own.
            Test::Equals(None)
                if !wanted.is_ascii() && self.value.nfd().eq(found.chars().nfd()) =>
            {
                true
            }
            Test::Equals(None) => {
                if is_same_but_for_case(self.value, found) {
                    findings.other_case.add(found);
                }
                false
            }
            Test::Matches(pattern) => pattern.is_match(found),
            Test::Compares(passing, bound) => {
                let found = found.trim_ascii();
                let order = match bound {
                    Bound::Number(bound) => Number::of(found).map(|n| n.compare(bound.get())),
                    Bound::Date(bound) => moment(found).map(|moment| {
                        let splits_day = passing.contains(&Ordering::Equal)
                            != passing.contains(&Ordering::Greater);
                        if splits_day && moment.is_during(*bound) {
                            findings.during_day.add(found);
                        }
                        moment.compare(*bound)
                    }),
                };
                if order.is_none() {
                    findings.other_type.add(found);
                } else if value_type == ValueType::String && matches!(bound, Bound::Number(_)) {
                    findings.numbers_in_quotes.add(found);
                }
                order.is_some_and(|order| passing.contains(&order))
            }
        }
    }

    /// The same test for a later part of the input, whose findings [`Self::merge`] takes back.
    pub fn fork(&self) -> Self {
        Self { test: self.test.clone(), findings: Findings::new(self.findings.has_held), ..*self }
    }

    pub fn merge(&mut self, later: Self) {
        let (known, later) = (&mut self.findings, later.findings);
        known.has_held |= later.has_held;
        known.has_matched |= later.has_matched;
        known.seen.merge(later.seen);
        known.any.merge(later.any);
        known.other_case.merge(later.other_case);
        known.other_spelling.merge(later.other_spelling);
        known.other_type.merge(later.other_type);
        known.numbers_in_quotes.merge(later.numbers_in_quotes);
        known.during_day.merge(later.during_day);
        known.missing += later.missing;
    }

    pub fn report(&self, sink: &mut dyn Sink) {
        if let Test::Matches(pattern) = &self.test
            && let Some(failure) = pattern.failure()
        {
            sink.damage(failure.message);
        }
        if matches!(self.test, Test::Matches(_)) && !self.findings.has_matched {
            as_operators(self.value.as_bytes()).into_iter().for_each(|note| sink.note(note));
        }
        let (field, value) = (brief(self.field.as_bytes(), 80), brief(self.value.as_bytes(), 80));
        let is_compound = [",", "|", "&", " and ", " or ", " AND ", " OR "]
            .iter()
            .any(|sign| self.value.contains(sign));
        if is_compound && matches!(self.test, Test::Equals(_)) && !self.findings.has_matched {
            sink.note(format!("no {field} is `{value}`; repeat --where for several tests, or use ~ for alternatives"));
        }
        let mut note = |examples: &Examples, remark: &dyn Fn() -> String| {
            if let Some((count, first)) = &examples.0 {
                let values = counted(*count, "value");
                sink.note(format!("{field} has {values} such as {first}, {}", remark()));
            }
        };
        note(&self.findings.other_case, &|| {
            let verb = if self.negated { "leaves out" } else { "includes" };
            let filter = self.as_regex("(?i)");
            format!("unlike {value} only in letter case; {filter} {verb} every case")
        });
        note(&self.findings.other_spelling, &|| {
            format!("taken as equal to {value}; {} goes by the spelling", self.as_regex(""))
        });
        let Test::Compares(passing, bound) = &self.test else { return };
        if let Bound::Date(day) = bound {
            let takes_earlier = passing.contains(&Ordering::Less);
            let (verb, sign) = if takes_earlier { ("left out", "<") } else { ("included", ">=") };
            note(&self.findings.during_day, &|| {
                format!(
                    "{verb} since {value} means its midnight; {sign}{} goes by whole days",
                    day.next_day()
                )
            });
        }
        let wanted = if matches!(bound, Bound::Number(_)) { "a number" } else { "an ISO date" };
        note(&self.findings.other_type, &|| format!("not {wanted} and so left out"));
        note(&self.findings.numbers_in_quotes, &|| "a string that was compared as a number".into());
        if self.findings.missing > 0 {
            sink.note(lacking(self.findings.missing, self.field));
        }
    }

    /// The flag that tests for the same text by a regex. It has no `\\` or `\'`, which shells read
    /// in different ways.
    fn as_regex(&self, options: &str) -> String {
        let literal = |c: char| match c {
            '\\' | '\'' | '^' | '[' | ']' | '=' | '\0'..' ' => format!("\\x{:02x}", c as u32),
            '.' | '+' | '*' | '?' | '(' | ')' | '{' | '}' | '|' | '$' => format!("[{c}]"),
            _ => c.into(),
        };
        let text: String = self.value.chars().map(literal).collect();
        let (field, not) = (self.field.replace('\'', r"'\''"), if self.negated { "!" } else { "" });
        format!("--where '{field}{not}~{options}^{text}$'")
    }

    fn describe_seen(&self) -> Option<String> {
        let Findings { has_held: false, seen, any: Examples(Some((_, example))), .. } =
            &self.findings
        else {
            return None;
        };
        let field = brief(self.field.as_bytes(), 80);
        let Ok(distinct) = seen.distinct() else {
            return Some(format!("; {field} has values such as {example}"));
        };
        let values: Vec<_> = seen.common(distinct).into_iter().map(|(text, _)| text).collect();
        Some(format!("; {field} is one of {}", values.join(", ")))
    }
}

impl Findings {
    fn new(has_held: bool) -> Self {
        let [any, other_case, other_spelling, other_type, numbers_in_quotes, during_day] =
            Default::default();
        let (seen, missing) = (Tally::new(12), 0);
        Self {
            has_held,
            has_matched: false,
            seen,
            any,
            other_case,
            other_spelling,
            other_type,
            numbers_in_quotes,
            during_day,
            missing,
        }
    }
}

#[inline]
fn is_same_but_for_case(wanted: &str, found: &[u8]) -> bool {
    if wanted.is_ascii() {
        return wanted.as_bytes().eq_ignore_ascii_case(found);
    }
    // Capitals join the two small sigmas, and `ß` with `SS`.
    wanted.chars().flat_map(char::to_uppercase).eq(found.chars().flat_map(char::to_uppercase))
}

/// The note for records that were left out because they lack a field.
pub fn lacking(count: u64, field: &str) -> String {
    format!("left out {} with no {}", counted(count, "record"), brief(field.as_bytes(), 80))
}

/// The note for a filter that let nothing through.
pub fn none_passed<'c>(
    read: u64,
    noun: &str,
    conditions: impl Iterator<Item = &'c Condition<'c>>,
) -> String {
    let seen: String = conditions.filter_map(Condition::describe_seen).take(3).collect();
    format!("no {noun} passes ({read} read){seen}")
}
