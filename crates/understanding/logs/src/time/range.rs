//! Fits a window to one log: each supplies the year or date that the other leaves out.

use super::bound::{Bound, spell_day};
use super::day::{Day, Order, Written};
use super::stamp::{Form, Stamp};
use super::survey::Survey;
use super::timeline::{Detail, Moment, Timeline};
use super::units::DAY;
use super::window::Window;

/// A window whose bounds are moments on the timeline of a log.
#[derive(Clone, Copy, Default)]
pub(super) struct Range {
    since: Option<Moment>,
    until: Option<Moment>,
}

impl Range {
    #[inline]
    pub fn holds(&self, moment: Moment) -> bool {
        self.since.is_none_or(|since| !moment.is_before(since))
            && self.until.is_none_or(|until| moment.is_before(until))
    }

    pub fn spell(&self, detail: Detail) -> String {
        let since = self.since.map(|since| format!("from {}", since.spell(detail)));
        let until = self.until.map(|until| format!("up to {}", until.spell(detail)));
        since.into_iter().chain(until).collect::<Vec<_>>().join(" ")
    }
}

pub(super) struct Fit {
    pub timeline: Timeline,
    pub range: Range,
    pub detail: Detail,
    /// As the first entry writes it.
    pub first_day: Option<Day>,
    /// What had to be assumed, as clauses for a note.
    pub assumed: Vec<String>,
    /// What the dates of the timeline depend on, if the log leaves them open.
    pub doubt: Option<String>,
}

/// The timeline of a log that is read whole. Of several orders of day and month, any will do.
pub(super) fn fit_whole(survey: &Survey) -> Fit {
    let order = survey.orders[0];
    let day = survey.first.date.day(order);
    let year = day.map_or(0, |day| day.year.unwrap_or(stand_in_year(day)));
    let doubt = (survey.orders.len() > 1).then(|| format!("if its dates are {}", order.word()));
    Fit {
        timeline: Timeline::new(
            order,
            year,
            day.and_then(|day| day.number(year)).unwrap_or(0),
            detail(day),
        ),
        first_day: day,
        range: Range::default(),
        detail: detail(day),
        assumed: Vec::new(),
        doubt,
    }
}

/// Refuses a log whose day and month could be either way round.
pub(super) fn only_order(survey: &Survey) -> Result<(), String> {
    choose_order(&Window { since: None, until: None, order: None }, survey, &mut Vec::new())
        .map(drop)
}

