//! The bounds that `--since` and `--until` give.

use std::cell::LazyCell;

use jiff::Zoned;

use super::bound::{Bound, Now};
use super::day::Order;

/// From one time up to, but not including, another. What a bound leaves out, such as its date, is
/// taken from the log that it is applied to.
#[derive(Clone, Debug)]
pub struct Window {
    pub(super) since: Option<Bound>,
    pub(super) until: Option<Bound>,
    /// How to read a date such as `03/04/05`, in the bounds and in the log, if a bound says so.
    pub(super) order: Option<Order>,
}

impl Window {
    /// Reads the bounds. An error is one line with the cause and the fix.
    pub fn parse(since: Option<&str>, until: Option<&str>) -> Result<Self, String> {
        // Finding the local zone reads files, and both bounds must see the same instant.
        let now = LazyCell::new(Zoned::now);
        Self::parse_at(since, until, &|| now.clone())
    }

    fn parse_at(since: Option<&str>, until: Option<&str>, now: Now<'_>) -> Result<Self, String> {
        let (since, until) = (since.map(split_order), until.map(split_order));
        let order = since.iter().chain(&until).find_map(|(_, order)| *order);
        let read = |flag: &str, typed: Option<(&str, Option<Order>)>| {
            let Some((text, own_order)) = typed else { return Ok(None) };
            let mut bound = Bound::parse(text, own_order.or(order), now).map_err(|fault| {
                format!(
                    "{flag} '{}' {fault}",
                    text.chars().take(60).collect::<String>().escape_debug()
                )
            })?;
            if let Some(order) = own_order {
                bound.fixed = format!("{} {}", bound.fixed, order.word());
            }
            Ok::<_, String>(Some(bound))
        };
        Ok(Self { since: read("--since", since)?, until: read("--until", until)?, order })
    }

    /// The bounds, spelled so that they mean the same later: `15m` becomes a date and a time.
    pub fn fixed(&self) -> (Option<String>, Option<String>) {
        let spell = |bound: &Option<Bound>| bound.as_ref().map(|bound| bound.fixed.clone());
        (spell(&self.since), spell(&self.until))
    }

    pub(super) fn bounds(&self) -> impl Iterator<Item = &Bound> {
        self.since.iter().chain(&self.until)
    }
}

/// Takes a last word `dmy`, `mdy` or `ymd` off a bound.
fn split_order(text: &str) -> (&str, Option<Order>) {
    let text = text.trim();
    let split = text.rsplit_once(' ').and_then(|(rest, last)| {
        let order = Order::ALL.into_iter().find(|order| order.word().eq_ignore_ascii_case(last))?;
        Some((rest.trim_end(), Some(order)))
    });
    split.unwrap_or((text, None))
}

#[cfg(test)]
mod tests {
    use jiff::tz::{TimeZone, offset};

    use super::super::timeline::Detail;
    use super::*;

    /// On Thursday, 2015-07-30, at 10:20:30 and two hours east of Greenwich.
    fn parse(since: &str) -> Result<Window, String> {
        let now = jiff::civil::date(2015, 7, 30).at(10, 20, 30, 5);
        Window::parse_at(Some(since), None, &|| now.to_zoned(TimeZone::fixed(offset(2))).unwrap())
    }

    /// A missing year shows as 1999, and a missing date as 1970-01-01.
    fn meaning(since: &str) -> String {
        let window = parse(since).unwrap_or_else(|error| panic!("{error}"));
        window.since.unwrap().moment(1999, 0).spell(Detail::Full)
    }

    #[test]
    fn bounds_are_read_as_people_type_them() {
        let spellings: [(&str, &[&str]); 9] = [
            (
                "2015-07-29 19:00:00",
                &[
                    "2015-07-29 19:00",
                    " 2015-07-29T19 ",
                    "2015/7/29 7pm",
                    "29 July 2015 at 7 p.m.",
                    "7:00 PM, July 29th, 2015",
                    "Wed Jul 29 19:00:00 2015",
                    "Jul 29 7pm 2015",
                    "07/29/2015 19:00",
                    "29.07.2015 19.00",
                    "20150729T190000",
                    "150729 190000",
                    "15/07/29 19:00 ymd",
                ],
            ),
            ("2015-07-29 00:00:00", &["29 July 2015", "2015/07/29", "29-Jul-15", "20150729"]),
            ("2015-07-01 00:00:00", &["2015-07", "July 2015", "01/07/2015 dmy", "7/1/2015 MDY"]),
            ("1999-07-29 19:00:00", &["Jul 29 19:00", "29th of july 19h", "07-29 19:00"]),
            ("1970-01-01 19:30:00", &["19:30", "19:30:00", "7:30pm", "7.30 pm"]),
            ("2015-07-29 19:00:00Z", &["1438196400", "@1438196400000", "2015-07-29 7pm UTC"]),
            (
                "2015-07-29 19:00:00-07:00",
                &["[29/Jul/2015:19:00:00 -0700]", "2015-07-29 19:00 PDT"],
            ),
            ("2015-07-30 09:20:30+02:00", &["60m", "1h ago", "-1 hour", "last hour", "now-1h"]),
            ("2015-07-29 12:00:00+02:00", &["yesterday noon", "12:00 Yesterday", "wednesday 12pm"]),
        ];
        for (expected, typed) in spellings {
            for text in typed {
                assert_eq!(meaning(text), expected, "{text}");
                let fixed = parse(text).unwrap().fixed().0.unwrap();
                assert_eq!(meaning(&fixed), expected, "{text}, fixed as {fixed}");
            }
        }
    }

    #[test]
    fn only_bounds_that_depend_on_the_present_are_respelled() {
        let fixed = |text| parse(text).unwrap().fixed().0.unwrap();
        assert_eq!(fixed("15m"), "2015-07-30T10:05:30+02:00");
        assert_eq!(fixed("yesterday dmy"), "2015-07-29T00:00:00+02:00 dmy");
        assert_eq!(fixed("Jul 29 7pm"), "Jul 29 7pm");
    }

    #[test]
    fn what_has_no_single_meaning_is_refused() {
        assert!(parse("03/04/2024").unwrap_err().ends_with("write 2024-03-04 or 2024-04-03"));
        for text in ["", "15", "soon", "2015-02-30", "25:00", "13/13/2015", "19:00 20:00", "9999y"]
        {
            assert!(parse(text).unwrap_err().starts_with("--since '"), "{text}");
        }
    }
}
