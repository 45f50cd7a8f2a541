//! Just enough of bash's grammar to find a line's last pipeline.

use std::ops::Range;

/// Where each stage is in the line.
pub(super) type Pipeline = Vec<Range<usize>>;

const CLOSING_WORDS: [&str; 8] = ["}", "then", "elif", "else", "fi", "do", "done", "esac"];
const METACHARACTERS: &[u8] = b" \t\n;&|<>()";
const MOST_DEPTH: usize = 200;

/// The pipelines of several stages that stand last in `line`: one, or one for each branch of a last
/// `if` or `case`. None is given that is negated or in the background, or if the line is malformed.
pub fn last_pipelines(line: &[u8]) -> Vec<Pipeline> {
    let mut parser = Parser { line, at: 0, token_end: 0, depth: 0, delimiters: Vec::new() };
    let last = parser.list().unwrap_or_default();
    if parser.rest().is_empty() { last } else { Vec::new() }
}

/// Each method gives `None` at a syntax error.
struct Parser<'a> {
    line: &'a [u8],
    at: usize,
    token_end: usize,
    depth: usize,
    /// Those of the here-documents that start at the next newline.
    delimiters: Vec<Vec<u8>>,
}

impl<'a> Parser<'a> {
    fn list(&mut self) -> Option<Vec<Pipeline>> {
        let mut last = Vec::new();
        loop {
            self.skip_lines();
            if self.is_at_end_of_list() {
                return Some(last);
            }
            last = self.pipeline()?;
            if self.is_at_end_of_list() || self.eat("&&") || self.eat("||") || self.eat(";") {
                continue;
            } else if self.eat("&") {
                last.clear();
            }
        }
    }

    fn list_up_to(&mut self, word: &str) -> Option<Vec<Pipeline>> {
        let last = self.list()?;
        self.eat(word).then_some(last)
    }

    fn pipeline(&mut self) -> Option<Vec<Pipeline>> {
        let mut negated = false;
        while self.sees("!") || self.sees("time") {
            negated |= self.eat("!");
            let _ = self.eat("time") && self.eat("-p");
        }
        let mut stages = Vec::new();
        let inner = loop {
            self.skip_blanks();
            let start = self.at;
            let inner = self.nested(Self::command)?;
            stages.push(start..self.token_end);
            if self.sees("||") || !(self.eat("|&") || self.eat("|")) {
                break inner;
            }
            self.skip_lines();
        };
        Some(match stages.len() {
            _ if negated => Vec::new(),
            1 => inner,
            _ => vec![stages],
        })
    }

    fn command(&mut self) -> Option<Vec<Pipeline>> {
        let last = if self.sees("((") {
            self.brackets(b'(', b')').map(|()| Vec::new())?
        } else if self.eat("(") {
            self.list_up_to(")")?
        } else if self.eat("{") {
            self.list_up_to("}")?
        } else if self.eat("if") {
            self.branches()?
        } else if self.eat("while") || self.eat("until") {
            self.list_up_to("do")?;
            self.list_up_to("done")?
        } else if self.eat("for") || self.eat("select") {
            self.skip_to("do")?;
            self.list_up_to("done")?
        } else if self.eat("case") {
            self.skip_to("in")?;
            self.cases()?
        } else if self.eat("[[") {
            self.skip_to("]]").map(|()| Vec::new())?
        } else {
            return self.simple_command().map(|()| Vec::new());
        };
        while !self.is_at_end_of_list() && self.word_or_redirection()? {}
        Some(last)
    }

    /// Also the definition of a function, whose body does not run where it stands.
    fn simple_command(&mut self) -> Option<()> {
        let defines = self.eat("function");
        self.word_or_redirection()?.then_some(())?;
        if (self.eat("(") && self.eat(")")) || defines {
            self.skip_lines();
            return self.nested(Self::command).map(drop);
        }
        while self.word_or_redirection()? {}
        Some(())
    }

    fn branches(&mut self) -> Option<Vec<Pipeline>> {
        let mut last = Vec::new();
        loop {
            self.list_up_to("then")?;
            last.extend(self.list()?);
            if !self.eat("elif") {
                break;
            }
        }
        if self.eat("else") {
            last.extend(self.list()?);
        }
        self.eat("fi").then_some(last)
    }

