//! Checks one JSON value and finds its end, a buffer at a time.
//!
//! Nearly every byte of a large document passes through here and nowhere else, so this is the
//! hot loop: it builds nothing, does not recurse, and reads strings a word at a time.
//! It accepts comments and trailing commas, as `tsconfig.json` and its kin have them.

/// How deep arrays and objects may nest. The views recurse this far.
pub const DEEPEST: usize = 1000;

/// A number is scanned again when a buffer ends inside it, so it cannot be of any length.
const LONGEST_NUMBER: usize = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Problem {
    Expected(&'static str),
    ControlInString,
    BadEscape,
    BadNumber,
    TooDeep,
}

pub const VALUE: Problem = Problem::Expected("a value");
pub const KEY: Problem = Problem::Expected("a key in double quotes");
pub const COLON: Problem = Problem::Expected("`:`");
pub const AFTER_MEMBER: Problem = Problem::Expected("`,` or `}`");
pub const AFTER_ELEMENT: Problem = Problem::Expected("`,` or `]`");
pub const COMMENT_END: Problem = Problem::Expected("`*/`");
const CLOSING_QUOTE: Problem = Problem::Expected("a closing quote");

#[derive(Debug, PartialEq)]
pub enum Outcome {
    Complete,
    /// Call again from the returned offset, with more bytes.
    Incomplete,
    Broken(Problem),
}

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    Key,
    InKey,
    Colon,
    Element,
    #[default]
    Value,
    InString,
    After,
}

#[derive(Clone, Copy)]
pub enum Comment {
    Line,
    Block,
}

impl Comment {
    /// The comment that `text` starts with.
    pub fn opening(text: &[u8]) -> Option<Self> {
        match text {
            [b'/', b'/', ..] => Some(Self::Line),
            [b'/', b'*', ..] => Some(Self::Block),
            _ => None,
        }
    }

    /// How much of `rest`, which follows the opening, is comment: `Ok` if it ends there.
    pub fn length(self, rest: &[u8]) -> Result<usize, usize> {
        match self {
            Self::Line => memchr::memchr(b'\n', rest).ok_or(rest.len()),
            Self::Block => {
                let end = memchr::memmem::find(rest, b"*/").map(|at| at + 2);
                end.ok_or(rest.len() - usize::from(rest.ends_with(b"*")))
            }
        }
    }
}

/// `text` from its first byte that is neither white space nor in a comment.
pub fn after_comments(mut text: &[u8]) -> &[u8] {
    text = text.trim_ascii_start();
    while let Some(comment) = Comment::opening(text) {
        let length = comment.length(&text[2..]).map_or(text.len(), |length| 2 + length);
        text = text[length..].trim_ascii_start();
    }
    text
}

#[derive(Default)]
pub struct Grammar {
    state: State,
    comment: Option<Comment>,
    /// The closing bracket of each open container.
    open: Vec<u8>,
    /// How many containers may be open.
    room: usize,
    /// The line breaks that the last `run` passed.
    pub line_breaks: u64,
    /// The offset after the last of them.
    pub line_start: usize,
}

impl Grammar {
    /// Starts on a value that lies inside `depth` containers.
    #[inline]
    pub fn begin(&mut self, depth: usize) {
        (self.state, self.comment) = (State::Value, None);
        self.open.clear();
        self.room = DEEPEST.saturating_sub(depth);
    }

    /// Reads on in `data`, which is `last` if nothing follows it. Returns where it stopped.
    #[inline]
    pub fn run(&mut self, data: &[u8], last: bool) -> (usize, Outcome) {
        self.line_breaks = 0;
        let mut at = 0;
        loop {
            if let Some(comment) = self.comment {
                let length = comment.length(&data[at..]);
                let end = at + length.unwrap_or_else(|length| length);
                for line_break in memchr::memchr_iter(b'\n', &data[at..end]) {
                    self.line_breaks += 1;
                    self.line_start = at + line_break + 1;
                }
                match (length, comment, last) {
                    (Err(_), _, false) => return (end, Outcome::Incomplete),
                    (Err(_), Comment::Block, true) => {
                        return (data.len(), Outcome::Broken(COMMENT_END));
                    }
                    _ => (at, self.comment) = (end, None),
                }
            }
            // Comments are rare, so they are looked for only where plain JSON would be broken.
            let (stop, outcome) = self.run_plain(data, at, last);
            if !matches!(outcome, Outcome::Broken(Problem::Expected(_))) {
                return (stop, outcome);
            } else if &data[stop..] == b"/" && !last {
                return (stop, Outcome::Incomplete);
            }
            (at, self.comment) = (stop + 2, Comment::opening(&data[stop..]));
            if self.comment.is_none() {
                return (stop, outcome);
            }
        }
    }

