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
    Vertical(Move),
}

/// A move of the cursor between rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    Up(u16),
    Down(u16),
    /// To this row of the screen.
    To(u16),
    /// The cursor stays, and `Restore` brings it back here.
    Save,
    Restore,
}

/// A shortcut for by far the most common sequence: the length of the change of colour that `text`
/// starts with, or 0.
#[inline]
pub(crate) fn colour_length(text: &[u8]) -> usize {
    let [0x1b, b'[', body @ ..] = text else { return 0 };
    let end = body.iter().position(|byte| !matches!(byte, b'0'..=b';'));
    end.filter(|&end| body[end] == b'm').map_or(0, |end| end + 3)
}

/// The length of the escape sequence that `text` starts with, or 0.
#[inline]
pub fn sequence_length(text: &[u8]) -> usize {
    match (text.first(), colour_length(text)) {
        (Some(0x1b), 0) => {
            let mut sequence = Sequence::opened();
            let mut belongs = |&&byte: &&u8| {
                sequence.is_open() && !matches!(sequence.advance(byte), Effect::Broken)
            };
            1 + text[1..].iter().take_while(&mut belongs).count()
        }
        (_, length) => length,
    }
}

#[derive(Default)]
pub(crate) struct Sequence {
    state: State,
    parameter: u16,
    /// More numbers follow the first.
    is_list: bool,
    /// It has a private or intermediate byte, so it is none of the sequences that we act out.
    is_private: bool,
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
            Action::Param if byte.is_ascii_digit() && !self.is_list => {
                self.parameter =
                    self.parameter.saturating_mul(10).saturating_add(u16::from(byte - b'0'));
            }
            Action::Param => self.is_list = true,
            Action::Collect => self.is_private = true,
            Action::CsiDispatch if !self.is_private => return self.command(byte),
            Action::EscDispatch if !self.is_private => return short_command(byte),
            _ => {}
        }
        Effect::None
    }

    fn command(&self, letter: u8) -> Effect {
        let rows = self.parameter.max(1);
        let count = usize::from(rows);
        match (letter, self.parameter) {
            (b'H' | b'f' | b'd', _) => Effect::Vertical(Move::To(rows)),
            _ if self.is_list => Effect::None,
            (b'A' | b'F', _) => Effect::Vertical(Move::Up(rows)),
            (b'B' | b'E' | b'e', _) => Effect::Vertical(Move::Down(rows)),
            (b's', 0) => Effect::Vertical(Move::Save),
            (b'u', 0) => Effect::Vertical(Move::Restore),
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

/// A sequence of one byte after the escape character.
fn short_command(letter: u8) -> Effect {
    Effect::Vertical(match letter {
        b'M' => Move::Up(1),
        b'D' | b'E' => Move::Down(1),
        b'7' => Move::Save,
        b'8' => Move::Restore,
        b'c' => Move::To(1),
        _ => return Effect::None,
    })
}
