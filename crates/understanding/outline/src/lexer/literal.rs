//! Where strings, characters, numbers and regular expressions end.

use memchr::memmem;

use super::{Class, Lexer};
use crate::Language;
use crate::text::{first_word, is_word_byte, line_end};

/// Template literals are the only recursion. Deeper ones are read as plain strings.
const DEEPEST_TEMPLATE: u8 = 16;

/// The C++ standard's limit for the delimiter of a raw string.
const LONGEST_DELIMITER: usize = 16;

impl Lexer<'_> {
    /// The end of the literal that a quote or a slash starts here, if it starts one.
    pub(super) fn literal_end(&mut self) -> Option<usize> {
        use Language::{Go, Java, Python, Rust};
        let script = self.language.is_script();
        match (self.language, &self.text[self.at..]) {
            (Python | Java, rest @ ([b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..])) => {
                Some(self.long_string_end(&rest[..3]))
            }
            (Rust, [b'"', ..]) => Some(self.long_string_end(b"\"")),
            (Rust, [b'\'', rest @ ..]) if is_lifetime(rest) => None,
            (Go, [b'`', ..]) => Some(self.after(b"`", self.at + 1)),
            (_, [b'`', ..]) => script.then(|| self.template_end()),
            (_, [b'/', ..]) if !script || !expects_value(self.previous) => None,
            // An apostrophe in the text of a JSX element.
            (_, [b'\'', ..]) if script && self.touches_word() => None,
            _ => self.short_literal_end(),
        }
    }

    /// The end of the raw string that has `word` as its prefix, if there is one.
    pub(super) fn raw_string_end(&self, word: &[u8]) -> Option<usize> {
        let at = self.at + word.len();
        let rest = &self.text[at..];
        match (word, rest) {
            (b"r" | b"br" | b"cr", [b'"' | b'#', ..]) if self.language == Language::Rust => {
                let hashes = &rest[..rest.iter().take_while(|&&byte| byte == b'#').count()];
                (rest.get(hashes.len()) == Some(&b'"')).then_some(())?;
                let body = at + hashes.len() + 1;
                let closing = memchr::memchr_iter(b'"', &self.text[body..])
                    .map(|length| body + length + 1)
                    .find(|&end| {
                        let after = self.text[end..].iter().take_while(|&&byte| byte == b'#');
                        after.take(hashes.len()).count() == hashes.len()
                    });
                Some(closing.map_or(self.text.len(), |end| end + hashes.len()))
            }
            (b"R" | b"LR" | b"uR" | b"UR" | b"u8R", [b'"', rest @ ..]) if self.language.is_c() => {
                let length = rest.iter().take(LONGEST_DELIMITER + 1).position(|&b| b == b'(')?;
                let mut closing = [b'"'; LONGEST_DELIMITER + 2];
                closing[0] = b')';
                closing[1..=length].copy_from_slice(&rest[..length]);
                Some(self.after(&closing[..length + 2], at + length + 2))
            }
            _ => None,
        }
    }

    /// C and C++ separate digits with apostrophes.
    pub(super) fn number_end(&self, mut end: usize) -> usize {
        while let [b'\'', digits @ ..] = &self.text[end..]
            && self.language.is_c()
            && digits.first().is_some_and(u8::is_ascii_hexdigit)
        {
            end += 1 + first_word(digits).len();
        }
        end
    }

    fn touches_word(&self) -> bool {
        self.text[..self.at].last().is_some_and(|&byte| is_word_byte(byte))
            && !expects_value(self.previous)
    }

    fn after(&self, closing: &[u8], from: usize) -> usize {
        memmem::find(&self.text[from..], closing)
            .map_or(self.text.len(), |length| from + length + closing.len())
    }

    fn long_string_end(&self, quote: &[u8]) -> usize {
        let mut at = self.at + quote.len();
        while let Some(length) =
            self.text.get(at..).and_then(|rest| memchr::memchr2(quote[0], b'\\', rest))
        {
            at += length;
            if self.text[at..].starts_with(quote) {
                return at + quote.len();
            }
            at += if self.text[at] == b'\\' { 2 } else { 1 };
        }
        self.text.len()
    }

    /// A string or regular expression that has to close on its line.
    fn short_literal_end(&mut self) -> Option<usize> {
        if self.at < self.unquoted_until {
            return None;
        }
        let quote = self.text[self.at];
        let mut at = self.at + 1;
        let mut in_class = false;
        loop {
            match self.text[at..] {
                [b'\\', b'\r', b'\n', ..] => at += 2,
                [b'\\', _, ..] => at += 1,
                [] | [b'\n', ..] => break,
                [b'[', ..] => in_class = quote == b'/',
                [b']', ..] => in_class = false,
                [byte, ..] if byte == quote && !in_class => return Some(at + 1),
                _ => {}
            }
            at += 1;
        }
        self.unquoted_until = line_end(self.text, at);
        None
    }

    fn template_end(&mut self) -> usize {
        let mut at = self.at + 1;
        loop {
            match self.text[at..] {
                [] => return at,
                [b'`', ..] => return at + 1,
                [b'\\', _, ..] => at += 2,
                [b'$', b'{', ..] if self.nesting < DEEPEST_TEMPLATE => {
                    at = self.interpolation_end(at + 2);
                }
                _ => at += 1,
            }
        }
    }

    fn interpolation_end(&mut self, at: usize) -> usize {
        let mut inner = Lexer { at, previous: b"{", nesting: self.nesting + 1, ..*self };
        let mut depth = 1usize;
        while depth > 0 {
            let token = inner.next();
            match token.text {
                b"{" => depth += 1,
                b"}" => depth -= 1,
                _ if token.class == Class::End => break,
                _ => {}
            }
        }
        self.unquoted_until = inner.unquoted_until;
        inner.at
    }
}

/// `'a` is a lifetime and `'a'` a character.
fn is_lifetime(after_quote: &[u8]) -> bool {
    let name = first_word(after_quote);
    !name.is_empty() && after_quote.get(name.len()) != Some(&b'\'')
}

/// Whether JavaScript wants a value after this token, and not an operator.
fn expects_value(previous: &[u8]) -> bool {
    match previous {
        // `</` closes a JSX element.
        b")" | b"]" | b"}" | b"++" | b"--" | b"<" => false,
        b"return" | b"typeof" | b"case" | b"in" | b"of" | b"else" | b"throw" | b"yield"
        | b"await" | b"from" | b"import" | b"void" | b"do" => true,
        [b'"' | b'\'' | b'`' | b'/' | b'#', _, ..] => false,
        [first, ..] => !is_word_byte(*first),
        [] => true,
    }
}
