//! Finds where a line's header ends. Its time, host, thread and ids say nothing of the message.

use std::ops::Range;

use super::severity::Severity;
use crate::level::Level;
use crate::names;
use crate::time::header_stamp;
use crate::words::{Piece, PieceKind};

/// How many fields a level in capitals may stand behind, as in `worker MainThread INFO`.
const LEVEL_REACH: usize = 6;

/// A level, and the word for it.
type Declared<'a> = (Level, &'a [u8]);

/// Positions are those of the line's pieces.
#[derive(Debug, Default)]
pub(super) struct Header<'a> {
    pub level: Option<Declared<'a>>,
    /// The name of the program or the logger.
    pub program: Option<Range<usize>>,
    /// Where the message starts.
    pub length: usize,
    /// How many of the last pieces are a quantity, as in `0 errors`. They are shown with the message.
    pub counts: usize,
}

/// The header is all up to the timestamp and the level, and then every field that holds no plain
/// word, stands in brackets or names the program.
pub(super) fn header<'a>(line: &'a [u8], pieces: &[Piece<'a>]) -> Header<'a> {
    let mut header = Header::default();
    if let Some(stamp) = header_stamp(line) {
        header.length = pieces.iter().take_while(|piece| piece.start < stamp.end).count();
        header.level = match line[stamp.start..] {
            [b'A'..=b'Z', b'0'..=b'9', ..] => lettered(&line[stamp.start..][..1]),
            _ => pieces[..header.length].iter().find_map(level),
        };
        let rest = &pieces[header.length..];
        match fields(rest).next() {
            Some(host) if is_host(line, stamp, host, rest) => header.length += host.len(),
            _ if header.level.is_none() => header.pass_level_in_capitals(rest),
            _ => {}
        }
    }
    let last_word = pieces.iter().rposition(|piece| piece.kind == PieceKind::Word);
    for field in fields(&pieces[header.length..]) {
        let end = header.length + field.len();
        let words_follow = last_word.is_some_and(|last| last >= end);
        if end == pieces.len() || !header.takes(field, words_follow) {
            break;
        }
        header.counts = match field {
            [unit] if header.counts > 0 && names::is_unit(unit.text) => header.counts + 1,
            _ if is_quantity(field) => field.len(),
            _ => 0,
        };
        header.length = end;
    }
    header
}

impl<'a> Header<'a> {
    fn pass_level_in_capitals(&mut self, rest: &[Piece<'a>]) {
        let mut end = self.length;
        let mut program = None;
        let mut after_word = false;
        for field in fields(rest).take(LEVEL_REACH) {
            let mut words = field.iter().filter(|piece| piece.kind == PieceKind::Word);
            end += field.len();
            let (Some(word), None) = (words.next(), words.next()) else {
                after_word = false;
                continue;
            };
            let in_capitals = word.text.iter().all(u8::is_ascii_uppercase);
            if in_capitals
                && end < self.length + rest.len()
                && let Some(level) = level(word)
            {
                *self = Self { level: Some(level), program, length: end, counts: 0 };
                return;
            }
            // Two words in a row, not both in capitals, are the message already.
            if after_word && !in_capitals || is_trouble(field) {
                return;
            }
            after_word = true;
            if field[0].text != b"[" {
                program = Some(end - field.len()..end);
            }
        }
    }

    /// Whether the next field belongs to the header.
    fn takes(&mut self, field: &[Piece<'a>], words_follow: bool) -> bool {
        if self.level.is_none() {
            self.level = declared_level(field, self.length > 0);
            if self.level.is_some() {
                return true;
            }
        }
        if !words_follow
            || is_trouble(field)
            || field.iter().any(|piece| piece.kind == PieceKind::Code)
        {
            return false;
        }
        if field[0].text == b"[" {
            return true;
        }
        if self.program.is_none() && self.length > 0 && is_program(field) {
            self.program = Some(self.length..self.length + field.len());
            return true;
        }
        let is_call = matches!(field, [name, open, ..] if name.kind == PieceKind::Numbered && open.text == b"(");
        !is_call && field.iter().all(|piece| piece.kind != PieceKind::Word)
    }
}

fn level<'a>(piece: &Piece<'a>) -> Option<Declared<'a>> {
    Some((Level::named(piece.text)?, piece.text))
}

fn lettered(word: &[u8]) -> Option<Declared<'_>> {
    Some((Level::lettered(*word.first()?)?, word))
}

