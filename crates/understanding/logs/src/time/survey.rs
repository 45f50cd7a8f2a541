//! Learns how a log writes its times, from a sample of its start.

use std::io::Read;

use bounded_input::Peek;

use super::day::{Day, Order, Written};
use super::fields::{Named, is_time_field};
use super::layout::{Layout, StampPosition, places};
use super::stamp::{Form, Stamp};

const FIRST_SAMPLE: usize = 32 << 10;

pub(super) struct Survey {
    pub layout: Layout,
    /// The timestamp of the first entry.
    pub first: Stamp,
    /// The orders of day, month and year that fit the sample and differ in meaning. Never empty.
    pub orders: Vec<Order>,
    /// The number of the first line whose date needs an order, and that date.
    pub open_date: Option<(usize, Written)>,
    pub has_leap_day: bool,
}

/// Reads ahead until the sample shows how times are written, or holds `limit` bytes.
pub(super) fn survey(input: &mut Peek<&mut dyn Read>, limit: usize) -> Option<Survey> {
    let mut size = FIRST_SAMPLE;
    let mut place = None;
    loop {
        let sample = input.peek(size);
        // The end of the sample may cut a timestamp in two.
        let whole_lines = if sample.len() == size { memchr::memrchr(b'\n', sample) } else { None };
        let text = &sample[..whole_lines.unwrap_or(sample.len())];
        place = place.or_else(|| elect(text));
        let found = place.clone().and_then(|place| examine(Layout::new(place), text));
        let settled = found.as_ref().is_some_and(|survey| survey.orders.len() == 1);
        if settled || sample.len() < size || size >= limit {
            return found;
        }
        size = (size * 4).min(limit);
    }
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| byte == b'\n')
}

/// The place that most likely holds the times of entries. Each line votes for all of its own.
fn elect(text: &[u8]) -> Option<StampPosition> {
    const MOST_CANDIDATES: usize = 64;
    let mut votes: Vec<(StampPosition, usize)> = Vec::new();
    let mut unindented = 0;
    for line in lines(text) {
        unindented += usize::from(line.first().is_some_and(|&byte| byte > b' '));
        for place in places(line).take(MOST_CANDIDATES / 2) {
            match votes.iter().position(|(known, _)| *known == place) {
                Some(index) => votes[index].1 += 1,
                None if votes.len() < MOST_CANDIDATES
                    || matches!(place, StampPosition::Start(_)) =>
                {
                    votes.push((place, 1));
                }
                None => {}
            }
        }
    }
    let are_records = text.trim_ascii_start().starts_with(b"{");
    let scored = votes.into_iter().filter_map(|(place, votes)| {
        let (weight, least_percent) = credit(&place, are_records)?;
        (votes * 100 >= unindented * least_percent).then_some((place, votes * weight))
    });
    // Of equals, the last is taken: reversing makes that the leftmost.
    scored.rev().max_by_key(|(_, score)| *score).map(|(place, _)| place)
}

/// What a vote for the place weighs, and what share of the lines must agree to rule out chance.
fn credit(place: &StampPosition, are_records: bool) -> Option<(usize, usize)> {
    // A field of records, such as `closed_at`, may be null in most of them.
    let share = if are_records { 0 } else { 50 };
    Some(match place {
        StampPosition::Start(Form::DateAndTime) => (80, 0),
        StampPosition::Field(form, name) if is_time_field(name) => match form {
            Form::DateAndTime | Form::Epoch => (24, 2),
            Form::Date => (21, 2),
            Form::Time => (20, 2),
        },
        StampPosition::Start(Form::Epoch | Form::Time) => (16, 2),
        StampPosition::Inside(Form::DateAndTime, _) => (12, 2),
        StampPosition::Start(Form::Date) => (8, 10),
        StampPosition::Field(form, name) => match (form, Named::of(name)) {
            (Form::DateAndTime | Form::Epoch, Named::Time) => {
                (if are_records { 22 } else { 10 }, share)
            }
            (Form::DateAndTime, _) | (Form::Date, Named::Time) => (9, share),
            (_, Named::NoTime) => return None,
            (Form::Date, _) => (8, share),
            (Form::Epoch | Form::Time, _) => (2, 50),
        },
        StampPosition::Nested(Form::DateAndTime | Form::Epoch, name)
            if Named::of(name) == Named::Time =>
        {
            (7, 2)
        }
        StampPosition::Nested(Form::DateAndTime | Form::Date, _) => (5, 50),
        StampPosition::Nested(..) => return None,
        StampPosition::Inside(..) => (4, 50),
    })
}

fn examine(layout: Layout, text: &[u8]) -> Option<Survey> {
    let (mut first, mut dated) = (None, None);
    let (mut open_date, mut has_leap_day) = (None, false);
    let mut open_dates = Vec::new();
    for (index, line) in lines(text).enumerate() {
        let Some(stamp) = layout.stamp(line, false) else { continue };
        if matches!(stamp.date, Written::Numbers(..)) {
            if Order::ALL.iter().all(|&order| stamp.date.day(order).is_none()) {
                continue;
            }
            open_date.get_or_insert((index + 1, stamp.date));
            if open_dates.last() != Some(&stamp.date) {
                open_dates.push(stamp.date);
            }
        }
        first.get_or_insert(stamp);
        has_leap_day |= matches!(stamp.date, Written::Plain(Day { month: 2, day: 29, .. }));
        if dated.is_none() && !matches!(stamp.date, Written::Numbers(..)) {
            dated = stamp.date.day(Order::Ymd).filter(|day| day.year.is_some());
        }
    }
    // In a log of two formats, one may write the year or the date that the other leaves out.
    if let (Some(Stamp { date, .. }), Some(other)) = (&mut first, dated) {
        match date {
            Written::Missing => *date = Written::Plain(other),
            Written::Plain(day @ Day { year: None, .. }) => {
                let months_later = day.month - other.month;
                day.year = other
                    .year
                    .map(|year| year - i16::from(months_later > 6) + i16::from(months_later < -6));
            }
            _ => {}
        }
    }
    Some(Survey {
        layout,
        first: first?,
        orders: fitting_orders(&open_dates),
        open_date,
        has_leap_day,
    })
}

fn fitting_orders(dates: &[Written]) -> Vec<Order> {
    let read = |order| dates.iter().map(move |date| date.day(order));
    let valid = |order| read(order).flatten().count();
    let most = Order::ALL.into_iter().map(valid).max().unwrap_or(0);
    let mut orders: Vec<Order> = Vec::new();
    for order in Order::ALL {
        if valid(order) == most && !orders.iter().any(|&known| read(known).eq(read(order))) {
            orders.push(order);
        }
    }
    orders
}
