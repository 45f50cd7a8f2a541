//! What the lines above a line say about it, where the line alone cannot tell.

use crate::Language;
use crate::header::{self, Cursor, Place};
use crate::text::{first_word, indentation, is_word_byte, line_start};

/// How far back the start of an enum or a group is looked for.
const LOOK_BACK: usize = 32 << 10;

/// The lines above the one at `start`, nearest first, each with its offset.
fn lines_above(text: &[u8], mut start: usize) -> impl Iterator<Item = (usize, &[u8])> {
    let limit = start.saturating_sub(LOOK_BACK);
    std::iter::from_fn(move || {
        let end = start.checked_sub(1).filter(|&end| end >= limit)?;
        start = limit + line_start(&text[limit..], end - limit);
        Some((start, text[start..end].trim_ascii_end()))
    })
}

/// The place inside the enum or Go group that holds the line at `start`, going by indentation.
pub fn enclosing_list(language: Language, text: &[u8], start: usize, name: &[u8]) -> Option<Place> {
    let own = indentation(&text[start..]);
    // Only groups at the top of a Go file count, and their entries are one tab in.
    if language == Language::Go && own > 8 {
        return None;
    }
    let mut above = lines_above(text, start).filter(|(_, line)| !line.is_empty());
    let (opener, line) = loop {
        let (offset, line) = above.next()?;
        let code = line.trim_ascii_start();
        if indentation(line) >= own {
            // A list holds no statements, so in a function this ends within a few lines.
            let is_statement = match language {
                Language::Go => {
                    matches!(first_word(code), b"if" | b"for" | b"return")
                        && indentation(line) == own
                }
                _ => code.ends_with(b";") && !matches!(code, [b'/' | b'*', ..]),
            };
            // Nor does it hold a name twice, as a long table of values does.
            (!is_statement && first_word(code) != name).then_some(())?;
        } else if code.first().is_some_and(|&first| is_word_byte(first)) {
            break (offset, line);
        }
    };
    if language == Language::Go {
        return header::group_place(first_word(line))
            .filter(|_| line.contains(&b'(') && !line.ends_with(b"{"));
    }
    let header = header::recognize(&mut Cursor::at(language, &text[..start], opener), Place::File)?;
    header.body.map(|(_, inside)| inside).filter(|&inside| inside == Place::Variants)
}

/// The start of the line above, if it may hold the result type of a function named on this one.
pub fn type_on_line_above(language: Language, text: &[u8], start: usize) -> Option<usize> {
    if !language.is_c() && language != Language::Java {
        return None;
    }
    let (above, line) = lines_above(text, start).next()?;
    let (&first, &last) = (line.trim_ascii_start().first()?, line.last()?);
    (is_word_byte(first) && (is_word_byte(last) || b"*&>".contains(&last))).then_some(above)
}
