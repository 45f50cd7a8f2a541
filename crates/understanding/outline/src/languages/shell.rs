//! Shell scripts: sh, bash, ksh and zsh.
//!
//! A shell has no tokens in the sense of the other languages: whether `{`, `#` or `)` means
//! anything depends on where in a word and a command it stands. So this has its own reader.

use std::ops::Range;

use bounded_base::view::Result;

use super::defaults::RULES as DEFAULT;
use crate::definition::Scan;
use crate::occurrence::Occurrence;
use crate::rules::Rules;
use crate::scan::Builder;
use crate::syntax::{Header, SymbolKind};
use crate::text::{first_word, indentation, is_word_byte, line_end, lines};

pub static RULES: Rules = Rules { scan, prefilter, line_header, ..DEFAULT };

/// What a byte can stand in.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Context {
    /// `{ …; }`
    Group,
    /// `( … )`, `$( … )` or an array.
    Parentheses,
    /// From `case` to `esac`, where `)` ends a pattern.
    Case,
    DoubleQuotes,
    /// `${ … }`
    Expansion,
    /// `(( … ))`, where `<<` is a shift.
    Arithmetic,
}

/// A definition whose end has not come yet.
#[derive(Clone, Copy)]
struct Open {
    /// How many contexts are open around it.
    depth: usize,
    indentation: usize,
    is_variable: bool,
}

struct Reader<'a> {
    text: &'a [u8],
    at: usize,
    found: Builder<'a, Open>,
    contexts: Vec<Context>,
    /// Whether a command may start here, so that a word may be a keyword.
    at_command: bool,
    /// The words that end the here-documents which start on the next line.
    heredocs: Vec<&'a [u8]>,
    /// The start of the comment lines directly above.
    comment: Option<usize>,
    line: usize,
    /// Whether a `}` that is indented as a function is closes it, whatever else is open.
    by_indentation: bool,
}

fn scan(_: &Rules, text: &[u8]) -> Result<Scan> {
    let scan = Reader::read(text, false)?;
    if !scan.unbalanced {
        return Ok(scan);
    }
    Ok(Scan { unbalanced: true, ..Reader::read(text, true)? })
}

impl<'a> Reader<'a> {
    fn read(text: &'a [u8], by_indentation: bool) -> Result<Scan> {
        let mut reader = Self {
            text,
            at: 0,
            found: Builder::new(text),
            contexts: Vec::new(),
            at_command: true,
            heredocs: Vec::new(),
            comment: None,
            line: 0,
            by_indentation,
        };
        while reader.at < text.len() {
            reader.found.check_depth(reader.contexts.len(), reader.at)?;
            reader.step()?;
        }
        let unbalanced = !reader.contexts.is_empty();
        Ok(Scan { unbalanced, ..reader.found.finish(text.trim_ascii_end().len()) })
    }

    fn step(&mut self) -> Result<()> {
        use Context::{Arithmetic, DoubleQuotes, Expansion, Parentheses};
        let context = self.contexts.last().copied();
        let is_text = matches!(context, Some(DoubleQuotes | Expansion | Arithmetic));
        let was_at_command = std::mem::take(&mut self.at_command);
        match (context, &self.text[self.at..]) {
            (_, [b'\n', ..]) => self.end_line(is_text),
            (_, [b'\\', b'\r', b'\n', ..]) => self.at += 3,
            (_, [b'\\', ..]) => self.at += 2,
            (_, [b'$', b'(', b'(', ..]) => self.enter(Arithmetic, 3),
            (_, [b'$', b'(', ..]) => self.enter(Parentheses, 2),
            (_, [b'$', b'{', ..]) => self.enter(Expansion, 2),
            (_, [b'`', ..]) => self.skip_quoted(1, true),
            (Some(DoubleQuotes), [b'"', ..]) | (Some(Expansion), [b'}', ..]) => self.leave(1),
            (Some(DoubleQuotes), _) => self.at += 1,
            (_, [b'"', ..]) => self.enter(DoubleQuotes, 1),
            (_, [b'$', b'\'', ..]) => self.skip_quoted(2, true),
            // In `"${a:-don't}"` an apostrophe may stand alone.
            (Some(Expansion), [b'\'', rest @ ..]) if !closes_soon(rest) => self.at += 1,
            (_, [b'\'', ..]) => self.skip_quoted(1, false),
            (Some(Arithmetic), [b'(', ..]) => self.enter(Arithmetic, 1),
            (Some(Arithmetic | Parentheses), [b')', ..]) => self.leave(1),
            _ if is_text => self.at += 1,
            _ => self.step_in_command(was_at_command)?,
        }
        Ok(())
    }

