//! `--symbol`: whole definitions from files and folders, the likeliest of each name first.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bounded_base::view::{self, Sink};
use bounded_base::{Error, Exit, Result, Sort, counted, escape, nearest};
use bounded_input::Decoding;
use bounded_outline::{Found, Outline, Wanted, read_source};
use bounded_page::Page;

use super::reading::{language_of, numbered, read_file, show_line};
use super::tree::{self, SourceFile, Tree, bit};
use crate::sources::Sources;
use crate::target::Target;
use crate::views::input::Input;
use crate::views::paging;
use crate::views::request::Request;
use crate::views::rows::Rows;

/// This much code is outlined in a moment, so a guess from single lines need not narrow it down.
const LITTLE_CODE: u64 = 8 << 20;

/// Keeps memory bounded where a name is defined in every file.
const MOST_DEFINITIONS: usize = 100_000;

/// A definition of more bytes than this gives way to those of the other names.
const LONG: usize = 4 << 10;

const SUGGESTIONS: usize = 5;

struct Hit {
    /// The index of its name.
    name: usize,
    path: PathBuf,
    found: Found,
    /// The text of its input, where that is a pipe and cannot be read again.
    kept: Option<Arc<Vec<u8>>>,
}

/// What was found so far, and for each name the nearest others.
struct Search<'a> {
    names: Vec<Wanted<'a>>,
    hits: Vec<Hit>,
    nearest: Vec<Vec<String>>,
}

pub(in crate::views) fn applies(request: &Request<'_>, _: &Sources<'_>, _: &Page) -> bool {
    !request.view.symbols.is_empty()
}

pub(in crate::views) fn show(
    request: &Request<'_>,
    sources: Sources<'_>,
    page: &mut Page,
) -> Result<Exit> {
    let names: Vec<_> = request.view.symbols.iter().map(|name| Wanted::new(name)).collect();
    if names.iter().any(|wanted| wanted.name.is_empty()) {
        return Err(Error::new("--symbol needs a name, such as parse or Parser.parse"));
    }
    let mut search = Search { nearest: vec![Vec::new(); names.len()], names, hits: Vec::new() };
    paging::show(request, sources, page, |sources, rows| {
        let targets = sources.targets;
        let mut folders: Vec<&Path> = Vec::new();
        for (index, target) in targets.iter().enumerate() {
            if target.is_folder() {
                folders.push(&target.path);
            } else {
                paging::read(request, sources, index, rows, |input, rows| {
                    search.read(input, targets.len() == 1, rows)
                })?;
            }
        }
        let is_lone = targets.len() == 1 && folders.is_empty();
        if is_lone && !rows.frame.errors.is_empty() {
            return Ok(());
        }
        if !folders.is_empty() {
            let tree = tree::walk(request, &folders, &search.names, sources.decoding, rows);
            search.read_tree(&tree, sources.decoding, rows);
        }
        search.report_missing(is_lone.then(|| &targets[0]), rows);
        let hits = search.in_order(is_lone);
        if is_lone && hits.len() > search.names.len() {
            rows.summary(list(&hits));
        }
        show_hits(request, &hits, is_lone, sources.decoding, rows);
        Ok(())
    })
}