    fn run_plain(&mut self, data: &[u8], mut at: usize, last: bool) -> (usize, Outcome) {
        let mut state = self.state;
        let mut closer = self.open.last().copied().unwrap_or(0);

        macro_rules! broken {
            ($problem:expr) => {{
                self.state = state;
                return (at, Outcome::Broken($problem));
            }};
        }
        macro_rules! incomplete {
            ($problem:expr) => {{
                self.state = state;
                return if last {
                    (data.len(), Outcome::Broken($problem))
                } else {
                    (at, Outcome::Incomplete)
                };
            }};
        }
        macro_rules! token {
            ($problem:expr) => {
                loop {
                    match data.get(at) {
                        Some(&byte) if byte > b' ' => break byte,
                        Some(b' ' | b'\t' | b'\r') => at += 1,
                        Some(b'\n') => {
                            at += 1;
                            self.line_breaks += 1;
                            self.line_start = at;
                            at = indent_end(data, at);
                        }
                        Some(&byte) => break byte,
                        None => incomplete!($problem),
                    }
                }
            };
        }
        macro_rules! rest_of_string {
            () => {
                loop {
                    at = plain_end(data, at);
                    match &data[at..] {
                        [b'"', ..] => break at += 1,
                        [b'\\', b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't', ..] => {
                            at += 2
                        }
                        [b'\\', b'u', digits @ ..]
                            if digits.iter().take(4).all(u8::is_ascii_hexdigit) =>
                        {
                            if digits.len() < 4 {
                                incomplete!(CLOSING_QUOTE)
                            }
                            at += 6;
                        }
                        [] | [b'\\'] => incomplete!(CLOSING_QUOTE),
                        [b'\\', ..] => return (at, Outcome::Broken(Problem::BadEscape)),
                        _ => return (at, Outcome::Broken(Problem::ControlInString)),
                    }
                }
            };
        }

        // The states are tested in the order in which they follow each other, so that the
        // compiler turns most changes of state into falling through.
        loop {
            if state == State::Key {
                match token!(KEY) {
                    b'"' => (at, state) = (at + 1, State::InKey),
                    b'}' => state = State::After,
                    _ => broken!(KEY),
                }
            }
            if state == State::InKey {
                rest_of_string!();
                state = State::Colon;
            }
            if state == State::Colon {
                if token!(COLON) != b':' {
                    broken!(COLON);
                }
                (at, state) = (at + 1, State::Value);
            }
            if matches!(state, State::Element | State::Value) {
                match token!(VALUE) {
                    b'"' => (at, state) = (at + 1, State::InString),
                    bracket @ (b'{' | b'[') => {
                        if self.open.len() >= self.room {
                            return (at, Outcome::Broken(Problem::TooDeep));
                        }
                        (closer, state) = match bracket {
                            b'{' => (b'}', State::Key),
                            _ => (b']', State::Element),
                        };
                        self.open.push(closer);
                        at += 1;
                        continue;
                    }
                    b']' if state == State::Element => state = State::After,
                    _ => match bare_length(&data[at..], last) {
                        Ok(Some(length)) => (at, state) = (at + length, State::After),
                        Ok(None) => incomplete!(VALUE),
                        Err(problem) => broken!(problem),
                    },
                }
            }
            if state == State::InString {
                rest_of_string!();
                state = State::After;
            }
            while state == State::After {
                if closer == 0 {
                    return (at, Outcome::Complete);
                }
                let problem = || if closer == b'}' { AFTER_MEMBER } else { AFTER_ELEMENT };
                match token!(problem()) {
                    b',' => state = if closer == b'}' { State::Key } else { State::Element },
                    byte if byte == closer => {
                        self.open.pop();
                        closer = self.open.last().copied().unwrap_or(0);
                    }
                    _ => broken!(problem()),
                }
                at += 1;
            }
        }
    }
}

