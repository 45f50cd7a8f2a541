//! The rules of a language that is written like C. Each language states how it differs.

use crate::line;
use crate::rules::{BraceRules, Rules};
use crate::scan::braces;
use crate::syntax::{Attachment, Syntax, slash_comment};
use crate::text::line_end;

pub const SYNTAX: Syntax = Syntax {
    comment: slash_comment,
    attachment: |_| Attachment::Adjacent,
    special: |lexer| lexer.plain_string(),
    has_preprocessor: false,
    line_break_ends: |_, _| false,
};

pub const BRACES: BraceRules = BraceRules {
    starts_statement: |_, _| false,
    scope_inside: |_| None,
    names_after_body: None,
    defines_in_expressions: false,
    has_hanging_lines: false,
};

pub const RULES: Rules = Rules {
    syntax: SYNTAX,
    header: |_, _| None,
    scan: braces::scan,
    braces: BRACES,
    prefilter: |_| false,
    line_header: line::statement_or_variant,
    reserved: &[],
    separator: ".",
};

/// The length of a comment that runs from `#` to the end of its line.
pub fn hash_comment(text: &[u8]) -> Option<usize> {
    text.starts_with(b"#").then(|| line_end(text, 0))
}

/// For languages in which `/** … */` documents the next definition.
pub fn doc_block(comment: &[u8]) -> Attachment {
    match comment {
        [b'/', b'*', b'*', next, ..] if *next != b'*' => Attachment::Next,
        _ => Attachment::Adjacent,
    }
}
