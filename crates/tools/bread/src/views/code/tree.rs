//! The source files under folders: which there are, which of them mention a name, and their
//! outlines. All of it runs on every core.

use std::ffi::OsString;
use std::io::{self, Read};
use std::ops::ControlFlow;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use bounded_base::{Error, view};
use bounded_input::Decoding;
use bounded_outline::{Language, Outline, Wanted, definition_strength, is_word_byte};
use bounded_walk::{Coverage, FileInScope, Reason, Root, Walker};
use memchr::memmem::Finder;

use super::reading::read_file;
use crate::kinds::InputKind;
use crate::views::request::Request;
use crate::views::rows::Rows;

/// How much of a file is searched at a time.
const BLOCK: usize = 256 << 10;

/// Files over this size are outlined one at a time, which bounds memory on any number of cores.
const LARGE: u64 = 512 << 10;

pub(super) struct SourceFile {
    pub path: PathBuf,
    pub language: Language,
    /// It is known only where names were searched for.
    pub size: u64,
    /// Which names it holds as words, as by [`bit`].
    pub mentions: u64,
    /// Whether one of its lines looks like the definition of one of them.
    pub defines: bool,
}

/// The bit that stands for the name with this index. The last stands for all further ones.
pub(super) fn bit(index: usize) -> u64 {
    1 << index.min(63)
}

pub(super) struct Tree {
    pub files: Vec<SourceFile>,
    /// How many files are not code.
    pub others: u64,
}

/// Lists the source files under `folders` in path order, and searches them for `names`.
pub(super) fn walk(
    request: &Request<'_>,
    folders: &[&Path],
    names: &[Wanted],
    decoding: Decoding,
    rows: &mut Rows<'_>,
) -> Tree {
    let roots = folders.iter().map(|folder| Root::named(folder)).collect();
    let walker = Walker { roots, no_ignore: request.view.no_ignore, ..Walker::default() };
    let finders: Vec<_> =
        names.iter().map(|wanted| (Finder::new(wanted.name), wanted.is_word())).collect();
    let inspect = |file: &FileInScope<'_>, buffer: &mut Vec<u8>| {
        let Some(language) = language_of(request, file)? else { return Ok(Some(None)) };
        let path = OsString::from_vec(file.path()).into();
        let mut found = SourceFile { path, language, size: 0, mentions: 0, defines: false };
        if !names.is_empty() {
            search(&mut file.open()?, buffer, &finders, decoding, &mut found)?;
        }
        Ok(Some(Some(found)))
    };
    let mut tree = Tree { files: Vec::new(), others: 0 };
    let coverage = walker.each_file(decoding.deadline, inspect, |found| {
        match found {
            Some(file) => tree.files.push(file),
            None => tree.others += 1,
        }
        ControlFlow::Continue(())
    });
    rows.frame.extra.push(("skipped", coverage.skipped.counts()));
    let flag = |reason| matches!(reason, Reason::Ignored | Reason::Worktree).then_some("-u");
    for note in coverage.skipped.notes("read", flag) {
        view::Sink::note(rows, note);
    }
    report(coverage, rows);
    tree
}

/// A file without an extension is opened for its `#!` line, and read as `--as` says if it has none.
fn language_of(request: &Request<'_>, file: &FileInScope<'_>) -> io::Result<Option<Language>> {
    let language = Language::of_path(file.name());
    if language.is_some() || file.name().contains(&b'.') {
        return Ok(language);
    }
    let mut start = [0; 128];
    let length = file.open()?.read(&mut start)?;
    Ok(Language::of_shebang(&start[..length]).or(match request.view.kind {
        Some(InputKind::Code(language)) => Some(language),
        _ => None,
    }))
}

