//! Checks one JSON value and finds its end, a buffer at a time.
//!
//! Nearly every byte of a large document passes through here and nowhere else, so this is the
//! hot loop: it builds nothing, does not recurse, and reads strings a word at a time.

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
const CLOSING_QUOTE: Problem = Problem::Expected("a closing quote");

#[derive(Debug, PartialEq)]
pub enum Outcome {
    Complete,
    /// Call again from the returned offset, with more bytes.
    Hungry,
    Broken(Problem),
}

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    FirstKey,
    Key,
    InKey,
    Colon,
    FirstElement,
    #[default]
    Value,
    InString,
    After,
}

#[derive(Default)]
pub struct Grammar {
    state: State,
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
        self.state = State::Value;
        self.open.clear();
        self.room = DEEPEST.saturating_sub(depth);
    }

    /// Reads on in `data`, which is `last` if nothing follows it. Returns where it stopped.
    pub fn run(&mut self, data: &[u8], last: bool) -> (usize, Outcome) {
        let mut at = 0;
        let mut state = self.state;
        let mut closer = self.open.last().copied().unwrap_or(0);
        self.line_breaks = 0;

        macro_rules! starve {
            ($problem:expr) => {{
                self.state = state;
                return if last {
                    (data.len(), Outcome::Broken($problem))
                } else {
                    (at, Outcome::Hungry)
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
                        None => starve!($problem),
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
                                starve!(CLOSING_QUOTE)
                            }
                            at += 6;
                        }
                        [] | [b'\\'] => starve!(CLOSING_QUOTE),
                        [b'\\', ..] => return (at, Outcome::Broken(Problem::BadEscape)),
                        _ => return (at, Outcome::Broken(Problem::ControlInString)),
                    }
                }
            };
        }

        // The states are tested in the order in which they follow each other, so that the
        // compiler turns most changes of state into falling through.
        loop {
            if matches!(state, State::FirstKey | State::Key) {
                match token!(KEY) {
                    b'"' => (at, state) = (at + 1, State::InKey),
                    b'}' if state == State::FirstKey => state = State::After,
                    _ => return (at, Outcome::Broken(KEY)),
                }
            }
            if state == State::InKey {
                rest_of_string!();
                state = State::Colon;
            }
            if state == State::Colon {
                if token!(COLON) != b':' {
                    return (at, Outcome::Broken(COLON));
                }
                (at, state) = (at + 1, State::Value);
            }
            if matches!(state, State::FirstElement | State::Value) {
                match token!(VALUE) {
                    b'"' => (at, state) = (at + 1, State::InString),
                    bracket @ (b'{' | b'[') => {
                        if self.open.len() >= self.room {
                            return (at, Outcome::Broken(Problem::TooDeep));
                        }
                        (closer, state) = match bracket {
                            b'{' => (b'}', State::FirstKey),
                            _ => (b']', State::FirstElement),
                        };
                        self.open.push(closer);
                        at += 1;
                        continue;
                    }
                    b']' if state == State::FirstElement => state = State::After,
                    _ => match bare_length(&data[at..], last) {
                        Ok(Some(length)) => (at, state) = (at + length, State::After),
                        Ok(None) => starve!(VALUE),
                        Err(problem) => return (at, Outcome::Broken(problem)),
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
                    b',' => state = if closer == b'}' { State::Key } else { State::Value },
                    byte if byte == closer => {
                        self.open.pop();
                        closer = self.open.last().copied().unwrap_or(0);
                    }
                    _ => return (at, Outcome::Broken(problem())),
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
