//! Spells grep's basic and extended dialects for the regex engines.

use super::guess;
use super::spelling::{ANY_BYTE, LINE_END, NEWLINE, Regex, WORD_END, WORD_START, literal};
use super::tokens::Token::{self, Atom, Bare, Escaped};
use crate::options::{Dialect, Options};

/// The largest count in `{}` that grep takes.
const MOST_REPEATS: u32 = 32767;

pub(super) fn spell(tokens: &[Token], options: Options) -> Result<Regex, &'static str> {
    let guessed = options.dialect.is_none();
    let dialect = options.dialect.unwrap_or_else(|| guess::dialect(tokens, options.first_group));
    let extended = dialect == Dialect::Extended;
    let backtracks = guess::has_back_reference(tokens);
    let mut speller = Speller {
        tokens,
        extended,
        guessed,
        multiline: options.multiline,
        captures: backtracks || options.first_group,
        backtracks,
        plain_parentheses: match (guessed, extended) {
            (true, true) => guess::plain_parentheses(tokens),
            (true, false) => guess::unpaired_escaped_parentheses(tokens),
            (false, _) => vec![false; tokens.len()],
        },
        at_branch_start: true,
        ..Speller::default()
    };
    let mut at = 0;
    while at < tokens.len() {
        at = speller.step(at)? + 1;
    }
    if !speller.groups.is_empty() {
        return Err(
            "a group is not closed; put a \\ before a sign that is meant as text, or use -F",
        );
    }
    Ok(if speller.backtracks {
        Regex::Backtracking(speller.out)
    } else {
        Regex::Linear(speller.out)
    })
}

/// A group that is still open.
struct Group {
    /// Where it starts in the output.
    start: usize,
    /// Its bit among the groups that a back-reference can name, or 0.
    bit: u16,
    /// The groups that were complete before it, and those that its earlier branches completed.
    complete_before: u16,
    complete_inside: u16,
}

#[derive(Default)]
struct Speller<'a> {
    tokens: &'a [Token],
    extended: bool,
    /// No dialect was asked for, so the habits of both are welcome.
    guessed: bool,
    multiline: bool,
    /// Groups remember their text, which costs the linear engine some of its shortcuts.
    captures: bool,
    backtracks: bool,
    plain_parentheses: Vec<bool>,
    out: String,
    /// Where in `out` the thing starts that a repeat would apply to, and whether it has one already.
    repeatable: Option<(usize, bool)>,
    groups: Vec<Group>,
    groups_opened: u32,
    /// As in grep, a back-reference must follow the end of its group, in the same branch.
    complete_groups: u16,
    at_branch_start: bool,
}

