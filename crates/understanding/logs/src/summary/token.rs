//! One word or slot of a pattern, in four bytes.

/// How likely it is that a word is really a value, going by its own line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Doubt {
    /// It opens the message, is a key, or tells of trouble.
    None,
    /// It looks like a state, such as `started`.
    Slight,
    Fair,
    /// It follows `key=`.
    Strong,
}

/// The hash of a word, with its [`Doubt`] in the two lowest bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Token(u32);

impl Token {
    /// Stands for a run of values.
    pub const SLOT: Self = Self(Doubt::Strong as u32);

    pub fn word(hash: u64, doubt: Doubt) -> Self {
        // The third bit keeps every word apart from a slot.
        Self((hash as u32) << 3 | 0b100 | doubt as u32)
    }

    /// Equal for the same word, wherever it stands.
    pub fn id(self) -> u32 {
        self.0 >> 2
    }

    pub fn doubt(self) -> Doubt {
        [Doubt::None, Doubt::Slight, Doubt::Fair, Doubt::Strong][self.0 as usize & 0b11]
    }

    /// What must agree for another position to be compared. The values of fields need not, as
    /// several of them often vary at once.
    pub fn context(self) -> u64 {
        if self.doubt() == Doubt::Strong { Self::SLOT.id() } else { self.id() }.into()
    }
}
