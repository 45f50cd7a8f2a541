//! Blocks in a language that we do not know, told from indentation alone.
//!
//! A line with deeper lines under it is a definition if it stands at the margin or starts with a
//! word that defines something in many languages. So an `if` inside a function is not one.

use std::ops::Range;

use bounded_base::view::Result;

use super::defaults::RULES as DEFAULT;
use crate::definition::Scan;
use crate::occurrence::Occurrence;
use crate::rules::Rules;
use crate::scan::Builder;
use crate::syntax::{Header, SymbolKind};
use crate::text::{first_word, indentation, is_listed, is_word_byte, line_end, lines};

pub static RULES: Rules = Rules { scan, prefilter, line_header, ..DEFAULT };

const KEYWORDS: &str = "class def defmacro defmethod defmodule defn defp defun enum fn fun func \
    function impl instance interface macro message method module namespace object package proc \
    procedure program service struct sub subroutine task trait type";

fn scan(_: &Rules, text: &[u8]) -> Result<Scan> {
    let mut found = Builder::<usize>::new(text);
    let mut code = lines(text).filter(|(_, line)| is_code(line.trim_ascii())).peekable();
    let mut previous_end = 0;
    while let Some((start, line)) = code.next() {
        let (level, content) = (indentation(line), line.trim_ascii());
        let end = start + line.trim_ascii_end().len();
        let goes_on = opens_body(content) || closes_body(content);
        while found.innermost().is_some_and(|open| open > level || open == level && !goes_on) {
            found.close(previous_end);
        }
        let has_body = code.peek().is_some_and(|(_, next)| {
            indentation(next) > level || indentation(next) == level && opens_body(next.trim_ascii())
        });
        if closes_body(content) && !has_body && found.innermost() == Some(level) {
            found.close(end);
        } else if has_body
            && !goes_on
            && let Some(header) = header(text, end - content.len()..end, level == 0)
        {
            found.open(header, start, level)?;
        }
        previous_end = end;
    }
    Ok(found.finish(previous_end))
}

fn prefilter(found: &Occurrence) -> bool {
    is_listed(found.previous_word(), KEYWORDS) || matches!(found.before, [.., b'.' | b':'])
}

fn line_header(_: &Rules, found: &Occurrence) -> Option<Header> {
    header(found.text, found.code_start..line_end(found.text, found.code_start), false)
}

/// In `function M.name`, the last part is the name and the rest its owner.
fn header(text: &[u8], line: Range<usize>, at_margin: bool) -> Option<Header> {
    let whole = name(&text[line.clone()], at_margin)?;
    let (start, end) = (line.start + whole.start, line.start + whole.end);
    let dot = text[start..end - 1].iter().rposition(|byte| b".:".contains(byte));
    let name = dot.map_or(start, |dot| start + dot + 1)..end;
    Some(Header::new(SymbolKind::Function, name, line).owned_by(start..start + dot.unwrap_or(0)))
}

/// A comment may stand at the margin inside a block.
fn is_code(content: &[u8]) -> bool {
    !matches!(content, [] | [b'#' | b';', ..] | [b'/', b'/', ..] | [b'-', b'-', ..])
}

fn opens_body(content: &[u8]) -> bool {
    matches!(content, b"{" | b"begin")
}

fn closes_body(content: &[u8]) -> bool {
    matches!(content, [b'}' | b')' | b']', ..] | [b'<', b'/', ..])
        || matches!(first_word(content), b"end" | b"endfunction" | b"endmodule" | b"endef")
}

/// The word after a keyword. At the margin, failing that, the word before `(`, `:`, `=` or `{`.
fn name(content: &[u8], at_margin: bool) -> Option<Range<usize>> {
    // A colon joins the parts of a name, as in Lua's `Class:method`, but does not end one.
    let is_in_name = |at: &usize| match content[*at..] {
        [b':', next, ..] => is_word_byte(next),
        [byte, ..] => is_word_byte(byte) || b".-?!/".contains(&byte),
        [] => false,
    };
    let mut at = match content {
        // Lisp's `(defun name`, and Objective-C's `- (void)name`.
        [b'(', ..] => 1,
        [b'-' | b'+', b' ', b'(', ..] => memchr::memchr(b')', content)? + 1,
        _ => 0,
    };
    let mut last = None;
    let mut after_keyword = false;
    // Modifiers such as `local` or `pub` may stand before the keyword.
    for position in 0.. {
        let word = at..at + (at..).take_while(is_in_name).count();
        if word.is_empty() {
            break;
        }
        let defines = position < 3 && is_listed(&content[word.clone()], KEYWORDS);
        if after_keyword && !defines {
            return Some(word);
        }
        after_keyword = defines;
        at = content.len() - content[word.end..].trim_ascii_start().len();
        last = Some(word);
    }
    last.filter(|word| at_margin && is_word_byte(content[word.end - 1]))
}