fn search(
    file: &mut impl Read,
    buffer: &mut Vec<u8>,
    finders: &[(Finder, bool)],
    decoding: Decoding,
    found: &mut SourceFile,
) -> io::Result<()> {
    let room = bounded_input::landing(buffer, 0, BLOCK);
    let buffer = &mut buffer[room];
    let mut held = 0;
    loop {
        let length = file.read(&mut buffer[held..])?;
        let (is_first, filled) = (found.size == 0, held + length);
        found.size += length as u64;
        if is_first && (decoding.encoding.is_some() || is_encoded(&buffer[..filled])) {
            // Only decoding will tell.
            (found.mentions, found.defines) = (u64::MAX, true);
            return Ok(());
        }
        // A line that fills the block is searched in pieces that overlap.
        let (end, rest) = match memchr::memrchr(b'\n', &buffer[..filled]) {
            _ if length == 0 => (filled, filled),
            Some(newline) => (newline, newline + 1),
            None if filled == BLOCK => (filled, BLOCK / 2),
            None => (0, 0),
        };
        search_lines(&buffer[..end], finders, found);
        if length == 0 {
            return Ok(());
        }
        buffer.copy_within(rest..filled, 0);
        held = filled - rest;
    }
}

fn is_encoded(start: &[u8]) -> bool {
    !start.starts_with("\u{feff}".as_bytes()) && !bounded_input::is_plain_start(start)
}

fn search_lines(text: &[u8], finders: &[(Finder, bool)], found: &mut SourceFile) {
    let is_word_at =
        |at: usize| text.get(at).is_some_and(|&byte| is_word_byte(byte) && byte != b'$');
    for (index, (finder, is_word)) in finders.iter().enumerate() {
        let name = finder.needle();
        let mut line_end = 0;
        for at in finder.find_iter(text) {
            if at < line_end
                || *is_word && (is_word_at(at.wrapping_sub(1)) || is_word_at(at + name.len()))
            {
                continue;
            }
            found.mentions |= bit(index);
            if found.defines {
                break;
            }
            let start = memchr::memrchr(b'\n', &text[..at]).map_or(0, |newline| newline + 1);
            line_end = memchr::memchr(b'\n', &text[at..]).map_or(text.len(), |length| at + length);
            found.defines =
                definition_strength(found.language, text, start..line_end, name).is_some();
        }
    }
}

/// Outlines `files`, and gives `take` what `ask` makes of each, in order, with the file's index.
pub(super) fn outline_each<T: Send>(
    files: &[&SourceFile],
    decoding: Decoding,
    rows: &mut Rows<'_>,
    ask: impl Fn(&SourceFile, &Outline) -> T + Sync,
    mut take: impl FnMut(usize, T) + Send,
) {
    let root =
        |file: &&SourceFile| Root { path: file.path.clone(), implied: false, is_folder: false };
    let walker = Walker { roots: files.iter().map(root).collect(), ..Walker::default() };
    let one_large_file = Mutex::new(());
    let outline = |named: &FileInScope<'_>, _: &mut Vec<u8>| {
        let file = files[named.root];
        let _turn = (file.path.metadata()?.len() > LARGE).then(|| one_large_file.lock());
        let answer = read_file(&file.path, decoding)
            .and_then(|text| Ok(ask(file, &Outline::new(file.language, &text)?)));
        Ok(Some((named.root, answer)))
    };
    let mut failures = Vec::new();
    let coverage = walker.each_file(decoding.deadline, outline, |(index, answer)| {
        match answer {
            Ok(answer) => take(index, answer),
            Err(why) => failures.push((index, why)),
        }
        ControlFlow::Continue(())
    });
    for (index, why) in failures {
        let error = Error::about(files[index].path.as_os_str().as_encoded_bytes(), why.to_string());
        match why {
            view::Error::Invalid(_) => view::Sink::note(rows, error.message),
            _ => rows.frame.error(error),
        }
    }
    report(coverage, rows);
}

fn report(coverage: Coverage, rows: &mut Rows<'_>) {
    coverage.errors.into_iter().for_each(|error| rows.frame.error(error));
    if coverage.out_of_time && !std::mem::replace(&mut rows.frame.uncounted, true) {
        let error = rows.pager.page().out_of_time();
        rows.frame.error(error);
    }
}
