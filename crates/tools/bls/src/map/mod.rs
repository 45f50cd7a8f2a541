//! The map of a tree that does not fit.
//!
//! The walk gathers a `tree`, the `plan` puts what could be said about it in order of importance,
//! and `draw` spells as much of that as the page has room for.

mod census;
mod draw;
mod plan;
mod tree;

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use bounded_base::{Exit, counted};
use bounded_page::{Frame, Page, Rendered, Room, Style, largest};
pub(crate) use census::Census;
use draw::{Density, Drawing};
use plan::Plan;
pub(crate) use tree::{Node, Tree};

pub(crate) fn show(page: &mut Page, top: &Node, sizes: bool, mut frame: Frame) -> Exit {
    let style = page.style();
    frame.summary.push(format!("{}{}", frame.at_least(), summary(top, sizes)));
    let has_choice = top.subfolders + top.rows.len() + top.named.len() > 1;
    let heaviest = top.children.iter().min_by_key(|child| (!child.census.files, &child.path));
    if has_choice && let Some(heaviest) = heaviest {
        let without_checks = page.command().clone().without(&["require", "expect"]);
        frame.narrow.push(without_checks.on([OsStr::from_bytes(&heaviest.path)]));
    }
    let plans = [2, 1, 0].map(|levels| Plan::new(top, levels, style.json));
    page.overview(|room| {
        let (rows, named) = best_fit(&plans, room, style, sizes);
        let what = format!("a map that names {named} of {} entries", frame.total_text());
        (Frame { truncated: Some(what), ..frame.clone() }, rows)
    })
}

/// The rows of the first plan whose levels can all be named, and how many entries they name.
fn best_fit(
    plans: &[Plan<'_>; 3],
    room: Room,
    style: Style,
    sizes: bool,
) -> (Vec<Rendered>, usize) {
    let draw = |plan, density, steps| Drawing { plan, steps, density, style, sizes }.rows();
    let fits = |rows: Vec<Rendered>| {
        let mut left = room;
        rows.iter().all(|row| left.take(Room::of(row)))
    };
    let densities = [Density::Usual, Density::OneLine, Density::NoSlashes];
    let mut choices = plans.iter().flat_map(|plan| densities.map(|density| (plan, density)));
    let (plan, density) = choices
        .find(|&(plan, density)| fits(draw(plan, density, plan.naming_steps)))
        .unwrap_or((&plans[2], Density::OneLine));
    // Opening a folder can shorten a map, so bisecting alone might stop short of the names.
    let least = if fits(draw(plan, density, plan.naming_steps)) { plan.naming_steps } else { 0 };
    let more = largest(plan.steps - least, |more| fits(draw(plan, density, least + more)));
    let Some(steps) = more.map(|more| least + more) else { return (Vec::new(), 0) };
    let named = plan.entries.iter().filter(|entry| entry.named_at < steps).count();
    (draw(plan, density, steps), named)
}

fn summary(top: &Node, sizes: bool) -> String {
    let census = &top.census;
    let folders = counted(census.folders.max(1), "folder");
    let mut text = format!("{} in {folders}", counted(census.files, "file"));
    if sizes {
        text += &format!(", {} bytes", census.bytes);
    }
    let main = census.main_extensions(6, 100).into_iter();
    let main: Vec<_> = main.map(|(name, count)| format!("{count} {name}")).collect();
    if main.is_empty() { text } else { format!("{text}: {}", main.join(", ")) }
}
