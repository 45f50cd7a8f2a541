//! Spans in Ruby: a definition ends at the `end` that is indented as it is.
//!
//! Which keywords and literals open something depends on what names mean when the code runs, so
//! layout is the better guide.

use std::ops::Range;

use bounded_base::view::Result;

use super::{Builder, Definition};
use crate::Language;
use crate::header::{Ending, Kind, Place};
use crate::lexer::{Class, Lexer, Token};
use crate::text::{first_word, indentation, lines};

#[derive(Clone, Copy)]
struct Open {
    indentation: usize,
    kind: Kind,
    /// Whether only an `end` closes it.
    has_body: bool,
}

/// Lines that are not code.
enum Verbatim<'a> {
    Heredoc(&'a [u8]),
    /// From `=begin` to `=end`.
    Comment,
}

pub fn scan(text: &[u8]) -> Result<Vec<Definition>> {
    let mut found = Builder::<Open>::new(text);
    let mut verbatim = None;
    let mut comment_start = None;
    let mut code_end = 0;
    for (start, line) in lines(text) {
        let code = line.trim_ascii();
        let end = start + line.trim_ascii_end().len();
        match (&verbatim, code) {
            (Some(Verbatim::Heredoc(tag)), _) => {
                code_end = end;
                if code == *tag {
                    verbatim = None;
                }
            }
            (Some(Verbatim::Comment), _) if line.starts_with(b"=end") => verbatim = None,
            (Some(Verbatim::Comment), _) => {}
            (None, b"__END__") => break,
            (None, []) => comment_start = None,
            (None, [b'#', ..]) => comment_start = comment_start.or(Some(start)),
            (None, _) if line.starts_with(b"=begin") => {
                comment_start = comment_start.or(Some(start));
                verbatim = Some(Verbatim::Comment);
            }
            (None, _) => {
                let lead = comment_start.take().unwrap_or(start);
                code_line(&mut found, start..end, lead, code_end)?;
                verbatim = heredoc_tag(code).map(Verbatim::Heredoc);
                code_end = end;
            }
        }
    }
    while found.innermost().is_some() {
        found.close_statement(code_end);
    }
    Ok(found.definitions)
}

fn code_line(
    found: &mut Builder<Open>,
    line: Range<usize>,
    lead: usize,
    previous_end: usize,
) -> Result<()> {
    let indentation = indentation(&found.text[line.clone()]);
    let mut lexer = Lexer::new(Language::Ruby, &found.text[..line.end], line.start);
    let first = lexer.next();
    let header = found.header(lexer, first, Place::Unknown)?;
    let is_end = first.text == b"end";
    while let Some(open) = found.innermost().filter(|open| open.indentation >= indentation) {
        let is_level = open.indentation == indentation;
        if is_level && is_end {
            found.close(line.end);
            break;
        }
        // `rescue`, `private` and the text of strings stand left of the body that they are in,
        // and so does a class in a module that is not indented.
        let goes_on = match &header {
            Some(_) => is_level && open.has_body && open.kind == Kind::Type,
            None => {
                open.has_body
                    || is_level
                        && (first.closes()
                            || matches!(first.text, b"else" | b"elsif" | b"when" | b"rescue"))
            }
        };
        if goes_on {
            break;
        }
        found.close_statement(previous_end);
    }
    if let Some(mut header) = header {
        let has_body = header.ending == Ending::Body && !ends_on_its_line(lexer);
        let open = Open { indentation, kind: header.kind, has_body };
        if has_body {
            // Parameters need no parentheses.
            header.signature.end = last_token(lexer).end().max(header.signature.end);
        }
        found.open(header, lead, open)?;
    }
    Ok(())
}

fn last_token(mut lexer: Lexer) -> Token {
    let tokens = std::iter::repeat_with(|| lexer.next());
    tokens.take_while(|token| token.class != Class::End).last().unwrap_or_default()
}

fn ends_on_its_line(mut lexer: Lexer) -> bool {
    let (mut last, mut before): (&[u8], &[u8]) = (b"", b"");
    loop {
        let token = lexer.next();
        let is_keyword = last == b"end" && !matches!(before, b"" | b"." | b":");
        if token.class == Class::End || is_keyword && matches!(token.text, b"if" | b"unless" | b";")
        {
            return is_keyword;
        }
        (before, last) = (last, token.text);
    }
}

/// The word that ends the last heredoc that this line starts.
fn heredoc_tag(code: &[u8]) -> Option<&[u8]> {
    let mut lexer = Lexer::new(Language::Ruby, code, 0);
    let mut tag = None;
    loop {
        let token = lexer.next();
        let rest = match &code[token.start..] {
            [] => return tag,
            [b'<', b'<', rest @ ..] => rest,
            _ => continue,
        };
        let (is_marked, rest) = match rest {
            [b'~' | b'-', rest @ ..] => (true, rest),
            _ => (false, rest),
        };
        match rest {
            [quote @ (b'"' | b'\'' | b'`'), rest @ ..]
                if is_marked || rest.first().is_some_and(u8::is_ascii_uppercase) =>
            {
                tag = rest.split(|byte| byte == quote).next();
            }
            [b'A'..=b'Z' | b'_', ..] => tag = Some(first_word(rest)),
            [b'a'..=b'z', ..] if is_marked => tag = Some(first_word(rest)),
            _ => {}
        }
    }
}
