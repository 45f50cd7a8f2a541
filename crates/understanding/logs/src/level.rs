//! The levels that lines declare.

/// In order of gravity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Level {
    Trace,
    Debug,
    Info,
    Notice,
    Warning,
    Error,
    Fatal,
}

impl Level {
    pub const GRAVEST_FIRST: [Self; 7] = [
        Self::Fatal,
        Self::Error,
        Self::Warning,
        Self::Notice,
        Self::Info,
        Self::Debug,
        Self::Trace,
    ];

    pub fn named(word: &[u8]) -> Option<Self> {
        Some(match lower_case(word, &mut [0; LONGEST])? {
            b"trace" | b"trc" | b"verbose" | b"finer" | b"finest" => Self::Trace,
            b"debug" | b"dbg" | b"fine" => Self::Debug,
            b"info" | b"inf" | b"information" => Self::Info,
            b"notice" => Self::Notice,
            b"warn" | b"wrn" | b"warning" => Self::Warning,
            b"error" | b"err" | b"severe" => Self::Error,
            b"fatal" | b"ftl" | b"crit" | b"critical" | b"alert" | b"emerg" | b"panic" => {
                Self::Fatal
            }
            _ => return None,
        })
    }

    /// The level that glog and Android write as one letter.
    pub fn lettered(letter: u8) -> Option<Self> {
        Some(match letter {
            b'V' => Self::Trace,
            b'D' => Self::Debug,
            b'I' => Self::Info,
            b'W' => Self::Warning,
            b'E' => Self::Error,
            b'F' => Self::Fatal,
            _ => return None,
        })
    }

    /// The level that Bunyan and Pino write as 10 to 60.
    pub fn numbered(number: &[u8]) -> Option<Self> {
        let [tens @ b'1'..=b'6', b'0'] = number else { return None };
        Self::lettered(b"VDIWEF"[usize::from(tens - b'1')])
    }

    pub fn name(self) -> &'static str {
        ["trace", "debug", "info", "notice", "warning", "error", "fatal"][self as usize]
    }
}

const LONGEST: usize = 16;

/// `None` for a word that is longer than any that is looked for.
pub(crate) fn lower_case<'a>(word: &[u8], buffer: &'a mut [u8; LONGEST]) -> Option<&'a [u8]> {
    let lower = buffer.get_mut(..word.len())?;
    lower.copy_from_slice(word);
    lower.make_ascii_lowercase();
    Some(lower)
}
