//! A group of lines that say the same thing.

use bounded_base::hash::mix;

use super::excerpt::excerpt;
use super::severity::{Level, Severity};
use super::template::Template;
use super::token::Token;

/// Enough for most messages, and few enough that a page holds some dozens.
const MESSAGE_BYTES: usize = 200;
const NAME_BYTES: usize = 80;

pub(super) struct Pattern {
    pub tokens: Vec<Token>,
    pub level: Option<Level>,
    pub severity: Severity,
    pub first_line: u64,
    pub count: u64,
    /// The level, the program and the message of its first line.
    pub example: Vec<u8>,
}

impl Pattern {
    /// A pattern with no lines counted yet.
    pub fn new(template: Template<'_>, first_line: u64) -> Self {
        let Template { mut tokens, level, severity, shown: [word, program, message] } = template;
        tokens.shrink_to_fit();
        let mut example = Vec::new();
        let mut parts = [(word, NAME_BYTES), (program, NAME_BYTES), (message, MESSAGE_BYTES)];
        // All are slices of one line, so this keeps the order that they have there.
        parts.sort_by_key(|(part, _)| part.as_ptr());
        for (part, most) in parts {
            if !example.is_empty() && !part.is_empty() {
                example.push(b' ');
            }
            example.extend(excerpt(part, most));
        }
        if example.is_empty() {
            example.extend(b"(blank)");
        }
        example.shrink_to_fit();
        Self { tokens, level, severity, first_line, count: 0, example }
    }

    /// Equal for patterns that may be merged.
    pub fn class(&self) -> u64 {
        class(self.level, self.severity)
    }

    pub fn key(&self) -> u64 {
        key(self.class(), &self.tokens)
    }

    /// The key of the pattern that [`Pattern::new`] would make.
    pub fn key_of(template: &Template<'_>) -> u64 {
        key(class(template.level, template.severity), &template.tokens)
    }
}

fn class(level: Option<Level>, severity: Severity) -> u64 {
    mix(0, level.map_or(0, |level| level as u64 + 1) << 8 | severity as u64)
}

fn key(class: u64, tokens: &[Token]) -> u64 {
    tokens.iter().fold(class, |hash, token| mix(hash, token.id().into()))
}
