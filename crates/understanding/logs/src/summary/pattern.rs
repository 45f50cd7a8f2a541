//! A group of lines that say the same thing.

use bounded_base::hash::mix;

use super::example::Example;
use super::severity::Severity;
use super::template::Template;
use super::token::Token;
use crate::level::Level;

pub(super) struct Pattern {
    pub tokens: Vec<Token>,
    pub level: Option<Level>,
    pub severity: Severity,
    pub first_line: u64,
    pub count: u64,
    pub example: Example,
}

impl Pattern {
    /// A pattern with no lines counted yet.
    pub fn new(template: Template<'_>, example: Example, first_line: u64) -> Self {
        let Template { mut tokens, level, severity, .. } = template;
        tokens.shrink_to_fit();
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
