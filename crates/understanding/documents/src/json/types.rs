//! The six types of JSON's values.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum JsonType {
    Object,
    Array,
    String,
    Number,
    Boolean,
    Null,
}

impl JsonType {
    #[inline]
    pub fn starting_with(byte: u8) -> Option<Self> {
        match byte {
            b'{' => Some(Self::Object),
            b'[' => Some(Self::Array),
            b'"' => Some(Self::String),
            b'0'..=b'9' | b'-' | b'N' | b'I' => Some(Self::Number),
            b't' | b'f' => Some(Self::Boolean),
            b'n' => Some(Self::Null),
            _ => None,
        }
    }

    pub fn is_container(self) -> bool {
        matches!(self, Self::Object | Self::Array)
    }

    pub fn with_article(self) -> &'static str {
        ["an object", "an array", "a string", "a number", "a boolean", "null"][self as usize]
    }
}
