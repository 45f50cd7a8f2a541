//! bls: ls -R with capped, recoverable output.
//!
//! One walk serves both answers: `lister` pushes rows while they fit, and gathers the tree that
//! the `map` is drawn from if they do not.

mod alias;
mod args;
mod census;
mod find;
mod item;
mod job;
mod lister;
mod map;
mod sorted;

use std::ffi::OsString;

pub use args::Bls;
use bounded_base::{Exit, Result};
use bounded_cli::{Common, Paging, Tool};
use bounded_page::{Command, Frame, Page, Pager, Progress};
use bounded_walk::{FileKind, Filter, Locator, Order, Reason, Root, Skipped, Walker};
pub use find::condition as find_condition;
use item::Speller;
use job::List;
use lister::{Lister, Place};
use map::Tree;
use serde::{Deserialize, Serialize};
use sorted::Sorter;

/// The first entry of a later page.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Bookmark {
    entry: Locator,
    sort_key: Option<[u64; 2]>,
}

/// The whole program.
#[inline(never)]
pub fn run(argv: Vec<std::ffi::OsString>) -> Exit {
    bounded_cli::run::<Bls>(argv)
}

impl Tool for Bls {
    const NAME: &'static str = "bls";
    const HABITS: &'static [(&'static str, &'static str)] = &[
        ("name iname path", "--glob GLOB"),
        ("maxdepth level", "--depth N"),
        ("mindepth min-depth", "-mindepth N"),
        ("r reverse", "-t or -S alone, which put the newest or largest on the first page"),
    ];
    const INVALID_NOTE: &'static str = "bytes that are not UTF-8 show as \\xNN";
    const RAW_NOTE: &'static str = "--flat --no-limit gives raw names";

    fn respell(words: &[OsString]) -> Result<Vec<OsString>> {
        find::respell(words, <Self as clap::CommandFactory>::command)
    }

    fn stand_in(command: &Command) -> Option<Vec<&'static str>> {
        alias::flags(command)
    }

    fn common(&self) -> &Common {
        &self.common
    }

    fn paging(&self) -> Option<&Paging> {
        Some(&self.paging)
    }

    fn run(self, page: &mut Page) -> Result<Exit> {
        let selection = &self.selection;
        page.data_mode(selection.flat);
        let walker = self.walker()?;
        for path in &self.require {
            walker.require(path)?;
        }
        let cursor = page.resume::<Option<Bookmark>>(selection)?;
        let gone = page.stale("its entry is gone or has changed");
        // The cursor that a map gives has no place: it starts the full listing.
        let place = cursor.as_ref().and_then(|cursor| cursor.place);
        let sorter = selection.sort().map(|by| {
            let from = place.and_then(|place| Some((place.sort_key?, place.entry)));
            Sorter::new(
                by,
                if page.is_unlimited() { usize::MAX } else { page.lookahead().rows + 1 },
                from,
            )
        });
        // A sorted page needs the whole walk again. Any other starts the walk at its first entry.
        let start = match (place, &sorter) {
            (Some(Bookmark { entry, .. }), None) => {
                Some((entry.root, walker.locate(entry).ok_or_else(|| gone.clone())?))
            }
            _ => None,
        };

        let maps = cursor.is_none()
            && !page.wants_rows()
            && !selection.flat
            && sorter.is_none()
            && !selection.roots_only();
        let job = List { walker: &walker, selection, takes_census: maps };
        let deadline = page.deadline(false);
        let tree = maps.then(|| Tree::new(walker.filter.selects()));
        let (command, hints) = (page.command().clone(), page.hints());
        let pager = Pager::new(page, place.and(cursor).map(|cursor| cursor.progress));
        let speller = Speller::new(selection, pager.style());
        let (skipped, frame) = (Skipped::default(), Frame::default());
        let mut lister = Lister {
            job: &job,
            pager,
            speller,
            sorter,
            tree,
            skipped,
            frame,
            met_folder: false,
            heading: None,
        };
        walker.run(&job, start, deadline, |event| lister.take(event));

        if let Some(sorter) = lister.sorter.take() {
            let count = sorter.count;
            let why = if lister.frame.uncounted { lister.pager.page().out_of_time() } else { gone };
            for kept in sorter.finish().ok_or(why)? {
                lister.push(&kept.item(), None, Some(kept.key));
            }
            lister.pager.count(count - lister.pager.seen());
            if lister.frame.uncounted {
                lister.pager.stop_at(Place::default());
            }
        }
        let Lister { mut pager, tree, skipped, mut frame, met_folder, .. } = lister;
        if place.is_none() && pager.seen() == 0 && !frame.uncounted {
            self.explain_no_rows(&walker, &skipped, met_folder, &mut frame);
        }
        frame.extra.push(("skipped", skipped.counts()));
        if place.is_none() {
            let flag = |reason| match reason {
                Reason::Ignored => Some("--no-ignore"),
                Reason::Link if !walker.follow => Some("-L"),
                _ => None,
            };
            frame.notes.extend(skipped.notes("walked", flag));
        }

        if let Some(tree) = tree
            && !pager.fits(&frame)
        {
            frame.total = pager.seen();
            frame.next = Some(hints.next(command, Progress::default(), None::<Bookmark>));
            // The process is about to end, which frees the tree faster than we could.
            let top = std::mem::ManuallyDrop::new(tree.finish());
            return Ok(map::show(pager.page(), &top, selection.long, frame));
        }
        let out_of_time = frame.uncounted;
        Ok(pager.finish(frame, |cut, frame| {
            frame.truncated =
                Some(format!("showing entries {} of {}", cut.rows, frame.total_text()));
            // What the walk did not reach may sort before these rows, so no page can follow them.
            if out_of_time && selection.sort().is_some() {
                return frame.next = Some(command.clone().with_value("--timeout", "10m").into());
            }
            let entry = walker.locator(cut.place.root, &cut.place.path);
            let bookmark = Some(Bookmark { entry, sort_key: cut.place.key });
            frame.next = Some(hints.next(command.clone(), cut.progress, bookmark));
        }))
    }
}

impl Bls {
    fn explain_no_rows(
        &self,
        walker: &Walker,
        skipped: &Skipped,
        met_folder: bool,
        frame: &mut Frame,
    ) {
        let selection = &self.selection;
        if !selection.find.is_empty() {
            frame.exit = Exit::NO_MATCH;
            frame.note("no path matches the tests");
        } else if !walker.filter.is_empty() {
            frame.exit = Exit::NO_MATCH;
            frame.note("no path matches the globs");
            frame.notes.extend(skipped.glob_advice());
        } else if met_folder && !skipped.met_file() && !selection.wants(FileKind::Folder) {
            let place = if selection.depth.is_some() { "at this depth" } else { "here" };
            frame.note(format!("there are only folders {place}; --type d lists them"));
        }
    }

    fn walker(&self) -> Result<Walker> {
        let selection = &self.selection;
        let mut roots: Vec<_> = self.paths.iter().map(|path| Root::named(path)).collect();
        if roots.is_empty() {
            roots.push(Root::implied());
        }
        // As in ls, files come before any folder's heading.
        roots.sort_by_key(|root| root.is_folder && !selection.whole_paths());
        Ok(Walker {
            roots,
            filter: Filter::default()
                .globs(&selection.glob)?
                .condition(find::condition(&selection.find)?),
            no_ignore: selection.no_ignore,
            follow: selection.dereference,
            order: if selection.whole_paths() { Order::Path } else { Order::FilesFirst },
            depth: if selection.roots_only() { Some(0) } else { selection.depth },
        })
    }
}
