//! Finds the end of an escape sequence, and what it does to the line.
//!
//! This uses the transition table of anstyle-parse and not its parser, which decodes UTF-8 and so
//! would lose invalid bytes.

use anstyle_parse::state::{Action, State, state_change};

/// What one byte of a sequence does.
pub(crate) enum Effect {
    None,
    /// The byte cannot belong to the sequence, which ends before it.
    Broken,
    Left(usize),
    Right(usize),
    /// Counted from 0.
    Column(usize),
    EraseToEnd,
    EraseToCursor,
    EraseLine,
}

/// A shortcut for by far the most common sequence: what follows it, if `input` begins with the
/// whole of a change of colour but its escape character.
pub(crate) fn after_colour(input: &[u8]) -> Option<&[u8]> {
    let body = input.strip_prefix(b"[")?;
    let end = body.iter().position(|byte| !matches!(byte, b'0'..=b'9' | b';'))?;
    body[end..].strip_prefix(b"m")
}

#[derive(Default)]
pub(crate) struct Sequence {
    state: State,
    parameter: u16,
    /// More than a single number came, so this is none of the sequences that we act out.
    elaborate: bool,
}

impl Sequence {
    /// The state after an escape character.
    pub(crate) fn opened() -> Self {
        Self { state: State::Escape, ..Self::default() }
    }

    pub(crate) fn is_open(&self) -> bool {
        self.state != State::Ground
    }

    pub(crate) fn advance(&mut self, byte: u8) -> Effect {
        let in_string = matches!(
            self.state,
            State::OscString | State::DcsPassthrough | State::DcsIgnore | State::SosPmApcString
        );
        if in_string && !byte.is_ascii() {
            // The table ends some strings at 0x9c, which is also part of many UTF-8 characters.
            return Effect::None;
        }
        let (next, action) = state_change(self.state, byte);
        // A terminal would go on waiting. We give up, so that a cut-off sequence hides no text.
        if matches!(byte, b'\n' | b'\r') || !byte.is_ascii() || action == Action::Execute {
            *self = Self::default();
            return Effect::Broken;
        }
        match next {
            State::Anywhere => {}
            State::Escape => *self = Self::opened(),
            _ => self.state = next,
        }
        match action {
            Action::Param if byte.is_ascii_digit() => {
                self.parameter =
                    self.parameter.saturating_mul(10).saturating_add(u16::from(byte - b'0'));
            }
            Action::Param | Action::Collect => self.elaborate = true,
            Action::CsiDispatch if !self.elaborate => return self.command(byte),
            _ => {}
        }
        Effect::None
    }

    fn command(&self, letter: u8) -> Effect {
        let count = usize::from(self.parameter.max(1));
        match (letter, self.parameter) {
            (b'C', _) => Effect::Right(count),
            (b'D', _) => Effect::Left(count),
            (b'G' | b'`', _) => Effect::Column(count - 1),
            (b'K' | b'J', 0) => Effect::EraseToEnd,
            (b'K', 1) => Effect::EraseToCursor,
            (b'K', 2) => Effect::EraseLine,
            _ => Effect::None,
        }
    }
}