    fn cases(&mut self) -> Option<Vec<Pipeline>> {
        let mut last = Vec::new();
        loop {
            self.skip_lines();
            if self.eat("esac") {
                return Some(last);
            }
            self.skip_to(")")?;
            last.extend(self.list()?);
            let _ = self.eat(";;&") || self.eat(";;") || self.eat(";&");
        }
    }

    /// Passes all words and operators up to and including `token`.
    fn skip_to(&mut self, token: &str) -> Option<()> {
        loop {
            self.skip_lines();
            if self.eat(token) {
                return Some(());
            } else if self.word()?.is_empty() {
                self.advance(1)?;
            }
        }
    }

    /// False where the command ends.
    fn word_or_redirection(&mut self) -> Option<bool> {
        if self.eat("<(") || self.eat(">(") {
            self.list_up_to(")")?;
        } else if !self.sees("<<<") && (self.eat("<<-") || self.eat("<<")) {
            self.skip_blanks();
            let unquoted = self.word()?.iter().filter(|byte| !b"\\'\"".contains(byte));
            self.delimiters.push(unquoted.copied().collect());
        } else if !["<<<", ">&", "<&", ">|", "&>", "<", ">"].iter().any(|sign| self.eat(sign)) {
            return Some(!self.word()?.is_empty());
        }
        Some(true)
    }

