//! The parts of a file that its operand points at: several ranges, a definition by its name
//! (`FILE::name`), and with `-W` the definitions that hold some lines.

use std::ops::RangeInclusive;

use bounded_base::view::{self, Row, Sink};
use bounded_base::{Error, Exit, Result, Sort, counted, escape};
use bounded_input::Lines;
use bounded_outline::{Found, Holder, Language, Outline, Wanted, read_source};
use bounded_page::{Page, Rendered, Room, Row as PageRow, Style};

use super::reading::{language_of, numbered, show_line};
use super::symbols::unknown;
use crate::kinds::InputKind;
use crate::location::Location;
use crate::sources::Sources;
use crate::span::Span;
use crate::target::Target;
use crate::views::input::Input;
use crate::views::request::Request;
use crate::views::rows::{Overview, Rows};
use crate::views::{paging, table};

/// How many lines on each side of the one in question show where its definition does not fit.
const CONTEXT: u64 = 20;

pub(in crate::views) fn applies(request: &Request<'_>, sources: &Sources<'_>, _: &Page) -> bool {
    request.view.whole || sources.targets.iter().any(|target| target.location.is_some())
}

pub(in crate::views) fn show(
    request: &Request<'_>,
    sources: Sources<'_>,
    page: &mut Page,
) -> Result<Exit> {
    let (view, targets) = (request.view, sources.targets);
    let is_bare = |target: &&Target| target.span == Span::Whole && target.location.is_none();
    if view.whole
        && request.pattern.is_none()
        && let Some(bare) = targets.iter().find(is_bare)
    {
        return Err(Error::about(bare.name(), "-W needs a line, as in FILE:120, or --match REGEX"));
    }
    paging::show(request, sources, page, |sources, rows| {
        for (index, target) in targets.iter().enumerate() {
            rows.begin(
                target,
                (targets.len() > 1 || request.reading.verbose) && !request.reading.raw,
            );
            paging::read(request, sources, index, rows, |input, rows| match &target.location {
                Some(Location::Symbol(name)) => show_named(request, name, input, rows),
                _ if !view.whole => show_ranges(request, input, rows),
                _ if input.kind == InputKind::Diff => table::run(request, input, rows),
                _ => show_holders(request, input, targets.len() == 1, rows),
            })?;
            if rows.end().is_break() {
                break;
            }
            rows.symbol = None;
        }
        Ok(())
    })
}

/// The target's ranges in the order of the file, with those that touch joined.
fn ranges_of(target: &Target) -> Vec<(u64, u64)> {
    let mut ranges = match &target.location {
        Some(Location::Ranges(list)) => list.clone(),
        _ => target.span.lines().into_iter().collect(),
    };
    ranges.order_by(Ord::cmp);
    ranges.dedup_by(|next, kept| {
        let touches = next.0 <= kept.1.saturating_add(1);
        if touches {
            kept.1 = kept.1.max(next.1);
        }
        touches
    });
    ranges
}

/// Each range under a header of its own, in one pass, so that a pipe will do.
fn show_ranges(
    request: &Request<'_>,
    input: &mut Input<'_>,
    rows: &mut Rows<'_>,
) -> view::Result<()> {
    let target = input.target;
    let mut lines = Lines::new(input);
    let mut seen = 0;
    for (first, last) in ranges_of(target) {
        if target.location.is_some() {
            if rows.end().is_break() {
                break;
            }
            let mut operand = target.path.clone().into_os_string();
            operand.push(Location::Ranges(vec![(first, last)]).suffix());
            rows.begin(&Target { operand, ..target.clone() }, !request.reading.raw);
        }
        while seen < last {
            let Some(line) = lines.next_line()? else {
                if last < u64::MAX || seen < first {
                    rows.note(format!("the text ends after {}", counted(seen, "line")));
                }
                return Ok(());
            };
            seen = line.number;
            if seen < first || !request.passes(line.text) {
                continue;
            }
            if line.clipped {
                rows.damage(format!(
                    "line {seen} is too long to show with other ranges; ask for it alone"
                ));
            }
            let label = match (request.pattern.is_some(), request.reading.number) {
                (true, _) => format!("{seen}:"),
                (_, true) => format!("{seen:>6}\t"),
                _ => String::new(),
            };
            if rows
                .row(Row { label: &label, text: line.text, line: Some(seen), ..Row::default() })
                .is_err()
            {
                break;
            }
        }
    }
    Ok(())
}

fn show_named(
    request: &Request<'_>,
    name: &str,
    input: &mut Input<'_>,
    rows: &mut Rows<'_>,
) -> view::Result<()> {
    let (language, text) = (language_of(input)?, read_source(input)?);
    let outline = Outline::new(language, &text)?;
    outline.caveat().into_iter().for_each(|caveat| rows.note(caveat.into()));
    let wanted = Wanted::new(name);
    let mut found = outline.find(&wanted, b"");
    // A test's id names the class that runs it, which may have inherited it.
    if found.is_empty() && name.contains("::") {
        found = outline.find(&Wanted::new(wanted.name), b"");
        if let Some(other) = found.first() {
            rows.note(format!("there is no {name}; this is {}", other.symbol));
        }
    }
    // An id is a whole name, so `test_a` is not the method `T.test_a` where there are both.
    let is_exact = |each: &Found| each.symbol == name.replace("::", ".");
    if found.iter().any(is_exact) {
        found.retain(is_exact);
    }
    if found.is_empty() {
        return Err(view::Error::Invalid(unknown(&wanted, &outline.nearest(&wanted, 5), true)));
    }
    let lines = found.iter().flat_map(|each| numbered(&text[each.bytes.clone()], each.first_line));
    lines
        .filter(|(_, text)| request.passes(text))
        .try_for_each(|(line, text)| show_line(rows, line, text))
}