    fn step_in_command(&mut self, at_command: bool) -> Result<()> {
        let rest = &self.text[self.at..];
        let starts_word =
            self.text[..self.at].last().is_none_or(|byte| b" \t\n;&|()".contains(byte));
        match rest {
            [b' ' | b'\t' | b'\r', ..] => (self.at, self.at_command) = (self.at + 1, at_command),
            [b';' | b'&' | b'|' | b')', ..] => (self.at, self.at_command) = (self.at + 1, true),
            [b'#', ..] if starts_word => self.at = line_end(self.text, self.at),
            [b'(', b'(', ..]
                if at_command || self.text[..self.at].trim_ascii_end().ends_with(b"for") =>
            {
                self.enter(Context::Arithmetic, 2);
            }
            [b'(', ..] => self.enter(Context::Parentheses, 1),
            [b'<', b'<', b'<', ..] => self.at += 3,
            [b'<', b'<', ..] => self.note_heredoc(),
            _ if at_command => self.start_command()?,
            // These end a test or a list, which `}` may follow with no `;`.
            [b']', b']', ..] if starts_word => (self.at, self.at_command) = (self.at + 2, true),
            _ => self.at += 1,
        }
        Ok(())
    }

    fn start_command(&mut self) -> Result<()> {
        let rest = &self.text[self.at..];
        let word = &rest
            [..rest.iter().take_while(|byte| !b" \t\r\n;&|()<>\"'`\\$".contains(byte)).count()];
        match word {
            b"{" => self.enter(Context::Group, 1),
            b"case" if rest.get(4) == Some(&b' ') => self.enter(Context::Case, 4),
            b"}" | b"esac" => {
                let context = if word == b"}" { Context::Group } else { Context::Case };
                if self.contexts.last() == Some(&context) {
                    self.leave(word.len())
                } else {
                    self.at += word.len()
                }
                self.at_command = true;
            }
            b"then" | b"else" | b"do" | b"if" | b"elif" | b"while" | b"until" | b"!" | b"time"
            | b"fi" | b"done" => {
                (self.at, self.at_command) = (self.at + word.len(), true);
            }
            _ => match header(self.text, self.at) {
                Some(header) if header.kind != SymbolKind::Value || self.contexts.is_empty() => {
                    self.open(header)?
                }
                _ => self.at += word.len().max(1),
            },
        }
        Ok(())
    }

    fn open(&mut self, header: Header) -> Result<()> {
        let is_variable = header.kind == SymbolKind::Value;
        self.end_variable();
        let start = self.comment.take().unwrap_or(self.at);
        (self.at, self.at_command) = (header.signature.end, !is_variable);
        let indentation = indentation(&self.text[self.line..]);
        self.found.open(
            header,
            start,
            Open { depth: self.contexts.len(), indentation, is_variable },
        )
    }

    fn enter(&mut self, context: Context, length: usize) {
        // `((` and `$((` are closed by two marks.
        if context == Context::Arithmetic && length > 1 {
            self.contexts.push(Context::Parentheses);
        }
        self.contexts.push(context);
        self.at += length;
        self.at_command = matches!(context, Context::Group | Context::Parentheses);
    }

    fn leave(&mut self, length: usize) {
        self.at_command = self.contexts.pop() == Some(Context::Parentheses)
            && self.text.get(self.at + 1) == Some(&b' ');
        self.at += length;
        if self
            .found
            .innermost()
            .is_some_and(|open| !open.is_variable && open.depth >= self.contexts.len())
        {
            self.found.close(self.at);
        }
    }

    fn end_variable(&mut self) {
        if self
            .found
            .innermost()
            .is_some_and(|open| open.is_variable && open.depth >= self.contexts.len())
        {
            self.found.close_statement(self.text[..self.at].trim_ascii_end().len());
        }
    }

    fn end_line(&mut self, is_text: bool) {
        self.end_variable();
        self.comment = match self.text[self.line..self.at].trim_ascii_start() {
            [b'#', b'!', ..] => None,
            [b'#', ..] if !is_text => self.comment.or(Some(self.line)),
            _ => None,
        };
        self.at += 1;
        if !is_text {
            self.at_command = true;
            for tag in std::mem::take(&mut self.heredocs) {
                let from = self.at.min(self.text.len());
                let last = lines(&self.text[from..]).find(|(_, line)| line.trim_ascii() == tag);
                self.at =
                    last.map_or(self.text.len(), |(start, line)| from + start + line.len() + 1);
            }
        }
        self.line = self.at.min(self.text.len());
        if self.by_indentation {
            self.realign();
        }
    }