    fn word(&mut self) -> Option<&'a [u8]> {
        let start = self.at;
        loop {
            match self.rest() {
                // An array, or one of the extended globs.
                [b'=' | b'?' | b'*' | b'+' | b'@' | b'!', b'(', ..] => self.brackets(b'(', b')')?,
                [byte, ..] if !METACHARACTERS.contains(byte) => self.piece(false)?,
                _ => return Some(&self.line[start..self.at]),
            }
        }
    }

    /// Passes one byte of a word, or all of a quotation or expansion.
    fn piece(&mut self, in_quotes: bool) -> Option<()> {
        match self.rest() {
            [b'\\', ..] => self.advance(2),
            [b'\'', rest @ ..] if !in_quotes => self.advance(2 + memchr::memchr(b'\'', rest)?),
            [b'$', b'\'', ..] if !in_quotes => self.advance(1).and_then(|()| self.escaped_text()),
            [b'`', ..] => self.escaped_text(),
            [b'"', ..] => self.nested(|parser| {
                parser.advance(1)?;
                while *parser.rest().first()? != b'"' {
                    parser.piece(true)?;
                }
                parser.advance(1)
            }),
            [b'$', b'{', ..] => self.brackets(b'{', b'}'),
            [b'$', b'(', b'(', ..] => self.brackets(b'(', b')'),
            [b'$', b'(', ..] => self.advance(2).and_then(|()| self.list_up_to(")")).map(drop),
            _ => self.advance(1),
        }
    }

    /// Passes a quotation in which only the backslash has a meaning.
    fn escaped_text(&mut self) -> Option<()> {
        let quote = self.rest()[0];
        self.advance(1)?;
        while let Some(&byte) = self.rest().first().filter(|&&byte| byte != quote) {
            self.advance(if byte == b'\\' { 2 } else { 1 })?;
        }
        self.advance(1)
    }

    /// Passes the next `open`, and all up to the `close` that matches it.
    fn brackets(&mut self, open: u8, close: u8) -> Option<()> {
        self.advance(memchr::memchr(open, self.rest())? + 1)?;
        self.nested(|parser| {
            loop {
                match *parser.rest().first()? {
                    byte if byte == close => return parser.advance(1),
                    b'(' if open == b'(' => parser.brackets(open, close)?,
                    _ => parser.piece(false)?,
                }
            }
        })
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.depth += 1;
        let parsed = if self.depth < MOST_DEPTH { parse(self) } else { None };
        self.depth -= 1;
        parsed
    }

    fn is_at_end_of_list(&mut self) -> bool {
        [")", ";;", ";&"].iter().chain(&CLOSING_WORDS).any(|token| self.sees(token))
            || self.rest().is_empty()
    }

    /// Whether `token` comes next: an operator, or else a word that stands alone.
    fn sees(&mut self, token: &str) -> bool {
        self.skip_blanks();
        let is_operator = METACHARACTERS.contains(&token.as_bytes()[0]);
        self.rest().strip_prefix(token.as_bytes()).is_some_and(|rest| {
            is_operator || rest.first().is_none_or(|next| METACHARACTERS.contains(next))
        })
    }

    fn eat(&mut self, token: &str) -> bool {
        self.sees(token) && self.advance(token.len()).is_some()
    }

    fn advance(&mut self, bytes: usize) -> Option<()> {
        self.rest().get(..bytes)?;
        self.at += bytes;
        self.token_end = self.at;
        Some(())
    }

    fn skip_blanks(&mut self) {
        loop {
            self.at += match self.rest() {
                [b' ' | b'\t', ..] => 1,
                [b'\\', b'\n', ..] => 2,
                [b'#', ..] => self.rest_of_line().len(),
                _ => return,
            };
        }
    }

    /// Also passes newlines, and the here-documents that follow them.
    fn skip_lines(&mut self) {
        while self.sees("\n") {
            for delimiter in std::mem::take(&mut self.delimiters) {
                while !self.rest().is_empty() {
                    self.at += 1;
                    let text = self.rest_of_line();
                    self.at += text.len();
                    if text
                        .strip_suffix(&delimiter[..])
                        .is_some_and(|indent| indent.iter().all(|&byte| byte == b'\t'))
                    {
                        break;
                    }
                }
            }
            self.at = self.line.len().min(self.at + 1);
        }
    }

    fn rest(&self) -> &'a [u8] {
        &self.line[self.at..]
    }

    fn rest_of_line(&self) -> &'a [u8] {
        self.rest().split(|&byte| byte == b'\n').next().unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::last_pipelines;

    #[test]
    fn the_stages_of_the_last_pipeline_are_found() {
        for (line, expected) in [
            ("a 2>&1 | b -x |& c >out # d | e", "a 2>&1·b -x·c >out"),
            ("x | y; cd z && time a |\n b;\n", "a·b"),
            ("(cd x && a | b) >log", "a·b"),
            ("a | while read x; do y | z; done", "a·while read x; do y | z; done"),
            ("if x | y; then a | b; elif z; then :; else c | d; fi", "a·b, c·d"),
            ("for x in do_it 'a|b'; do a | b; done", "a·b"),
            ("case $x in (y|z) a | b;; *) c ;; esac", "a·b"),
            ("a <<'E' | b\nit's | (\nE\n", "a <<'E'·b"),
            ("a \"$(c <<E\n')\nE\n)\" | b", "a \"$(c <<E\n')\nE\n)\"·b"),
            (
                "f() { x | y; }; v=(1 2); [[ a =~ (b|c) ]] && f ${v#|} | b <(c | d)",
                "f ${v#|}·b <(c | d)",
            ),
            ("a $'\\'|' `c | d` $((1|2)) \\| \"|\" '|'; ((1|2))", ""),
            ("a | b || true", ""),
            ("! a | b", ""),
            ("a | b &", ""),
            ("a | b; exit 0", ""),
            ("a | 'b", ""),
            ("a | b)", ""),
        ] {
            let spell = |stages: Vec<_>| {
                stages.into_iter().map(|at| &line[at]).collect::<Vec<&str>>().join("·")
            };
            let found: Vec<_> = last_pipelines(line.as_bytes()).into_iter().map(spell).collect();
            assert_eq!(found.join(", "), expected, "{line}");
        }
    }

    proptest! {
        #![proptest_config(bounded_testing::seeded(2000))]

        #[test]
        fn stages_lie_in_order_within_any_line(
            line in r#"(a|[ \n|&;(){}<>'"`\\$#!=]| \| |if |; then |; fi|case a in |<<a|time ){0,30}"#,
        ) {
            let stages = last_pipelines(line.as_bytes()).concat();
            let bounds = stages.iter().flat_map(|stage| [stage.start, stage.end]);
            prop_assert!(bounds.chain([line.len()]).is_sorted());
        }
    }
}
