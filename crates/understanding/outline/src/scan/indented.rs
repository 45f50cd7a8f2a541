//! Blocks in a language that we do not know, told from indentation alone.
//!
//! A line with deeper lines under it is a definition if it stands at the margin or starts with a
//! word that defines something in many languages. So an `if` inside a function is not one.

use std::ops::Range;

use bounded_base::view::Result;

use super::{Builder, Definition};
use crate::header::{Ending, Header, Kind};
use crate::text::{first_word, indentation, is_word_byte, lines};

const KEYWORDS: &str = "class def defmacro defmethod defmodule defn defp defun enum fn fun func \
    function impl instance interface macro message method module namespace object package proc \
    procedure program service struct sub subroutine task trait type";

pub fn scan(text: &[u8]) -> Result<Vec<Definition>> {
    let mut found = Builder::<usize>::new(text);
    let mut code = lines(text).filter(|(_, line)| !line.trim_ascii().is_empty()).peekable();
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
        } else if has_body && !goes_on {
            let at = end - content.len();
            if let Some(name) = name(content, level == 0) {
                let header = Header {
                    kind: Kind::Function,
                    name: at + name.start..at + name.end,
                    aliases: 0..0,
                    owner: 0..0,
                    signature: at..end,
                    body: None,
                    ending: Ending::Body,
                };
                found.open(header, start, level)?;
            }
        }
        previous_end = end;
    }
    while found.innermost().is_some() {
        found.close(previous_end);
    }
    Ok(found.definitions)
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
    let is_name_byte = |byte: &u8| is_word_byte(*byte) || b".-?!/".contains(byte);
    let is_keyword = |word| KEYWORDS.split(' ').any(|keyword| keyword.as_bytes() == word);
    let head = content.strip_prefix(b"(").unwrap_or(content);
    let mut at = content.len() - head.len();
    let mut last = None;
    let mut after_keyword = false;
    // Modifiers such as `local` or `pub` may stand before the keyword.
    for position in 0.. {
        let word = at..at + content[at..].iter().take_while(|byte| is_name_byte(byte)).count();
        if word.is_empty() {
            break;
        }
        let defines = position < 3 && is_keyword(&content[word.clone()]);
        if after_keyword && !defines {
            return Some(word);
        }
        after_keyword = defines;
        at = content.len() - content[word.end..].trim_ascii_start().len();
        last = Some(word);
    }
    last.filter(|word| at_margin && is_word_byte(content[word.end - 1]))
}
