//! A line as the summary compares it: the words of its message, and a slot for each run of values.

use bounded_base::hash::{mix, mix_bytes};

use super::header::header;
use super::severity::{Level, Severity, lower_case};
use super::token::{Doubt, Token};
use crate::words::{Kind, Piece, Pieces};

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
}

impl<'a> Template<'a> {
    pub fn of(line: &'a [u8]) -> Self {
        let mut pieces = Vec::with_capacity(line.len() / 2);
        pieces.extend(Pieces::new(line));
        let header = header(line, &pieces);
        let message = &pieces[header.length..];
        let program = header.program.map(|program| &pieces[program]).unwrap_or_default();
        let ends = program.first().zip(program.last());
        let mut template = Self {
            tokens: Vec::with_capacity(MOST_TOKENS + 1),
            level: header.level.map(|(level, _)| level),
            severity: Severity::Routine,
            shown: [
                header.level.map_or(&[], |(_, word)| word),
                ends.map_or(&[], |(first, last)| &line[first.start..last.end()]),
                &line[message.first().map_or(line.len(), |first| first.start)..],
            ],
        };
        template.read_message(message);
        if let Some(name) = program.first().filter(|name| name.kind == Kind::Word)
            && template.tokens.len() < TOKENS_THAT_STAND_ALONE
        {
            template.tokens.insert(0, Token::word(mix_bytes(0, name.text), Doubt::None));
        }
        template.severity = match template.level.map(Level::severity) {
            None => template.severity,
            // A line that declares itself harmless is believed, up to a point.
            Some(Severity::Routine) => template.severity.min(Severity::Doubtful),
            Some(declared) => declared,
        };
        template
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
                Kind::Mark => {
                    if let Some(length) = quoted_value(before, piece, after) {
                        self.push(Token::SLOT);
                        index += length + 1;
                    }
                }
                Kind::Value | Kind::Numbered if is_subscript(before, after) => {}
                Kind::Value | Kind::Numbered => self.push(Token::SLOT),
                Kind::Code => {
                    self.level = self.level.or(Level::numbered(piece.text));
                    self.severity = self.severity.max(Severity::of_http_status(piece.text));
                    self.push(Token::word(mix(0, piece.text[0].into()), Doubt::None));
                }
                Kind::Word => self.read_word(before, piece, after),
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
        if severity > self.severity && !is_denied(before, after) {
            self.severity = severity;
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
    word.kind == Kind::Word
        && word.end() == open.start
        && matches!((open.text, close.text), (b"(", b")") | (b"[", b"]") | (b"{", b"}"))
}

/// Whether a word of trouble is taken back, as in `no errors`, `0 failed` or `error=null`.
fn is_denied(before: &[Piece<'_>], after: &[Piece<'_>]) -> bool {
    let mut value = after.iter().skip_while(|piece| piece.text == b"\"");
    let empty = value.next().is_some_and(|mark| matches!(mark.text, b"=" | b":"))
        && value
            .next()
            .is_some_and(|value| matches!(value.text, b"null" | b"nil" | b"false" | b"0"));
    empty
        || before.last().is_some_and(|last| matches!(last.text, b"no" | b"No" | b"0" | b"without"))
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
    let words = after[..length].iter().filter(|piece| piece.kind == Kind::Word);
    let harmless = words.clone().all(|word| Severity::of_word(word.text) == Severity::Routine);
    (harmless && words.count() <= 2).then_some(length)
}
