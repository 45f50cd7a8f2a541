//! Finds where a line's header ends. Its time, host, thread and ids say nothing of the message.

use super::severity::{Level, Severity};
use crate::names;
use crate::time::header_stamp;
use crate::words::{Kind, Piece};

#[derive(Debug, Default)]
pub(super) struct Header {
    pub level: Option<Level>,
    /// How many pieces of the line it takes.
    pub length: usize,
    /// How many further pieces name the program or the logger. They are shown, but not compared.
    pub program: usize,
}

/// The header is all up to the timestamp, and then every field that is a level, holds no plain
/// word or stands in brackets.
pub(super) fn header(line: &[u8], pieces: &[Piece<'_>]) -> Header {
    let mut header = Header::default();
    let mut host_follows = false;
    if let Some(stamp) = header_stamp(line) {
        header.length = pieces.iter().take_while(|piece| piece.start < stamp.end).count();
        header.level = pieces[..header.length].iter().find_map(level);
        match line[stamp.start..] {
            [letter, b'0'..=b'9', ..] => header.level = Level::lettered(letter),
            _ => host_follows = is_syslog_stamp(&line[stamp]),
        }
        host_follows |= is_host_before_program(line, &pieces[header.length..]);
    }
    loop {
        let rest = &pieces[header.length..];
        let field = &rest[..field_length(rest)];
        let is_last = field.len() == rest.len();
        let bracketed = field.first().is_some_and(|first| first.text == b"[");
        let mut words = field.iter().filter(|piece| piece.kind == Kind::Word);
        let declared = match (words.next(), words.next(), words.next()) {
            (Some(word), None, _) if header.level.is_none() => {
                lone_level(word, field, header.length)
            }
            // Apache writes `[module:level]`.
            (Some(_), Some(word), None) if bracketed => level(word),
            _ => None,
        };
        header.level = header.level.or(declared);
        let is_host = host_follows && field.last().is_some_and(|last| last.text != b":");
        let wordless = field.iter().all(|piece| !matches!(piece.kind, Kind::Word | Kind::Code));
        if is_last || !(declared.is_some() || bracketed || is_host || wordless && !is_name(field)) {
            header.program = if header.length > 0 { program_length(field, rest) } else { 0 };
            return header;
        }
        header.length += field.len();
        host_follows = false;
    }
}

/// The length of `field` if it is a name with a colon, and the rest can stand without it. A short
/// message such as `restarting` means little unless it is known who says it.
fn program_length(field: &[Piece<'_>], rest: &[Piece<'_>]) -> usize {
    let words = rest[field.len()..].iter().filter(|piece| piece.kind == Kind::Word);
    let is_name = field.last().is_some_and(|last| last.text == b":")
        && field.iter().all(|piece| Severity::of_word(piece.text) == Severity::Routine);
    if is_name && words.count() >= 4 { field.len() } else { 0 }
}

fn level(piece: &Piece<'_>) -> Option<Level> {
    Level::named(piece.text).filter(|_| piece.kind == Kind::Word)
}

/// The level that a field with one word declares. A sentence that opens with `Error` declares none.
fn lone_level(word: &Piece<'_>, field: &[Piece<'_>], pieces_before: usize) -> Option<Level> {
    match word.text {
        [letter] if pieces_before > 0 => Level::lettered(*letter),
        text if pieces_before > 0 || field.len() > 1 || text.iter().all(u8::is_ascii_uppercase) => {
            level(word)
        }
        _ => None,
    }
}

/// Whether a field such as `jk2_init()` or `eth0:` opens the message, for all its digits.
fn is_name(field: &[Piece<'_>]) -> bool {
    matches!(field, [first, mark, ..] if first.kind == Kind::Numbered && mark.text == b"(")
        || matches!(field, [first, .., last] if first.kind == Kind::Numbered && last.text == b":")
}

/// Syslog's time starts with a month and has no year, and the host comes next.
fn is_syslog_stamp(stamp: &[u8]) -> bool {
    stamp.len() <= "Jul 29 19:00:00.000000".len()
        && stamp.get(..3).and_then(names::month).is_some()
        && stamp.iter().take(10).any(|&byte| byte == b':')
}

/// Whether the pieces go `host program[pid]:`, as syslog does after an ISO time too.
fn is_host_before_program(line: &[u8], pieces: &[Piece<'_>]) -> bool {
    let [host, _, open, pid, close, ..] = pieces else { return false };
    level(host).is_none()
        && open.text == b"["
        && pid.kind == Kind::Value
        && line[close.start..].starts_with(b"]:")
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
