//! Spells a pattern of any dialect for the regex engine.

use regex_syntax::ast::ErrorKind;

use crate::tokens::Token::{self, Atom, Bare, Escaped};
use crate::tokens::{characters, raw_byte, tokens};
use crate::{Dialect, guess, perl};

const BACK_REFERENCE: &str = "back-references are not supported; match more widely, or use grep";
pub(crate) const LOOK_AROUND: &str =
    "look-around and \\K are not supported; match more widely, or use grep -P";
/// `.*` must cross a lone CR and bytes that are not UTF-8, or a line that holds one is missed.
pub(crate) const ANY_BYTE: &str = r"(?-u:[^\n])";

/// `$`, spelled so that it can be told from an escaped one.
pub(crate) const LINE_END: &str = "(?:$)";

/// The engine's spelling of `pattern`, or what is wrong with it and the fix.
pub fn translate(pattern: &[u8], dialect: Option<Dialect>) -> Result<String, String> {
    let regex: String = match dialect {
        _ if pattern.iter().all(|byte| byte.is_ascii_alphanumeric() || b"_ ".contains(byte)) => {
            return Ok(String::from_utf8_lossy(pattern).into_owned());
        }
        Some(Dialect::Fixed) => {
            return Ok(characters(pattern)
                .map(|each| each.map_or_else(raw_byte, literal))
                .collect());
        }
        Some(Dialect::Perl) => perl::spell(pattern)?,
        _ => {
            let tokens = tokens(pattern, dialect.is_none())?;
            let extended = dialect.unwrap_or_else(|| guess::dialect(&tokens)) == Dialect::Extended;
            Speller::new(&tokens, extended, dialect.is_none()).spell()?
        }
    };
    // The matcher wraps each pattern in a group, which would hide an error such as `a)(b`.
    let cause = match regex_syntax::ParserBuilder::new().utf8(false).build().parse(&regex) {
        Ok(_) => return Ok(regex),
        Err(regex_syntax::Error::Parse(error)) => match error.kind() {
            ErrorKind::UnsupportedBackreference => return Err(BACK_REFERENCE.into()),
            ErrorKind::UnsupportedLookAround => return Err(LOOK_AROUND.into()),
            kind => kind.to_string(),
        },
        Err(regex_syntax::Error::Translate(error)) => error.kind().to_string(),
        Err(_) => "it cannot be read".into(),
    };
    Err(format!("{cause}; put a \\ before a sign that is meant as text, or use -F"))
}

pub(crate) fn literal(character: char) -> String {
    regex_syntax::escape(character.encode_utf8(&mut [0; 4]))
}

struct Speller<'a> {
    tokens: &'a [Token],
    extended: bool,
    /// No dialect was asked for, so the habits of both are welcome.
    guessed: bool,
    plain_parentheses: Vec<bool>,
    out: String,
    /// Where in `out` the thing starts that a repeat would apply to, and whether it has one already.
    repeatable: Option<(usize, bool)>,
    groups: Vec<usize>,
    at_branch_start: bool,
}

impl<'a> Speller<'a> {
    fn new(tokens: &'a [Token], extended: bool, guessed: bool) -> Self {
        Self {
            tokens,
            extended,
            guessed,
            plain_parentheses: match (guessed, extended) {
                (true, true) => guess::plain_parentheses(tokens),
                (true, false) => guess::unpaired_escaped_parentheses(tokens),
                (false, _) => vec![false; tokens.len()],
            },
            out: String::new(),
            repeatable: None,
            groups: Vec::new(),
            at_branch_start: true,
        }
    }

    /// The token that is the operator `sign` in this dialect.
    fn operator(&self, sign: char) -> Token {
        if self.extended { Bare(sign) } else { Escaped(sign) }
    }

