//! Spans in Python: a definition ends before the next statement that is not indented under it.

use bounded_base::view::Result;

use super::{Builder, Definition};
use crate::Language;
use crate::header::{Kind, Place};
use crate::lexer::{Class, Gap, Lexer};
use crate::text::{indentation, line_start};

#[derive(Clone, Copy)]
struct Open {
    indentation: usize,
    inside: Place,
}

pub fn scan(text: &[u8]) -> Result<Vec<Definition>> {
    let mut found = Builder::<Open>::new(text);
    let mut lexer = Lexer::new(Language::Python, text, 0);
    let mut brackets = 0usize;
    let mut previous_end = 0;
    let mut decorators = None;
    loop {
        let token = lexer.next();
        if token.class == Class::End {
            close_from(&mut found, 0, previous_end);
            return Ok(found.definitions);
        }
        // These words cannot stand in brackets, so one left open does no harm beyond them.
        let is_keyword = matches!(token.text, b"def" | b"class");
        if token.gap != Gap::SameLine && (brackets == 0 || is_keyword) {
            brackets = 0;
            let indentation = indentation(&text[line_start(text, token.start)..]);
            close_from(&mut found, indentation, previous_end);
            let start = decorators.take().unwrap_or(token.start);
            let place = found.innermost().map_or(Place::File, |open| open.inside);
            if token.text == b"@" {
                decorators = Some(start);
            } else if let Some(header) = found.header(lexer, token, place)? {
                let inside = match header.kind {
                    Kind::Type => Place::Members,
                    Kind::Function => Place::Body,
                    _ => Place::Expression,
                };
                found.open(header, start, Open { indentation, inside })?;
            }
        }
        brackets = (brackets + usize::from(token.opens())).saturating_sub(token.closes().into());
        previous_end = token.end();
    }
}

fn close_from(found: &mut Builder<Open>, indentation: usize, end: usize) {
    while let Some(open) = found.innermost().filter(|open| open.indentation >= indentation) {
        match open.inside {
            Place::Expression => found.close_statement(end),
            _ => found.close(end),
        }
    }
}
