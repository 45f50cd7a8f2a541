//! `--summary FOLDER`: a row for each source file, with its main definitions.

use std::collections::BTreeMap;
use std::os::unix::ffi::OsStrExt;

use bounded_base::view::{Row, Sink};
use bounded_base::{Exit, Result, Sort, counted, escape};
use bounded_outline::Outline;
use bounded_page::Page;

use super::map::{self, Entry};
use super::tree::{self, SourceFile, Tree};
use crate::sources::Sources;
use crate::target::Target;
use crate::views::request::Request;
use crate::views::rows::Rows;
use crate::views::{paging, table};

/// A file's outline has the rest.
const MOST_NAMES: usize = 40;

/// How many files are outlined at a time, so that few more are than a page shows.
const BATCH: usize = 64;

pub(in crate::views) fn applies(request: &Request<'_>, sources: &Sources<'_>, _: &Page) -> bool {
    request.view.summary && sources.targets.iter().any(Target::is_folder)
}

pub(in crate::views) fn show(
    request: &Request<'_>,
    sources: Sources<'_>,
    page: &mut Page,
) -> Result<Exit> {
    let targets = sources.targets;
    request.refuse_ranges(targets)?;
    paging::show(request, sources, page, |sources, rows| {
        let folders: Vec<_> = targets
            .iter()
            .filter(|target| target.is_folder())
            .map(|target| &*target.path)
            .collect();
        let tree = tree::walk(request, &folders, &[], sources.decoding, rows);
        rows.summary(describe(&tree));
        let has_overview = folders.len() == targets.len() && request.pattern.is_none();
        let entries = show_files(request, &tree, sources, rows);
        if has_overview {
            rows.overview = Some(map::overview(rows.pager.page().style(), entries));
        }
        for (index, target) in targets.iter().enumerate().filter(|(_, target)| !target.is_folder())
        {
            if rows.end().is_break() {
                break;
            }
            rows.begin(target, true);
            paging::read(request, sources, index, rows, |input, rows| {
                table::run(request, input, rows)
            })?;
        }
        Ok(())
    })
}

fn describe(tree: &Tree) -> String {
    let mut counts = BTreeMap::new();
    tree.files.iter().for_each(|file| *counts.entry(file.language.name()).or_insert(0u64) += 1);
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.order_by_key(|&(_, count)| std::cmp::Reverse(count));
    let languages: Vec<_> = counts.iter().map(|(name, count)| format!("{count} {name}")).collect();
    let mut text = counted(tree.files.len() as u64, "source file");
    if !languages.is_empty() {
        text += &format!(" ({})", languages.join(", "));
    }
    if tree.others > 0 {
        text += &format!("; bls also lists the {} of other kinds", counted(tree.others, "file"));
    }
    text
}

/// Gives the rows, and returns every file for the overview, with its names if those could show.
fn show_files(
    request: &Request<'_>,
    tree: &Tree,
    sources: &Sources<'_>,
    rows: &mut Rows<'_>,
) -> Vec<Entry> {
    let entry = |file: &SourceFile| Entry {
        path: file.path.as_os_str().as_bytes().to_vec(),
        names: Vec::new(),
        more: 0,
    };
    let mut entries: Vec<Entry> = tree.files.iter().map(entry).collect();
    let page = rows.pager.page();
    let may_all_show = !page.wants_rows() && entries.len() <= page.lookahead().rows;
    for (files, entries) in tree.files.chunks(BATCH).zip(entries.chunks_mut(BATCH)) {
        if rows.only_counts() && request.pattern.is_none() && !may_all_show {
            rows.pager.count(files.len() as u64);
            continue;
        }
        let names = |_: &SourceFile, outline: &Outline| {
            let mut names = outline.main_names();
            let more = names.drain(names.len().min(MOST_NAMES)..).count();
            names.shrink_to_fit();
            (names, more)
        };
        tree::outline_each(
            &files.iter().collect::<Vec<_>>(),
            sources.decoding,
            rows,
            names,
            |index, found| {
                (entries[index].names, entries[index].more) = found;
            },
        );
        for entry in entries {
            let (path, text) = (escape::name(&entry.path), map::join(&entry.names, entry.more));
            let label = &format!("{path}{}", if text.is_empty() { "" } else { ": " });
            if request.passes(format!("{label}{text}").as_bytes())
                && rows
                    .row(Row { label, text: text.as_bytes(), path: Some(&path), ..Row::default() })
                    .is_err()
            {
                return Vec::new();
            }
            if !may_all_show {
                entry.names = Vec::new();
            }
        }
        if rows.frame.uncounted {
            break;
        }
    }
    entries
}