impl Speller<'_> {
    /// The token that is the operator `sign` in this dialect.
    fn operator(&self, sign: char) -> Token {
        if self.extended { Bare(sign) } else { Escaped(sign) }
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
            Bare(sign @ ('^' | '$'))
                if self.guessed && guess::is_hemmed_in(self.tokens, at, self.multiline) =>
            {
                self.atom(&literal(sign));
            }
            // `-U` is ripgrep's flag, so these are its anchors.
            Bare('^') if self.guessed && self.multiline => self.anchor("^"),
            Bare('$') if self.guessed && self.multiline => self.anchor(LINE_END),
            Escaped('A') if self.guessed && self.multiline && at_start => self.anchor(r"\A"),
            Escaped('z') if self.guessed && next.is_none() => {
                self.anchor(if self.multiline { r"\z" } else { LINE_END });
            }
            Bare('^') if self.extended || at_start => self.anchor("^"),
            Bare('$')
                if self.extended || next.is_none_or(|next| matches!(next, Escaped(')' | '|'))) =>
            {
                self.anchor(LINE_END);
            }
            Escaped(digit @ '1'..='9') => {
                if self.complete_groups & (1 << (digit as u8 - b'1')) == 0 {
                    return Err("a back-reference has no group before it; use -F for plain text");
                }
                self.atom(&format!(r"\g{{{digit}}}"));
            }
            Escaped('K') if self.guessed => {
                self.backtracks = true;
                self.anchor(r"\K");
            }
            Escaped('<') => self.anchor(WORD_START),
            Escaped('>') => self.anchor(WORD_END),
            Escaped(letter @ ('b' | 'B')) => self.anchor(&format!("(?:\\{letter})")),
            Escaped('`') if !self.guessed => self.anchor("^"),
            Escaped('\'') if !self.guessed => self.anchor(LINE_END),
            Escaped('d') => self.atom("[0-9]"),
            Escaped(letter @ ('D' | 's' | 'S' | 'w' | 'W' | 't')) => {
                self.atom(&format!("\\{letter}"))
            }
            Escaped('n') | Bare('\n') if self.guessed || self.multiline => self.atom(NEWLINE),
            Escaped('r') if self.guessed || self.multiline => self.atom(r"\r"),
            Bare(text) | Escaped(text) => self.atom(&literal(text)),
            Atom(ref spelled) => self.atom(spelled),
        }
        Ok(at)
    }

    fn operate(&mut self, sign: char, at: usize) -> Result<usize, &'static str> {
        match sign {
            '(' => return Ok(self.open_group(at)),
            ')' => match self.groups.pop() {
                Some(group) => {
                    self.out.push(')');
                    self.repeatable = Some((group.start, false));
                    self.complete_groups |= group.bit | group.complete_inside;
                }
                None if self.extended => self.atom(r"\)"),
                None => {
                    return Err("a \\) has no \\( before it; write ) for a plain one, or use -F");
                }
            },
            '|' => {
                let branch = std::mem::take(&mut self.complete_groups);
                if let Some(group) = self.groups.last_mut() {
                    group.complete_inside |= branch;
                    self.complete_groups = group.complete_before;
                }
                self.anchor("|");
                self.at_branch_start = true;
            }
            '{' => return self.count(at),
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

    fn count(&mut self, at: usize) -> Result<usize, &'static str> {
        const MALFORMED: &str = "a count must be like {2} or {2,5}; use -F for plain text";
        let close = self.operator('}');
        let Some((bounds, end)) = guess::count(self.tokens, at, &close) else {
            // In `a{}` and `a{1,2,3}` grep sees a count that is wrong, and in `a{x}` none at all.
            let mut rest = self.tokens[at + 1..].iter();
            let commas = rest.clone().take_while(|token| matches!(token, Bare('0'..='9' | ',')));
            let meant = commas.filter(|token| **token == Bare(',')).count() > 1
                || rest.next() == Some(&close);
            if !self.guessed && self.repeatable.is_some() && (meant || !self.extended) {
                return Err(MALFORMED);
            }
            self.atom(r"\{");
            return Ok(at);
        };
        if self.repeatable.is_none() && (self.guessed || !self.extended) {
            self.atom(r"\{");
            return Ok(at);
        }
        let number = |digits: &str| digits.parse::<u32>().ok();
        let too_large = |digits: &str| number(digits).is_none_or(|count| count > MOST_REPEATS);
        if bounds.split(',').any(|digits| !digits.is_empty() && too_large(digits)) {
            return Err("a count is over 32767; use a smaller one, or -F for plain text");
        }
        let least = if bounds.starts_with(',') { "0" } else { "" };
        self.repeat(&format!("{{{least}{bounds}}}"), '{');
        Ok(end)
    }

    fn open_group(&mut self, at: usize) -> usize {
        let rest = if self.extended { &self.tokens[at + 1..] } else { &[] };
        // What follows `(?` is passed on as it is: `(?=`, `(?<!`, `(?i)`, `(?:` and `(?P<name>`.
        let look_around = match rest {
            [Bare('?'), Bare('=' | '!' | '>'), ..] => Some(2),
            [Bare('?'), Bare('<'), Bare('=' | '!'), ..] => Some(3),
            _ => None,
        };
        let ends_opening = |token: &Token| matches!(token, Bare(':' | ')' | '>'));
        let length = match rest {
            [Bare('?'), ..] => {
                look_around.or(rest.iter().position(ends_opening).map(|end| end + 1))
            }
            _ => None,
        };
        let signs = rest[..length.unwrap_or(0)].iter().filter_map(|token| match token {
            Bare(sign) => Some(*sign),
            _ => None,
        });
        let opening: String = signs.collect();
        self.backtracks |= look_around.is_some();

        let numbered = opening.is_empty() || (look_around.is_none() && opening.ends_with('>'));
        if !opening.ends_with(')') {
            self.groups.push(Group {
                start: self.out.len(),
                bit: if numbered { 1_u16.checked_shl(self.groups_opened).unwrap_or(0) } else { 0 },
                complete_before: self.complete_groups,
                complete_inside: 0,
            });
        }
        self.groups_opened += u32::from(numbered);
        self.anchor(if opening.is_empty() && !self.captures { "(?:" } else { "(" });
        self.out += &opening;
        self.at_branch_start = true;
        at + length.unwrap_or(0)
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