/// The level that a field declares. A line that opens with `Error` as a sentence declares none.
fn declared_level<'a>(field: &[Piece<'a>], after_others: bool) -> Option<Declared<'a>> {
    let mut words = field.iter().filter(|piece| piece.kind == PieceKind::Word);
    match (words.next()?, words.next(), words.next()) {
        (word, None, _) if word.text.len() == 1 && after_others => lettered(word.text),
        (word, None, _)
            if after_others || field.len() > 1 || word.text.iter().all(u8::is_ascii_uppercase) =>
        {
            level(word)
        }
        // Apache writes `[module:level]`.
        (_, Some(word), None) if field[0].text == b"[" => level(word),
        _ => None,
    }
}

/// Whether a field is a number, and neither a time of day nor a count of seconds since 1970.
fn is_quantity(field: &[Piece<'_>]) -> bool {
    let first = field[0].text;
    first[0].is_ascii_digit()
        && first.len() < 10
        && field
            .iter()
            .all(|piece| !matches!(piece.text, b":" | b"|") && piece.kind != PieceKind::Word)
}

fn is_trouble(field: &[Piece<'_>]) -> bool {
    field.iter().any(|piece| {
        piece.kind == PieceKind::Word && Severity::of_word(piece.text) > Severity::Routine
    })
}

/// `sshd[17]:`, `eth0:`, `Storage|` or `app.storage.manager`.
fn is_program(field: &[Piece<'_>]) -> bool {
    match field {
        [name] => name.kind == PieceKind::Word && name.text.contains(&b'.'),
        [name, .., last] => {
            matches!(name.kind, PieceKind::Word | PieceKind::Numbered)
                && matches!(last.text, b":" | b"|")
        }
        [] => false,
    }
}

/// Whether `field`, the first of `rest` after the timestamp, is syslog's host.
fn is_host(line: &[u8], stamp: Range<usize>, field: &[Piece<'_>], rest: &[Piece<'_>]) -> bool {
    field.len() < rest.len()
        && field.iter().all(|piece| level(piece).is_none() && !matches!(piece.text, b":" | b"["))
        && (is_syslog_stamp(&line[stamp]) || is_host_before_program(line, rest))
}

/// Syslog's time starts with a month and has no year, and the host comes next.
fn is_syslog_stamp(stamp: &[u8]) -> bool {
    stamp.len() <= "Jul 29 19:00:00.000000".len()
        && stamp.get(..3).and_then(names::month).is_some()
        && stamp.iter().take(10).any(|&byte| byte == b':')
}

/// Whether the pieces go `host program[pid]:`, as syslog does after an ISO time too.
fn is_host_before_program(line: &[u8], pieces: &[Piece<'_>]) -> bool {
    let [_, _, open, pid, close, ..] = pieces else { return false };
    open.text == b"[" && pid.kind == PieceKind::Value && line[close.start..].starts_with(b"]:")
}

fn fields<'a, 'b>(mut pieces: &'b [Piece<'a>]) -> impl Iterator<Item = &'b [Piece<'a>]> {
    std::iter::from_fn(move || {
        pieces.split_off(..field_length(pieces)).filter(|field| !field.is_empty())
    })
}

/// How many pieces make the first field. It ends at a space or a bar, or with its brackets.
fn field_length(pieces: &[Piece<'_>]) -> usize {
    let mut depth = 0_usize;
    for (index, piece) in pieces.iter().enumerate() {
        let at_space = pieces.get(index + 1).is_none_or(|next| next.start > piece.end());
        match piece.text {
            b"[" if index == 0 || depth > 0 => depth += 1,
            b"]" if depth == 1 => return index + 1,
            b"]" if depth > 1 => depth -= 1,
            _ if depth > 0 => {}
            b"|" => return index + 1,
            _ if at_space => return index + 1,
            _ => {}
        }
    }
    pieces.len()
}
