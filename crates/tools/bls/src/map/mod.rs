//! The map of a tree that does not fit.
//!
//! The walk gathers a `tree`, the `plan` puts what could be said about it in order of importance,
//! and `draw` spells as much of that as the page has room for.

mod draw;
mod plan;
mod tree;

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use bounded_base::{Exit, counted};
use bounded_page::{Frame, Page, Rendered, Room, Style, largest};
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
    frame.truncated = Some(format!("a map in place of the list of {} entries", frame.total_text()));
    page.overview(|room| (frame.clone(), best_fit(&plans, room, style, sizes)))
}

/// The rows of the first plan whose levels can all be named.
fn best_fit(plans: &[Plan<'_>; 3], room: Room, style: Style, sizes: bool) -> Vec<Rendered> {
    let draw = |plan, density, steps| Drawing { plan, steps, density, style, sizes }.rows();
    let fits = |rows: &[Rendered]| {
        let mut left = room;
        rows.iter().all(|row| left.take(Room::of(row)))
    };
    if room == Room::default() {
        return Vec::new();
    }
    let densities = [Density::Usual, Density::OneLine, Density::NoSlashes];
    let mut choices = plans.iter().flat_map(|plan| densities.map(|density| (plan, density)));
    let chosen = choices.find(|&(plan, density)| fits(&draw(plan, density, plan.naming_steps)));
    let (plan, density, least) = match chosen {
        Some((plan, density)) => (plan, density, plan.naming_steps),
        None => (&plans[2], Density::OneLine, 0),
    };
    let whole = draw(plan, density, plan.steps);
    if fits(&whole) {
        return whole;
    }
    let more = largest(plan.steps - least, |more| fits(&draw(plan, density, least + more)));
    more.map_or(Vec::new(), |more| draw(plan, density, least + more))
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
