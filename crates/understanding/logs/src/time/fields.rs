//! The fields of JSON and logfmt that may hold a time: where they stand, and what their names say.

/// Whether a field of this name, such as `"time":`, usually holds the time of its entry.
pub(super) fn is_time_field(field: &[u8]) -> bool {
    const NAMES: [&str; 11] = [
        "time",
        "timestamp",
        "ts",
        "t",
        "date",
        "datetime",
        "asctime",
        "eventtime",
        "timemillis",
        "logtime",
        "realtimetimestamp",
    ];
    let letters = || field.iter().filter(|byte| byte.is_ascii_alphabetic());
    NAMES.iter().any(|name| letters().map(u8::to_ascii_lowercase).eq(name.bytes()))
}

/// What the name of a field or a column says of its values.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Named {
    Time,
    /// An id, a size or a duration, which can be spelled like a time.
    NoTime,
    Unknown,
}

impl Named {
    pub fn of(name: &[u8]) -> Self {
        const TIMES: &str = "at on ts time date datetime timestamp epoch unixtime mtime ctime when created updated \
                             modified start started";
        const OTHERS: &str =
            "id bytes size count number phone version duration elapsed hours length pace score";
        let parts = name.chunk_by(|a, b| {
            a.is_ascii_alphabetic()
                && (b.is_ascii_lowercase() || a.is_ascii_uppercase() && b.is_ascii_uppercase())
        });
        // The last word that says anything decides, as in `start_id` and `created_ms`.
        let meaning = |word: &[u8]| {
            let is_in = |list: &str| {
                list.split(' ').any(|known| word.eq_ignore_ascii_case(known.as_bytes()))
            };
            if is_in(OTHERS) { Some(Self::NoTime) } else { is_in(TIMES).then_some(Self::Time) }
        };
        let fallback = if is_time_field(name) { Self::Time } else { Self::Unknown };
        parts.rev().find_map(meaning).unwrap_or(fallback)
    }
}

/// `at` for `"at":` or `at=`.
pub(super) fn name_of(field: &[u8]) -> String {
    bounded_base::escape::name(field).trim_matches(['"', ':', '=', ' ']).to_owned()
}

/// The `"name":` or `name=` whose value starts right after `before`.
pub(super) fn field_before(before: &[u8]) -> Option<&[u8]> {
    let field = before.strip_suffix(b"\"").unwrap_or(before).trim_ascii_end();
    let start = match field {
        [name @ .., b'"', b':'] | [name @ .., b'"', b' ', b':'] => memchr::memrchr(b'"', name)?,
        // grep puts a file's name or a line's number and a colon before the first pair.
        [name @ .., b'='] => memchr::memrchr2(b' ', b':', name).map_or(0, |at| at + 1),
        _ => return None,
    };
    (field.len() - start <= 40).then(|| &field[start..])
}

/// Whether what follows `before` is in an object within the record.
pub(super) fn is_nested(before: &[u8]) -> bool {
    if memchr::memchr(b'{', before.get(1..).unwrap_or_default()).is_none() {
        return false;
    }
    let (mut depth, mut in_string, mut escaped) = (0, false, false);
    for &byte in before {
        match byte {
            b'"' if !escaped => in_string = !in_string,
            b'{' if !in_string => depth += 1,
            b'}' if !in_string => depth -= 1,
            _ => {}
        }
        escaped = byte == b'\\' && !escaped;
    }
    depth > 1
}