    fn spell(mut self) -> Result<String, &'static str> {
        let mut at = 0;
        while at < self.tokens.len() {
            at = self.step(at)? + 1;
        }
        Ok(self.out)
    }

    /// Spells the token at `at`, and returns the last one that it used.
    fn step(&mut self, at: usize) -> Result<usize, &'static str> {
        let at_start = std::mem::take(&mut self.at_branch_start);
        let token = &self.tokens[at];
        let next = self.tokens.get(at + 1);
        match *token {
            Bare(sign) | Escaped(sign)
                if "()|+?{".contains(sign)
                    && *token == self.operator(sign)
                    && !self.plain_parentheses[at] =>
            {
                return self.operate(sign, at);
            }
            Bare('*') => self.repeat("*", '*'),
            Bare('.') if next == Some(&Bare('*')) => self.atom(ANY_BYTE),
            Bare('.') => self.atom("."),
            // In `$HOME` and `a ^ b` an anchor could never match, so the sign is text.
            Bare(sign @ ('^' | '$')) if self.guessed && guess::is_hemmed_in(self.tokens, at) => {
                self.atom(&literal(sign));
            }
            Bare('^') if self.extended || at_start => self.anchor("^"),
            Bare('$')
                if self.extended || next.is_none_or(|next| matches!(next, Escaped(')' | '|'))) =>
            {
                self.anchor(LINE_END);
            }
            Escaped('1'..='9') => return Err(BACK_REFERENCE),
            Escaped('K') if self.guessed => return Err(LOOK_AROUND),
            Escaped('<') => self.anchor(r"\b{start}"),
            Escaped('>') => self.anchor(r"\b{end}"),
            Escaped(letter @ ('b' | 'B')) => self.anchor(&format!("(?:\\{letter})")),
            Escaped('`') if !self.guessed => self.anchor("^"),
            Escaped('\'') if !self.guessed => self.anchor(LINE_END),
            Escaped('d') => self.atom("[0-9]"),
            Escaped(letter @ ('D' | 's' | 'S' | 'w' | 'W' | 't')) => {
                self.atom(&format!("\\{letter}"))
            }
            Escaped(letter @ ('n' | 'r')) if self.guessed => self.atom(&format!("\\{letter}")),
            Bare(text) | Escaped(text) => self.atom(&literal(text)),
            Atom(ref spelled) => self.atom(spelled),
        }
        Ok(at)
    }

    fn operate(&mut self, sign: char, at: usize) -> Result<usize, &'static str> {
        match sign {
            '(' => return self.open_group(at),
            ')' => match self.groups.pop() {
                Some(start) => {
                    self.out.push(')');
                    self.repeatable = Some((start, false));
                }
                None if self.extended => self.atom(r"\)"),
                None => {
                    return Err("a \\) has no \\( before it; write ) for a plain one, or use -F");
                }
            },
            '|' => {
                self.anchor("|");
                self.at_branch_start = true;
            }
            '{' => match guess::count(self.tokens, at, &self.operator('}')) {
                Some((bounds, end)) if self.repeatable.is_some() => {
                    self.repeat(
                        &format!("{{{}{bounds}}}", if bounds.starts_with(',') { "0" } else { "" }),
                        '{',
                    );
                    return Ok(end);
                }
                _ if self.extended || self.guessed || self.repeatable.is_none() => self.atom(r"\{"),
                _ => {
                    return Err(
                        "a \\{ must start a count such as \\{2,5\\}; write { for a plain one",
                    );
                }
            },
            // ripgrep's lazy repeat.
            '?' if self.guessed && matches!(self.repeatable, Some((_, true))) => self.out.push('?'),
            // `i++` beside an alternative is still code.
            '+' if self.guessed && self.extended && self.tokens.get(at + 1) == Some(&Bare('+')) => {
                self.atom(r"\+");
                self.atom(r"\+");
                return Ok(at + 1);
            }
            _ => self.repeat(sign.encode_utf8(&mut [0; 4]), sign),
        }
        Ok(at)
    }

    fn open_group(&mut self, at: usize) -> Result<usize, &'static str> {
        self.groups.push(self.out.len());
        self.anchor("(?:");
        self.at_branch_start = true;
        let rest = &self.tokens[at + 1..];
        match rest {
            _ if !self.extended => {}
            [Bare('?'), Bare('=' | '!'), ..] | [Bare('?'), Bare('<'), Bare('=' | '!'), ..] => {
                return Err(LOOK_AROUND);
            }
            // `(?:`, `(?i:`, `(?i)` and `(?P<name>` are passed on as they are.
            [Bare('?'), ..]
                if let Some(end) =
                    rest.iter().position(|token| matches!(token, Bare(':' | ')' | '>'))) =>
            {
                self.out.truncate(self.out.len() - "?:".len());
                self.out.extend(rest[..=end].iter().filter_map(|token| match token {
                    Bare(sign) => Some(*sign),
                    _ => None,
                }));
                if rest[end] == Bare(')') {
                    self.groups.pop();
                }
                return Ok(at + 1 + end);
            }
            _ => {}
        }
        Ok(at)
    }

    fn atom(&mut self, spelled: &str) {
        self.repeatable = Some((self.out.len(), false));
        self.out += spelled;
    }

    fn anchor(&mut self, spelled: &str) {
        self.repeatable = None;
        self.out += spelled;
    }

    /// With nothing to repeat, `sign` is text, except that `grep -E` drops it.
    fn repeat(&mut self, spelled: &str, sign: char) {
        match self.repeatable {
            None if self.extended && !self.guessed => {}
            None => self.atom(&literal(sign)),
            Some((start, repeated)) => {
                // To the engine a second `?` would mean "lazy".
                if repeated {
                    self.out.insert_str(start, "(?:");
                    self.out.push(')');
                }
                self.out += spelled;
                self.repeatable = Some((start, true));
            }
        }
    }
}
