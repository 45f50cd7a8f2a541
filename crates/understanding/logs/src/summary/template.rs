//! A line as the summary compares it: the words of its message, and a slot for each run of values.

use std::ops::Range;

use bounded_base::hash::mix_bytes;
use bounded_base::vocabulary::mentions;

use super::example::MESSAGE_BYTES;
use super::header::header;
use super::severity::Severity;
use super::token::{Doubt, Token};
use crate::level::{Level, lower_case};
use crate::words::{Piece, PieceKind, Pieces};

/// Later words are not compared, which bounds the memory that one pattern takes.
const MOST_TOKENS: usize = 64;
/// A shorter message, such as `restarting`, means little unless it is known who says it.
const TOKENS_THAT_STAND_ALONE: usize = 4;

pub(super) struct Template<'a> {
    pub tokens: Vec<Token>,
    pub level: Option<Level>,
    pub severity: Severity,
    /// What is worth showing of the line: its level, its program and its message.
    pub shown: [&'a [u8]; 3],
    /// A number stands beside a word of trouble, so that a zero there changes the severity.
    pub counts_failures: bool,
}

impl<'a> Template<'a> {
    pub fn of(line: &'a [u8]) -> Self {
        let mut pieces = Vec::with_capacity(line.len() / 2);
        pieces.extend(Pieces::new(line));
        let header = header(line, &pieces);
        let message = &pieces[header.length..];
        let program = header.program.map(|program| &pieces[program]).unwrap_or_default();
        let ends = program.first().zip(program.last());
        let from =
            |index| &line[pieces.get(index).map_or(line.len(), |first: &Piece<'_>| first.start)..];
        let mut template = Self {
            tokens: Vec::with_capacity(MOST_TOKENS + 1),
            level: header.level.map(|(level, _)| level),
            severity: Severity::Routine,
            shown: [
                header.level.map_or(&[], |(_, word)| word),
                ends.map_or(&[], |(first, last)| &line[first.start..last.end()]),
                from(header.length - header.counts),
            ],
            counts_failures: false,
        };
        template.read_trouble();
        template.read_message(message);
        if let Some(name) = program.first().filter(|name| name.kind == PieceKind::Word)
            && template.tokens.len() < TOKENS_THAT_STAND_ALONE
        {
            template.tokens.insert(0, Token::word(mix_bytes(0, name.text), Doubt::None));
        }
        template.severity = match template.level.map(Severity::of_level) {
            None => template.severity,
            // A line that declares itself harmless is believed, up to a point.
            Some(Severity::Routine) => template.severity.min(Severity::Doubtful),
            Some(declared) => declared,
        };
        template
    }

    /// The part of `line` from which an example takes its text.
    pub fn shown_range(&self, line: &[u8]) -> Range<usize> {
        let [_, program, message] = self.shown;
        let start = line.len() - message.len();
        let end = if line.contains(&0x1b) { line.len() } else { start + MESSAGE_BYTES };
        if program.is_empty() {
            start..end
        } else {
            start.min(program.as_ptr().addr() - line.as_ptr().addr())..end
        }
    }

    fn read_trouble(&mut self) {
        let message = bounded_input::stripped(self.shown[2]);
        for word in mentions(&message) {
            let severity = Severity::of_meaning(word.meaning);
            let before = word.before.trim_ascii_end();
            let before =
                before.strip_suffix(b"tests").or(before.strip_suffix(b"test")).unwrap_or(before);
            let is_counted = before.trim_ascii_end().last().is_some_and(u8::is_ascii_digit)
                || word
                    .after
                    .iter()
                    .find(|byte| !b"\": ".contains(byte))
                    .is_some_and(u8::is_ascii_digit);
            self.counts_failures |= is_counted && Severity::of_word(word.text) > Severity::Routine;
            self.severity = self.severity.max(severity);
        }
    }

    fn words(&self) -> usize {
        self.tokens.iter().filter(|&&token| token != Token::SLOT).count()
    }

    fn read_message(&mut self, pieces: &[Piece<'_>]) {
        let mut index = 0;
        while let Some(piece) = pieces.get(index) {
            let (before, after) = (&pieces[..index], &pieces[index + 1..]);
            index += 1;
            match piece.kind {
                PieceKind::Mark => {
                    if let Some(length) = quoted_value(before, piece, after) {
                        self.push(Token::SLOT);
                        index += length + 1;
                    }
                }
                PieceKind::Value | PieceKind::Numbered if is_subscript(before, after) => {}
                PieceKind::Value | PieceKind::Numbered => self.push(Token::SLOT),
                PieceKind::Code => {
                    self.level = self.level.or(Level::numbered(piece.text));
                    self.severity = self.severity.max(Severity::of_http_status(piece.text));
                    self.push(Token::word(mix_bytes(0, piece.text), Doubt::None));
                }
                PieceKind::Word => self.read_word(before, piece, after),
            }
        }
    }

    fn read_word(&mut self, before: &[Piece<'_>], word: &Piece<'_>, after: &[Piece<'_>]) {
        let role = key_before(before).map(role);
        // Compilers put the level after a place, as in `main.c:3: error:`.
        let is_label =
            self.tokens.len() <= 2 && after.first().is_some_and(|next| next.text == b":");
        if role == Some(Role::Level) || is_label {
            self.level = self.level.or(Level::named(word.text));
        }
        let severity = Severity::of_word(word.text);
        if word.text.iter().all(u8::is_ascii_uppercase) {
            self.severity = self
                .severity
                .max(Level::named(word.text).map_or(Severity::Routine, Severity::of_level));
        }
        let is_key = after.first().is_some_and(|next| next.text == b"=");
        let doubt = match role {
            Some(Role::Level | Role::Message) => Doubt::None,
            _ if severity > Severity::Routine || is_key || !self.is_introduced(before) => {
                Doubt::None
            }
            _ if is_state(word.text) => Doubt::Slight,
            Some(Role::Other) => Doubt::Strong,
            None => Doubt::Fair,
        };
        self.push(Token::word(mix_bytes(0, word.text), doubt));
    }

    /// Whether a word says what the next one is, as `user` does in `user root` and `user=root`.
    /// The first word of a message is never a value, nor is the first after a label.
    fn is_introduced(&self, before: &[Piece<'_>]) -> bool {
        let after_colon = before.last().is_some_and(|last| last.text == b":");
        self.tokens.last().is_some_and(|&last| last != Token::SLOT)
            && (self.words() > 1 || !after_colon)
    }

    fn push(&mut self, token: Token) {
        let repeats_slot =
            token == Token::SLOT && self.tokens.last().is_none_or(|&last| last == token);
        if !repeats_slot && self.tokens.len() < MOST_TOKENS {
            self.tokens.push(token);
        }
    }
}

/// Whether a word is sure to say nothing of how things went, wherever it stands.
#[inline]
pub(super) fn may_be_value(word: &[u8]) -> bool {
    word.len() > 3
        && !is_state(word)
        && Level::named(word).is_none()
        && Severity::of_word(word) == Severity::Routine
}

/// Whether a word such as `started` or `closing` tells what happened.
fn is_state(word: &[u8]) -> bool {
    word.len() > 5
        && matches!(
            word,
            [.., b'e', b'd'] | [.., b'i', b'n', b'g'] | [.., b'I', b'N', b'G'] | [.., b'E', b'D']
        )
}

/// Whether a value is part of the word before it, as in `LOCAL(0)` or `Source{17}`. Taken as one,
/// they can be compared with a plain word or value.
fn is_subscript(before: &[Piece<'_>], after: &[Piece<'_>]) -> bool {
    let ([.., word, open], [close, ..]) = (before, after) else { return false };
    word.kind == PieceKind::Word
        && word.end() == open.start
        && matches!((open.text, close.text), (b"(", b")") | (b"[", b"]") | (b"{", b"}"))
}

/// What a field of JSON or logfmt is for.
#[derive(PartialEq, Eq)]
enum Role {
    Level,
    Message,
    Other,
}

fn role(key: &[u8]) -> Role {
    match lower_case(key, &mut [0; _]).unwrap_or_default() {
        b"level" | b"lvl" | b"severity" | b"levelname" | b"loglevel" | b"log.level" => Role::Level,
        b"msg" | b"message" | b"event" | b"text" | b"log" | b"action" => Role::Message,
        _ => Role::Other,
    }
}

/// The key whose value starts after these pieces.
fn key_before<'a>(before: &[Piece<'a>]) -> Option<&'a [u8]> {
    let before = match before {
        [rest @ .., quote] if quote.text == b"\"" => rest,
        _ => before,
    };
    match before {
        [.., key, equals] if equals.text == b"=" => Some(key.text),
        [.., key, quote, colon] if quote.text == b"\"" && colon.text == b":" => Some(key.text),
        _ => None,
    }
}

/// If `quote` opens the value of a field, and that is only a name, how many pieces it holds.
fn quoted_value(before: &[Piece<'_>], quote: &Piece<'_>, after: &[Piece<'_>]) -> Option<usize> {
    let opens = quote.text == b"\"" && before.last()?.text != b"\"";
    (opens && role(key_before(before)?) == Role::Other).then_some(())?;
    let length = after.iter().position(|piece| piece.text == b"\"")?;
    let words = after[..length].iter().filter(|piece| piece.kind == PieceKind::Word);
    let harmless = words.clone().all(|word| Severity::of_word(word.text) == Severity::Routine);
    (harmless && words.count() <= 2).then_some(length)
}
