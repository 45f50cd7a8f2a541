//! Spans in Ruby: a definition ends at the `end` that is indented as it is.
//!
//! Which keywords and literals open something depends on what names mean when the code runs, so
//! layout is the better guide. Keywords are counted only where the layout leaves an `end` missing.

use bounded_base::view::Result;

use crate::definition::Scan;
use crate::rules::Rules;
use crate::scan::Builder;
use crate::syntax::{Ending, Lexer, Scope, SymbolKind, Token};
use crate::text::{first_word, indentation, lines};

#[derive(Clone, Copy)]
struct Open {
    indentation: usize,
    kind: SymbolKind,
    /// Whether only an `end` closes it.
    has_body: bool,
}

/// Lines that are not code.
enum Verbatim<'a> {
    Heredoc(&'a [u8]),
    /// From `=begin` to `=end`.
    Comment,
}

/// How the level of a line is told.
#[derive(Clone, Copy)]
enum Levels {
    Indentation,
    /// With the number of blocks and brackets that are open.
    Keywords(isize),
}

pub fn scan(rules: &'static Rules, text: &[u8]) -> Result<Scan> {
    let (by_layout, fits) = scan_by(rules, text, Levels::Indentation)?;
    if fits {
        return Ok(by_layout);
    }
    let (by_keywords, fits) = scan_by(rules, text, Levels::Keywords(0))?;
    Ok(if fits { by_keywords } else { by_layout })
}

/// Also tells whether every body found its `end`.
fn scan_by(rules: &'static Rules, text: &[u8], mut levels: Levels) -> Result<(Scan, bool)> {
    let mut found = Builder::<Open>::new(text);
    let mut fits = true;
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
                let lexer = Lexer::new(&rules.syntax, &text[..end], start);
                let level = levels.of_line(lexer);
                fits &= code_line(rules, &mut found, lexer, level, lead, code_end)?;
                verbatim = heredoc_tag(lexer).map(Verbatim::Heredoc);
                code_end = end;
            }
        }
    }
    while let Some(open) = found.innermost() {
        fits &= !open.has_body;
        found.close_statement(code_end);
    }
    fits &= matches!(levels, Levels::Indentation | Levels::Keywords(0));
    Ok((found.finish(code_end), fits))
}

impl Levels {
    fn of_line(&mut self, line: Lexer) -> usize {
        let Self::Keywords(open) = self else { return indentation(line.rest()) };
        let first = line.peek();
        let level = *open - isize::from(first.text == b"end" || first.closes());
        let mut before = Token::default();
        let mut in_condition = false;
        for token in line.tokens() {
            let is_keyword = !matches!(before.text, b"." | b":" | b"def" | b"@")
                && !matches!(line.text.get(token.end()), Some(b':' | b'?'));
            let starts = matches!(before.text, b"" | b"=" | b"(" | b";" | b"<" | b"then");
            *open += match token.text {
                _ if !is_keyword && token.is_word() => 0,
                b"while" | b"until" | b"for" if starts => {
                    in_condition = true;
                    1
                }
                b"if" | b"unless" => isize::from(starts),
                b"do" => isize::from(!in_condition),
                b"def" | b"class" | b"module" | b"case" | b"begin" => 1,
                b"end" => -1,
                _ => isize::from(token.opens()) - isize::from(token.closes()),
            };
            before = token;
        }
        level.max(0).unsigned_abs()
    }
}

/// Tells whether the line closed no body but by its `end`.
fn code_line<'a>(
    rules: &Rules,
    found: &mut Builder<'a, Open>,
    mut lexer: Lexer<'a>,
    indentation: usize,
    lead: usize,
    previous_end: usize,
) -> Result<bool> {
    let first = lexer.next();
    let header = found.header(rules, lexer, first, Scope::Unknown)?;
    let mut fits = true;
    let is_end = first.text == b"end";
    while let Some(open) = found.innermost().filter(|open| open.indentation >= indentation) {
        let is_level = open.indentation == indentation;
        if is_level && is_end {
            found.close(lexer.text.len());
            break;
        }
        // `rescue`, `private` and the text of strings stand left of the body that they are in,
        // and so does a class in a module that is not indented.
        let goes_on = match &header {
            Some(_) => is_level && open.has_body && open.kind == SymbolKind::Type,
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
        fits &= !open.has_body;
        found.close_statement(previous_end);
    }
    if let Some(mut header) = header {
        let has_body = header.ending == Ending::Body && !ends_on_its_line(lexer);
        let open = Open { indentation, kind: header.kind, has_body };
        if has_body && header.kind != SymbolKind::Test {
            // Parameters need no parentheses.
            header.signature.end =
                lexer.tokens().last().map_or(0, |last| last.end()).max(header.signature.end);
        }
        found.open(header, lead, open)?;
    }
    Ok(fits)
}

fn ends_on_its_line(mut lexer: Lexer) -> bool {
    let (mut last, mut before): (&[u8], &[u8]) = (b"", b"");
    loop {
        let token = lexer.next();
        let is_keyword = last == b"end" && !matches!(before, b"" | b"." | b":");
        if token.text.is_empty() || is_keyword && matches!(token.text, b"if" | b"unless" | b";") {
            return is_keyword;
        }
        (before, last) = (last, token.text);
    }
}

/// The word that ends the last heredoc that this line starts.
fn heredoc_tag(mut lexer: Lexer<'_>) -> Option<&[u8]> {
    let mut tag = None;
    loop {
        let token = lexer.next();
        let rest = match &lexer.text[token.start..] {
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