/// An error is one line with the cause and the fix.
pub(super) fn fit(window: &Window, survey: &Survey) -> Result<Fit, String> {
    if let (Some(since), Some(until)) = (&window.since, &window.until)
        && since.day.or(until.day).is_none()
        && (1..DAY / 6).contains(&(since.time - until.time))
    {
        // As a window across midnight it would be nearly a day long, which is likelier a slip.
        return Err("--until is before --since; swap them, or give their dates".into());
    }
    let mut assumed = Vec::new();
    let order = choose_order(window, survey, &mut assumed)?;
    let written = survey.first.date.day(order);
    let dated_bound = window.bounds().find_map(|bound| bound.day);
    let first_day = match (written, dated_bound) {
        (Some(day @ Day { year: Some(_), .. }), _) => day,
        (Some(day), _) => {
            // The other bound may be a far-off year that only stands for "all the rest".
            let with_year = (window.bounds().filter_map(|bound| bound.day))
                .filter(|bound| bound.year.is_some())
                .min_by_key(|bound| {
                    (bound.month - day.month)
                        .rem_euclid(12)
                        .min((day.month - bound.month).rem_euclid(12))
                });
            let year = with_year.and_then(|bound| Some(bound.year? - years_later(bound, day)));
            let year = year.map(|year| year - i16::from(is_still_to_come(day, year)));
            assumed.extend(
                year.map(|year| format!("the log has no year, and is taken to start in {year}")),
            );
            // The night after February 28 ends in March, unless the log shows otherwise.
            let start = window.since.as_ref().and_then(|since| since.day).unwrap_or(day);
            let is_common_year = (start.month, start.day, survey.has_leap_day) == (2, 28, false)
                && window.until.as_ref().is_some_and(|until| until.day.is_none());
            Day { year: year.or(Some(stand_in_year(day) + i16::from(is_common_year))), ..day }
        }
        (None, Some(day)) => {
            assumed
                .push(format!("the log has no dates, and is taken to start on {}", spell_day(day)));
            Day { year: day.year.or(Some(stand_in_year(day))), ..day }
        }
        (None, None) => Day { year: Some(1970), month: 1, day: 1 },
    };
    let year = first_day.year.unwrap_or_default();
    let day_number = first_day.number(year).unwrap_or_default();
    let first = Moment {
        wall: i128::from(day_number) * DAY + survey.first.time,
        offset: survey.first.offset,
    };
    let range = place_bounds(window, first_day, first);
    let detail = detail(written);
    if let Range { since: Some(since), until: Some(until) } = range
        && !since.is_before(until)
    {
        let range = range.spell(detail);
        return Err(format!("the window {range} holds no time; --until must be after --since"));
    }
    assumed.extend(date_assumption(window, detail).map(str::to_owned));
    assumed.extend(zone_assumption(window, &survey.first).map(str::to_owned));
    if survey.first.form == Form::Date && window.bounds().any(|bound| bound.time > 0) {
        assumed.push("the log has dates and no times of day, so each entry is at midnight".into());
    }
    let known = if window.bounds().any(|bound| bound.year().is_some()) {
        Detail::Full
    } else {
        self::detail(written.or(dated_bound))
    };
    Ok(Fit {
        timeline: Timeline::new(order, year, day_number, known),
        first_day: written,
        range,
        detail,
        assumed,
        doubt: None,
    })
}

/// Whether `day` of `year` is later in the present year. A log cannot start then, and taking it to
/// would make `--since 15m` select all of last summer.
fn is_still_to_come(day: Day, year: i16) -> bool {
    // The log's zone may be a day ahead.
    let soon = jiff::tz::Offset::MAX.to_datetime(jiff::Timestamp::now());
    soon.year() == year
        && (i64::from(day.month), i64::from(day.day)) > (soon.month().into(), soon.day().into())
}

fn detail(first_day: Option<Day>) -> Detail {
    match first_day {
        Some(Day { year: Some(_), .. }) => Detail::Full,
        Some(_) => Detail::NoYear,
        None => Detail::NoDate,
    }
}

/// A year for a log that has none, such that the next February has a 29th.
fn stand_in_year(first_day: Day) -> i16 {
    if first_day.month <= 2 { 2000 } else { 1999 }
}

/// How many years after the log's first day a bound falls, going by their months alone: none,
/// unless that puts it long before the log, or the log starts just after its New Year.
fn years_later(bound: Day, first_day: Day) -> i16 {
    match bound.month - first_day.month {
        ..-6 => 1,
        11 => -1,
        _ => 0,
    }
}

fn choose_order(
    window: &Window,
    survey: &Survey,
    assumed: &mut Vec<String>,
) -> Result<Order, String> {
    let Some((line, date @ Written::Numbers(..))) = survey.open_date else {
        return Ok(survey.orders[0]);
    };
    if let Some(order) = window.order {
        let fault =
            || format!("the date on line {line} is not {}; leave that word out", order.word());
        return date.day(order).map(|_| order).ok_or_else(fault);
    }
    if let [order] = survey.orders[..] {
        return Ok(order);
    }
    let readings = survey.orders.iter().filter_map(|&order| Some((order, date.day(order)?)));
    // `17/06/09` is in 2017 or in 2009, and the year of a bound tells which the user knows it is.
    let year = window.bounds().find_map(Bound::year);
    let mut in_that_year = readings.clone().filter(|(_, day)| year.is_some() && day.year == year);
    if let (Some((order, day)), None) = (in_that_year.next(), in_that_year.next()) {
        assumed.push(format!("the date on line {line} is read as {}", spell_day(day)));
        return Ok(order);
    }
    let choices: Vec<String> =
        readings.map(|(order, day)| format!("{} for {}", order.word(), spell_day(day))).collect();
    Err(format!(
        "the log's day and month are ambiguous on line {line}; end a bound with the word {}, as in \
         --since '{} {}'",
        choices.join(" or "),
        if window.bounds().count() > 0 { "9:00" } else { "1970-01-01" },
        survey.orders[0].word()
    ))
}