    /// Drops what was left open in the function that the `}` on this line closes.
    fn realign(&mut self) {
        let line = &self.text[self.line..line_end(self.text, self.line)];
        if let Some(open) = self.found.innermost()
            && line.trim_ascii() == b"}"
            && indentation(line) == open.indentation
        {
            self.contexts.truncate(open.depth);
            self.contexts.push(Context::Group);
            self.at_command = true;
        }
    }

    /// Passes over a string whose opening quote is the last of the next `opening` bytes.
    fn skip_quoted(&mut self, opening: usize, escapes: bool) {
        let quote = self.text[self.at + opening - 1];
        self.at += opening;
        while let Some(&byte) = self.text.get(self.at) {
            self.at += if escapes && byte == b'\\' { 2 } else { 1 };
            if byte == quote {
                break;
            }
        }
    }

    fn note_heredoc(&mut self) {
        let rest = &self.text[self.at + 2..];
        let marks = rest.iter().take_while(|byte| b"- \t\\\"'".contains(byte)).count();
        let quote = rest[..marks].last().filter(|byte| b"\"'".contains(byte));
        let ends = |byte: &u8| {
            *byte == b'\n' || quote.map_or(b" \t\r;&|()<>".contains(byte), |quote| byte == quote)
        };
        let tag = rest[marks..].split(ends).next().unwrap_or_default();
        self.at += 2 + marks + tag.len() + usize::from(quote.is_some());
        if tag.first().is_some_and(|first| !first.is_ascii_digit()) {
            self.heredocs.push(tag);
        }
    }
}

/// Whether a quote closes on its line.
fn closes_soon(after_quote: &[u8]) -> bool {
    after_quote.iter().find(|byte| b"'\n".contains(byte)) == Some(&b'\'')
}

/// `name()`, `function name`, Bats's `@test "name"`, or a `NAME=` that starts its line.
fn header(text: &[u8], start: usize) -> Option<Header> {
    let after_blanks =
        |at: usize| at + text[at..].iter().take_while(|byte| b" \t".contains(byte)).count();
    let word_at = |at: usize| -> Range<usize> {
        let is_name_byte =
            |byte: &&u8| **byte != b'$' && (is_word_byte(**byte) || b"-:.+@/?!".contains(byte));
        at..at + text[at..].iter().take_while(is_name_byte).count()
    };
    let first = word_at(start);
    let keyword = &text[first.clone()];
    let has_keyword = matches!(keyword, b"function" | b"@test" | b"export" | b"readonly");
    let name = if has_keyword { word_at(after_blanks(first.end)) } else { first };
    let next = after_blanks(name.end);
    let (kind, name, end) = match &text[next..] {
        [quote @ (b'"' | b'\''), title @ ..] if keyword == b"@test" => {
            let end = next
                + 1
                + title.iter().take_while(|byte| **byte != b'\n').position(|byte| byte == quote)?;
            (SymbolKind::Test, next + 1..end, end + 1)
        }
        _ if name.is_empty() => return None,
        [b'=', ..] if next == name.end && (start == 0 || text[start - 1] == b'\n') => {
            let word = &text[name.clone()];
            let is_constant = first_word(word) == word && !word.iter().any(u8::is_ascii_lowercase);
            return is_constant.then(|| Header::new(SymbolKind::Value, name, start..next));
        }
        [b'(', ..] if text.get(after_blanks(next + 1)) == Some(&b')') => {
            (SymbolKind::Function, name, after_blanks(next + 1) + 1)
        }
        _ if keyword == b"function" => (SymbolKind::Function, name.clone(), name.end),
        _ => return None,
    };
    // A pattern such as `a@()` in a `case` has no body after it.
    let has_body = matches!(text[end..].trim_ascii_start(), [b'{' | b'(' | b'#', ..] | []);
    has_body.then(|| Header::new(kind, name, start..end))
}

fn prefilter(found: &Occurrence) -> bool {
    matches!(found.next(), b'(' | b'=') || found.previous_word() == b"function"
}

fn line_header(_: &Rules, found: &Occurrence) -> Option<Header> {
    header(found.text, found.code_start)
}