const ONES: u64 = u64::from_ne_bytes([1; 8]);

/// The offset of the first quote, backslash or control character from `at` on.
#[inline(always)]
pub fn plain_end(data: &[u8], mut at: usize) -> usize {
    while let Some(bytes) = data.get(at..at + 8).and_then(<[u8]>::first_chunk) {
        let word = u64::from_le_bytes(*bytes);
        // Flipping bit 1 takes the quote to 0x20 and keeps control characters below it.
        let quote_or_control = (word ^ (ONES * 2)).wrapping_sub(ONES * 0x21);
        let backslash = (word ^ (ONES * u64::from(b'\\'))).wrapping_sub(ONES);
        let found = (quote_or_control | backslash) & !word & (ONES * 0x80);
        if found != 0 {
            return at + found.trailing_zeros() as usize / 8;
        }
        at += 8;
    }
    at + data[at..].iter().take_while(|&&byte| !matches!(byte, b'"' | b'\\' | ..0x20)).count()
}

/// Passes the spaces from `at` on, or most of them.
#[inline(always)]
fn indent_end(data: &[u8], mut at: usize) -> usize {
    while let Some(bytes) = data.get(at..at + 8).and_then(<[u8]>::first_chunk) {
        let others = u64::from_le_bytes(*bytes) ^ (ONES * u64::from(b' '));
        if others != 0 {
            return at + others.trailing_zeros() as usize / 8;
        }
        at += 8;
    }
    at
}

/// The length of a number, a word or a string without escapes, if `text` starts with a whole one.
/// Most values are such, and need no [`Grammar`].
#[inline(always)]
pub fn simple_length(text: &[u8]) -> Option<usize> {
    match text.first()? {
        b'"' => {
            let end = plain_end(text, 1);
            (text.get(end) == Some(&b'"')).then_some(end + 1)
        }
        b'{' | b'[' => None,
        _ => bare_length(text, false).ok()?,
    }
}

/// Whether all of `text` is a number as JSON writes it.
pub fn is_number(text: &[u8]) -> bool {
    matches!(text, [b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..])
        && number_length(text, true) == Ok(Some(text.len()))
}

/// The length of the number or word that `text` starts with, or `None` if it may go on.
#[inline(always)]
fn bare_length(text: &[u8], last: bool) -> Result<Option<usize>, Problem> {
    match text {
        [b't', b'r', b'u', b'e', ..] | [b'n', b'u', b'l', b'l', ..] => Ok(Some(4)),
        [b'f', b'a', b'l', b's', b'e', ..] => Ok(Some(5)),
        [b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..] => number_length(text, last),
        _ => rare_word_length(text),
    }
}

#[cold]
fn rare_word_length(text: &[u8]) -> Result<Option<usize>, Problem> {
    // The last three are not JSON, but Python writes them and jq reads them.
    for word in ["true", "false", "null", "NaN", "Infinity", "-Infinity"].map(str::as_bytes) {
        if text.starts_with(word) {
            return Ok(Some(word.len()));
        } else if word.starts_with(text) {
            return Ok(None);
        }
    }
    Err(VALUE)
}

#[inline]
fn number_length(text: &[u8], last: bool) -> Result<Option<usize>, Problem> {
    let digits = |from: usize| text[from..].iter().take_while(|b| b.is_ascii_digit()).count();
    let sign = usize::from(text[0] == b'-');
    let mut at = sign + digits(sign);
    let mut valid = text[sign] != b'0' || at == sign + 1;
    if text.get(at) == Some(&b'.') {
        let count = digits(at + 1);
        (at, valid) = (at + 1 + count, valid && count > 0);
    }
    if matches!(text.get(at), Some(b'e' | b'E')) {
        at += 1 + usize::from(matches!(text.get(at + 1), Some(b'+' | b'-')));
        let count = digits(at);
        (at, valid) = (at + count, valid && count > 0);
    }
    match at {
        LONGEST_NUMBER.. => Err(Problem::BadNumber),
        _ if at == text.len() && !last => Ok(None),
        _ if valid => Ok(Some(at)),
        _ => Err(Problem::BadNumber),
    }
}