/// Gives each bound the year or the date that it lacks.
fn place_bounds(window: &Window, first_day: Day, first: Moment) -> Range {
    let (since, until) = (window.since.as_ref(), window.until.as_ref());
    let year_near = |other: Day, day: Day| other.year.unwrap_or_default() + years_later(day, other);
    let since_day = since.and_then(|since| since.day).map(|day| {
        let dated_end = until.and_then(|until| until.day).filter(|end| end.year.is_some());
        let before_end =
            dated_end.and_then(|end| Some(end.year? - i16::from(day.month > end.month)));
        Day { year: day.year.or(before_end).or(Some(year_near(first_day, day))), ..day }
    });
    let until_year = |day: Day| match since_day {
        Some(Day { year: Some(year), month, .. }) => year + i16::from(day.month < month),
        _ => year_near(first_day, day),
    };
    let mut range = Range {
        since: since.and_then(|since| Some(since.moment(since_day?.year?, 0))),
        until: until.and_then(|until| Some(until.moment(until_year(until.day?), 0))),
    };
    if range.since.or(range.until).is_none() {
        match (since, until) {
            (_, Some(until)) => {
                let overnight = since.is_some_and(|since| since.time > until.time);
                range.until = Some(near_start(until, first, overnight));
            }
            (since, None) => range.since = since.map(|since| near_start(since, first, false)),
        }
    }
    if let (None, Some(until), Some(start)) = (range.until, until, range.since) {
        range.until = Some(next_after(until, start));
    }
    if let (None, Some(since), Some(end)) = (range.since, since, range.until) {
        range.since = Some(next_after(since, Moment { wall: end.wall - DAY - 1, ..end }));
    }
    range
}

/// The first time after `earlier` that the clock shows the time of `bound`.
fn next_after(bound: &Bound, earlier: Moment) -> Moment {
    let time = bound.moment(0, 0);
    let days = (earlier.on_clock_of(time) - time.wall).div_euclid(DAY) + 1;
    Moment { wall: time.wall + days * DAY, ..time }
}

/// The time of `bound` on the log's first day. It moves to the next day if it is long past when
/// the log starts, or past at all and the end of a window that crosses midnight.
fn near_start(bound: &Bound, first: Moment, overnight: bool) -> Moment {
    let time = bound.moment(0, 0);
    let start = first.on_clock_of(time);
    let wall = start.div_euclid(DAY) * DAY + time.wall;
    let patience = if overnight { 0 } else { DAY / 2 };
    Moment { wall: wall + if start - wall > patience { DAY } else { 0 }, ..time }
}

fn date_assumption(window: &Window, detail: Detail) -> Option<&'static str> {
    let undated = window.bounds().filter(|bound| bound.day.is_none()).count();
    match detail {
        Detail::NoDate => None,
        _ if undated == window.bounds().count() => {
            Some("the date is that of the log's start, unless you give one")
        }
        _ if undated > 0 => Some("the missing date follows from the other bound"),
        Detail::Full if window.bounds().any(|bound| bound.year().is_none()) => {
            Some("the year is taken from the log")
        }
        Detail::Full | Detail::NoYear => None,
    }
}

fn zone_assumption(window: &Window, first: &Stamp) -> Option<&'static str> {
    let differs = window.bounds().any(|bound| bound.offset.is_some() != first.offset.is_some());
    differs.then_some(match (first.form, first.offset) {
        (Form::Epoch, _) => "a bound with no zone is in UTC, as the log has epoch times",
        (_, Some(_)) => "a bound with no zone is in the zone of each entry",
        (_, None) => "the log has no zone, and is taken to be in that of the bound",
    })
}
