//! bsearch: grep with capped, recoverable output.
//!
//! `job` searches on all cores, `collate` takes its findings in path order, `printer` spells them
//! as rows, and `ending` says what the rows do not.

mod alias;
mod args;
mod collate;
mod ending;
mod idle;
mod job;
mod long_line;
mod nothing;
mod place;
mod printer;
mod scan;
mod summary;
mod windows;

use std::io::Read;
use std::os::fd::AsFd;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

pub use args::Bsearch;
use args::{Binary, Mode};
use bounded_base::{Error, Exit, Result, escape};
use bounded_cli::{Common, Paging, Tool};
use bounded_input::{Decoding, StdinKind};
use bounded_page::{Command, Frame, Page, Pager};
use bounded_pattern::Pattern;
use bounded_store::{Log, Target};
use bounded_walk::{FileKind, Root, Walker};
use collate::Collator;
use ending::Ending;
use job::Search;
use place::Start;
use printer::{Printer, Saved};
use scan::Wanted;

impl Tool for Bsearch {
    const NAME: &'static str = "bsearch";
    const NUMBER_FLAG: Option<&'static str> = Some("context");
    const DASH_TIP: &'static str = "put -e before a pattern that starts with a dash";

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
        let mode = selection.mode();
        page.data_mode(selection.is_data());
        let (patterns, taken) = self.patterns()?;
        let pattern = Pattern::new(&patterns, selection.options())?;

        let cursor = page.resume((selection, &patterns))?;

        let paths = &self.operands[taken..];
        // A cursor is never into stdin, whatever the shell that it is pasted into leaves there.
        let unasked_stdin = paths.is_empty()
            && cursor.is_none()
            && !selection.never_stdin()
            && bounded_input::stdin_kind() != StdinKind::Other;
        let roots = match paths {
            [] if unasked_stdin => vec![Root::named(Path::new("-"))],
            [] => vec![Root::implied()],
            _ => paths.iter().map(|path| Root::named(Path::new(path))).collect(),
        };
        let piped: Vec<_> = roots
            .iter()
            .filter(|root| !root.is_folder && bounded_input::is_piped(&root.path))
            .collect();
        let reads_once = !piped.is_empty();
        let has_pipe = piped.iter().any(|root| {
            !bounded_input::is_stdin(&root.path) || bounded_input::stdin_kind() != StdinKind::File
        });
        let walker = Walker {
            roots,
            filter: selection.filter(page.command())?,
            no_ignore: selection.no_ignore > 0,
            follow: selection.dereference_recursive,
            ..Walker::default()
        };
        let deadline = page.deadline(reads_once);
        let decoding = Decoding {
            encoding: selection.encoding,
            plain: selection.plain,
            eager: true,
            deadline,
            ..Decoding::default()
        };
        for path in &self.require {
            require(&walker, path, selection.binary(), decoding)?;
        }

        let find = |cursor: &bounded_page::Cursor<_>| {
            Start::find(&cursor.place, &walker, decoding)
                .ok_or_else(|| page.stale("its file is gone"))
        };
        let start = cursor.as_ref().map(find).transpose()?;
        let cursor = cursor.map(|cursor| cursor.progress);
        let mut frame = Frame::default();
        let stdin = unasked_stdin.then(|| idle::open(page, deadline, &mut frame)).transpose()?;

        let saves = reads_once && !page.is_unlimited();
        let summarizes = cursor.is_none() && !selection.is_data() && !saves && !page.is_unlimited();
        let context = selection.context();
        let most = selection.most_lines();
        let every_row = saves || page.is_unlimited() || (mode == Mode::Parts && most < u64::MAX);
        let wanted = Wanted {
            rows: match mode {
                Mode::Lines | Mode::Parts if every_row => u64::MAX,
                Mode::Lines | Mode::Parts => {
                    page.lookahead().rows as u64
                        + 1
                        + start.as_ref().map_or(0, |start| start.place.within.owed)
                }
                _ => 0,
            },
            most: if matches!(mode, Mode::Lines | Mode::Parts | Mode::Counts) {
                most
            } else {
                most.min(1)
            },
            parts: mode == Mode::Parts,
            context: context.unwrap_or_default(),
            ..Wanted::default()
        };
        let search = Search {
            walker: &walker,
            pattern: &pattern,
            invert: selection.invert_match,
            mode,
            binary: selection.binary(),
            decoding,
            wanted,
            name: match &patterns[..] {
                [only] if summarizes && !selection.invert_match => bounded_pattern::name_in(only),
                _ => None,
            },
            showing: true.into(),
            doubts_encoding: (selection.encoding.is_none()
                && !patterns.iter().all(|each| each.is_ascii()))
            .into(),
            resume: start.as_ref().map(|start| {
                (start.place.root, start.place.path.clone(), start.place.within.offset)
            }),
            most_bytes: u64::MAX,
            has_pipe,
            stdin: stdin.into(),
            output: page.is_unlimited().then(|| file_identity(rustix::stdio::stdout())).flatten(),
        };
        let from = start.as_ref().map(|start| (start.place.root, start.relative.clone()));

        let printer = Printer {
            pager: Pager::new(page, cursor),
            pattern: &pattern,
            names: selection.names().unwrap_or(walker.roots.len() > 1 || walker.roots[0].is_folder),
            numbers: selection.numbers(),
            null: selection.null(),
            windows: !selection.is_data(),
            saved: saves.then(|| Saved::new(Log::new(Target::store_unless(self.common.no_log)))),
            first_brief: None,
            file_has_rows: false,
            label: Vec::new(),
        };
        let mut collator = Collator::new(&search, printer, context, most, start);
        collator.frame = frame;
        walker.run(&search, from, deadline, |event| collator.take(event));
        Ending {
            args: &self,
            search: &search,
            patterns: &patterns,
            taken,
            cursor,
            unasked_stdin,
            summarizes,
        }
        .show(collator)
    }
}

/// `--require`: the walk must reach `path`, and the search must not then pass it by.
fn require(walker: &Walker, path: &Path, binary: Binary, decoding: Decoding) -> Result<()> {
    let is_binary = || {
        let input = bounded_input::open(path, decoding.deadline)
            .ok()
            .and_then(|handle| decoding.apply(handle).ok());
        input.is_some_and(|input| input.binary)
    };
    let why = match walker.require(path)? {
        Some(FileKind::File)
            if std::fs::File::open(path).and_then(|mut file| file.read(&mut [0])).is_err() =>
        {
            "it cannot be read"
        }
        Some(FileKind::File) if binary != Binary::Text && is_binary() => {
            "it is binary; -a includes it"
        }
        Some(FileKind::Link) => "it is a link; -R follows it",
        Some(FileKind::Special) => "it is a device, FIFO or socket",
        _ => return Ok(()),
    };
    let name = escape::name(path.as_os_str().as_bytes());
    Err(Error::with_exit(Exit::REFUSED, format!("--require {name}: {why}")))
}

/// The device and inode of a regular file.
#[allow(clippy::unnecessary_cast, reason = "the types differ between systems")]
fn file_identity(file: impl AsFd) -> Option<(u64, u64)> {
    let stat = rustix::fs::fstat(file).ok()?;
    rustix::fs::FileType::from_raw_mode(stat.st_mode)
        .is_file()
        .then_some((stat.st_dev as u64, stat.st_ino as u64))
}