/// Lines to show, with the definition that they are, if any.
struct Excerpt {
    lines: RangeInclusive<u64>,
    holder: Option<Holder>,
}

fn show_holders(
    request: &Request<'_>,
    input: &mut Input<'_>,
    is_lone: bool,
    rows: &mut Rows<'_>,
) -> view::Result<()> {
    let language =
        if let InputKind::Code(language) = input.kind { language } else { Language::OTHER };
    let (target, text) = (input.target, read_source(input)?);
    let outline = Outline::new(language, &text)?;
    outline.caveat().into_iter().for_each(|caveat| rows.note(caveat.into()));
    let all_lines = || numbered(&text, 1).take(outline.line_count() as usize);
    let mut excerpts: Vec<Excerpt> = Vec::new();
    if let Span::Around(line) = target.span {
        if line > outline.line_count() {
            let length = counted(outline.line_count(), "line");
            return Err(view::Error::Invalid(format!("has no line {line}, only {length}")));
        }
        let holder = outline.holder(line);
        let (first, last) = match &holder {
            Some(holder) => (holder.first_line, holder.last_line),
            None => {
                rows.note(format!(
                    "no definition holds line {line}, so the lines around it are shown"
                ));
                target.span.lines().unwrap_or((line, line))
            }
        };
        // The lines alone do not tell which class or function they are in.
        if let Some(holder) =
            holder.as_ref().filter(|holder| holder.symbol.contains(['.', ':', '>']))
        {
            rows.note(format!("line {line} is in {}", escape::name(holder.symbol.as_bytes())));
        }
        if is_lone && let Some(holder) = &holder {
            rows.overview = Some(overview(rows.pager.page().style(), all_lines(), holder, line));
        }
        excerpts.push(Excerpt { lines: first..=last, holder });
    } else {
        let ranges = ranges_of(target);
        let is_asked =
            |line: u64| ranges.iter().any(|&(first, last)| (first..=last).contains(&line));
        for (line, text) in
            all_lines().filter(|&(line, text)| is_asked(line) && request.passes(text))
        {
            // The blank line between two methods does not ask for their whole class.
            let holder = if text.trim_ascii().is_empty() { None } else { outline.holder(line) };
            let lines =
                holder.as_ref().map_or(line..=line, |holder| holder.first_line..=holder.last_line);
            match excerpts.last_mut() {
                Some(last)
                    if last.lines.start() <= lines.start() && lines.end() <= last.lines.end() => {}
                Some(last @ Excerpt { holder: None, .. })
                    if holder.is_none() && last.lines.end() + 1 == line =>
                {
                    last.lines = *last.lines.start()..=line;
                }
                _ => {
                    excerpts.truncate(
                        excerpts.partition_point(|inner| inner.lines.start() < lines.start()),
                    );
                    excerpts.push(Excerpt { lines, holder });
                }
            }
        }
    }
    let mut lines = all_lines().peekable();
    for excerpt in excerpts {
        rows.symbol = excerpt.holder.map(|holder| holder.symbol);
        while let Some((line, text)) = lines.next_if(|(line, _)| line <= excerpt.lines.end()) {
            if excerpt.lines.contains(&line) {
                show_line(rows, line, text)?;
            }
        }
    }
    Ok(())
}

/// For a definition that does not fit: its header, and the lines around the one in question.
fn overview<'a>(
    style: Style,
    lines: impl Iterator<Item = (u64, &'a [u8])>,
    holder: &Holder,
    asked: u64,
) -> Overview {
    let Holder { symbol, header_line, first_line, last_line, .. } = holder.clone();
    let is_near =
        |line: u64| (first_line..=last_line).contains(&line) && line.abs_diff(asked) <= CONTEXT;
    let mut rendered: Vec<(u64, Rendered)> = lines
        .filter(|&(line, _)| line == header_line || is_near(line))
        .map(|(line, text)| {
            let fields = &[("line", line.into()), ("symbol", symbol.as_bytes().into())];
            // A line of minified code fits no page, and need not be copied whole to show that.
            let text = Some(&text[..text.len().min(1 << 20)]);
            (
                line,
                style.render(&PageRow {
                    label: format!("{line}:").as_bytes(),
                    text,
                    fields,
                    ..PageRow::default()
                }),
            )
        })
        .collect();
    rendered.order_by_key(|&(line, _)| (line != asked, line != header_line, line.abs_diff(asked)));
    Box::new(move |room, frame| {
        let gap = |first: u64, last: u64| style.omitted(&format!("lines {first}-{last}"));
        let mut room = room.less(Room::of(&gap(last_line, last_line)));
        let mut shown: Vec<_> =
            rendered.iter().take_while(|(_, row)| room.take(Room::of(row))).collect();
        shown.order_by_key(|(line, _)| *line);
        frame.truncated = Some(format!(
            "showing {} of the {} of {symbol}, {first_line}-{last_line}",
            shown.len(),
            frame.total_of("line")
        ));
        let mut rows = Vec::new();
        for (index, (line, row)) in shown.iter().enumerate() {
            if index > 0 && shown[index - 1].0 + 1 < *line {
                rows.push(gap(shown[index - 1].0 + 1, line - 1));
            }
            rows.push(row.clone());
        }
        rows
    })
}