impl Search<'_> {
    fn read(
        &mut self,
        input: &mut Input<'_>,
        is_lone: bool,
        rows: &mut Rows<'_>,
    ) -> view::Result<()> {
        let language = match language_of(input) {
            Ok(language) => language,
            Err(why) if is_lone => return Err(why),
            // A shell's `*` brings along files of every kind.
            Err(why) => {
                rows.note(why.to_string());
                return Ok(());
            }
        };
        let text = Arc::new(read_source(input)?);
        let outline = Outline::new(language, &text)?;
        let (path, known) = (&input.target.path, self.hits.len());
        let (first, last) = input.target.span.lines().unwrap_or((1, u64::MAX));
        let is_piped = bounded_input::is_piped(path) || bounded_input::is_stdin(path);
        for mut hit in hits(&self.names, &outline, path) {
            if hit.found.first_line <= last && first <= hit.found.last_line {
                hit.kept = is_piped.then(|| Arc::clone(&text));
                self.hits.push(hit);
            }
        }
        if self.hits.len() > known
            && let Some(caveat) = outline.caveat()
        {
            rows.note(caveat.into());
        }
        for index in self.missing(false) {
            self.nearest[index].extend(outline.nearest(&self.names[index], SUGGESTIONS));
        }
        Ok(())
    }

    /// Outlines the files in which a line looks like a definition. Those that only mention a name
    /// are outlined if they are few, or if nothing better has that name.
    fn read_tree(&mut self, tree: &Tree, decoding: Decoding, rows: &mut Rows<'_>) {
        let size = |files: &[&SourceFile]| files.iter().map(|file| file.size).sum::<u64>();
        let (likely, rest): (Vec<_>, Vec<_>) = tree.files.iter().partition(|file| file.defines);
        self.outline(&likely, decoding, rows);
        let missing = self.missing(true).into_iter().fold(0, |bits, index| bits | bit(index));
        let mut mentioning: Vec<_> =
            rest.iter().copied().filter(|file| file.mentions != 0).collect();
        if size(&mentioning) > LITTLE_CODE {
            mentioning.retain(|file| file.mentions & missing != 0);
        }
        self.outline(&mentioning, decoding, rows);
        if self.missing(false).is_empty() {
            return;
        }
        // A section or a test matches in any letter case, which the search did not try.
        let is_little = size(&rest) <= LITTLE_CODE;
        let unread = rest.into_iter().filter(|file| file.mentions == 0);
        self.outline(
            &unread.filter(|file| is_little || file.language.is_prose()).collect::<Vec<_>>(),
            decoding,
            rows,
        );
        let (names, missing) = (&self.names, self.missing(false));
        if is_little && !missing.is_empty() {
            let near = |_: &SourceFile, outline: &Outline| -> Vec<_> {
                missing.iter().map(|&index| (index, outline.nearest(&names[index], 2))).collect()
            };
            tree::outline_each(
                &tree.files.iter().collect::<Vec<_>>(),
                decoding,
                rows,
                near,
                |_, lists| {
                    lists.into_iter().for_each(|(index, list)| self.nearest[index].extend(list));
                },
            );
        }
    }

    fn outline(&mut self, files: &[&SourceFile], decoding: Decoding, rows: &mut Rows<'_>) {
        let Self { names, hits: all, .. } = self;
        let find = |file: &SourceFile, outline: &Outline| hits(names, outline, &file.path);
        let mut is_cut = false;
        tree::outline_each(files, decoding, rows, find, |_, found| {
            is_cut |= all.len() + found.len() > MOST_DEFINITIONS;
            all.extend(found.into_iter().take(MOST_DEFINITIONS.saturating_sub(all.len())));
        });
        if is_cut {
            rows.frame.uncounted = true;
            rows.damage(format!(
                "stopped at {MOST_DEFINITIONS} definitions; name a smaller folder"
            ));
        }
    }

    /// The names that nothing has, or with `or_minor`, nothing but fields and the like.
    fn missing(&self, or_minor: bool) -> Vec<usize> {
        let mut is_found = vec![false; self.names.len()];
        self.hits.iter().for_each(|hit| is_found[hit.name] |= !(or_minor && hit.found.is_minor));
        (0..is_found.len()).filter(|&index| !is_found[index]).collect()
    }

    fn report_missing(&self, lone: Option<&Target>, rows: &mut Rows<'_>) {
        for index in self.missing(false) {
            let wanted = &self.names[index];
            let mut near: Vec<&str> = self.nearest[index].iter().map(String::as_str).collect();
            if lone.is_none() {
                let last_parts = near.iter().map(|name| Wanted::new(name).name);
                let best = nearest(wanted.name, last_parts, SUGGESTIONS).into_iter();
                near = best
                    .filter_map(|name| {
                        near.iter().copied().find(|each| Wanted::new(each).name == name)
                    })
                    .collect();
            }
            rows.speak_of(lone, false);
            rows.damage(unknown(wanted, &near, lone.is_some()));
            rows.speak_of(None, false);
        }
    }

    /// The likeliest of each name, and then the others. A lone file keeps its own order.
    fn in_order(&mut self, is_lone: bool) -> Vec<Hit> {
        let only_minor = self.missing(true);
        let mut hits = std::mem::take(&mut self.hits);
        hits.retain(|hit| !hit.found.is_minor || only_minor.contains(&hit.name));
        let place = |hit: &Hit| (hit.path.clone(), hit.found.first_line, hit.found.last_line);
        hits.order_by_key(|hit| (if is_lone { 0 } else { hit.found.rank }, place(hit), hit.name));
        let mut places = std::collections::HashSet::new();
        hits.retain(|hit| places.insert(place(hit)));
        // The names take turns.
        let mut turns = vec![0usize; self.names.len()];
        let mut ordered: Vec<_> = hits
            .into_iter()
            .map(|hit| {
                turns[hit.name] += 1;
                ((turns[hit.name], hit.found.bytes.len().max(LONG), hit.name), hit)
            })
            .collect();
        ordered.order_by_key(|(order, _)| *order);
        ordered.into_iter().map(|(_, hit)| hit).collect()
    }
}

fn hits(names: &[Wanted], outline: &Outline, path: &Path) -> Vec<Hit> {
    let of_name = |(name, wanted)| {
        let found = outline.find(wanted, path.as_os_str().as_bytes());
        found.into_iter().map(move |found| Hit { name, path: path.to_owned(), found, kept: None })
    };
    names.iter().enumerate().flat_map(of_name).collect()
}

pub(super) fn unknown(
    wanted: &Wanted,
    near: &[impl std::borrow::Borrow<str>],
    in_one_file: bool,
) -> String {
    let advice = match (near.is_empty(), in_one_file) {
        (false, true) => format!("the nearest: {}; --summary lists them all", near.join(", ")),
        (false, false) => format!("the nearest: {}", near.join(", ")),
        (true, true) => "the text has no definitions; --as KIND sets another language".into(),
        (true, false) => "a macro may define it; bsearch -w finds every mention".into(),
    };
    format!("no definition named '{}'; {advice}", escape::shorten(wanted.typed, 100))
}

/// Says which definitions of a lone file follow, since they have no headers.
fn list(hits: &[Hit]) -> String {
    const MOST: usize = 40;
    let mut last = "";
    let mut parts = Vec::new();
    for Found { symbol, first_line, last_line, .. } in hits.iter().take(MOST).map(|hit| &hit.found)
    {
        // Overloads share a name, which is then given once.
        let name = if std::mem::replace(&mut last, symbol) == symbol {
            String::new()
        } else {
            format!("{symbol} ")
        };
        parts.push(format!("{name}{first_line}-{last_line}"));
    }
    let more = if hits.len() > MOST { " and more; --summary lists them" } else { "" };
    format!("{}: {}{more}", counted(hits.len() as u64, "definition"), parts.join(", "))
}

fn show_hits(
    request: &Request<'_>,
    hits: &[Hit],
    is_lone: bool,
    decoding: Decoding,
    rows: &mut Rows<'_>,
) {
    let mut file: (Option<&Path>, Vec<u8>) = (None, Vec::new());
    for hit in hits {
        let Found { symbol, first_line, last_line, bytes, .. } = &hit.found;
        let target = Target::whole(hit.path.clone());
        if !is_lone {
            rows.begin(&target, true);
        }
        if rows.only_counts() && request.pattern.is_none() {
            rows.pager.count(last_line - first_line + 1);
        } else {
            if hit.kept.is_none() && file.0 != Some(&hit.path) {
                file.1 = Vec::new();
                file = (Some(&hit.path), read_file(&hit.path, decoding).unwrap_or_default());
            }
            let Some(text) = hit.kept.as_deref().unwrap_or(&file.1).get(bytes.clone()) else {
                rows.frame.error(Error::about(target.name(), "changed while it was read"));
                continue;
            };
            // The only error says that no more rows of this section are wanted.
            let _ = numbered(text, *first_line)
                .filter(|(_, text)| request.passes(text))
                .try_for_each(|(line, text)| show_line(rows, line, text));
        }
        if !is_lone && rows.end().is_break() {
            break;
        }
        if hits.len() > 1 {
            let name = if symbol.contains(['.', ':', '>']) || request.view.symbols.len() > 1 {
                symbol
            } else {
                ""
            };
            let entry = format!("{}:{first_line}-{last_line} {name}", escape::name(target.name()));
            rows.contents.push((rows.pager.seen(), entry.trim_end().into()));
        }
    }
}
