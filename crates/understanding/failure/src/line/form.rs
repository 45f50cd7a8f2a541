//! The forms that tools in general give to places, stack frames, quoted source and lists.

pub(super) fn after_digits(text: &[u8]) -> &[u8] {
    &text[text.iter().take_while(|byte| byte.is_ascii_digit()).count()..]
}

/// The offset of the first line number that follows a file's name.
pub(super) fn location(text: &[u8]) -> Option<usize> {
    memchr::memchr3_iter(b':', b'(', b' ', text).find(|&at| match text[at..] {
        [b':' | b'(', b'1'..=b'9', ..] | [b':', b'[', b'1'..=b'9', ..] => {
            let name = text[..at].rsplit(|&byte| byte == b' ').next().unwrap_or_default();
            has_extension(name) && !name.windows(3).any(|part| part == b"://")
        }
        [b' ', b'l', b'i', b'n', b'e', b' ', b'1'..=b'9', ..] => true,
        _ => false,
    })
}

fn has_extension(name: &[u8]) -> bool {
    let length = name.iter().rev().take_while(|byte| byte.is_ascii_alphanumeric()).count();
    let (stem, extension) = name.split_at(name.len() - length);
    length <= 6 && extension.first().is_some_and(u8::is_ascii_alphabetic) && stem.ends_with(b".")
}

pub(super) fn is_stack_frame(text: &[u8], starts_with_place: bool) -> bool {
    // A place with no message, or with only the name of its function.
    let is_bare_place = || {
        text.splitn(2, |&byte| byte == b' ')
            .next()
            .is_some_and(|place| place.len() == text.len() || place.ends_with(b":in"))
    };
    let is_numbered_address = || {
        memchr::memchr(b'#', &text[..text.len().min(12)])
            .is_some_and(|at| after_digits(&text[at + 1..]).trim_ascii_start().starts_with(b"0x"))
    };
    let is_numbered_symbol = || {
        after_digits(text).strip_prefix(b": ").is_some_and(|symbol| {
            !symbol.contains(&b' ') || symbol.starts_with(b"<") || symbol.ends_with(b">")
        })
    };
    [&b"at "[..], b"from ", b"File \"", b"# /", b"# ./"].iter().any(|start| text.starts_with(start))
        || is_numbered_address()
        || starts_with_place && is_bare_place()
        || is_numbered_symbol()
}

/// Whether a stack frame lies in a runtime or an installed library, going by the usual folders
/// and namespaces.
pub(super) fn is_in_library(frame: &[u8]) -> bool {
    const PLACES: &str = "node_modules|node:|site-packages|dist-packages|/lib/python|/gems/|\
        /usr/lib|/usr/share|/usr/local/|/vendor/|/rustc/|/.cargo/|/pkg/mod/|: core::|: std::|\
        : __|: <|at java.|at jdk.|at sun.|at org.junit|at org.gradle|at org.apache.maven|at System.";
    PLACES.split('|').any(|place| contains(frame, place))
}

pub(crate) fn contains(text: &[u8], part: &str) -> bool {
    memchr::memchr_iter(part.as_bytes()[0], text).any(|at| text[at..].starts_with(part.as_bytes()))
}

pub(super) fn is_source(text: &[u8]) -> bool {
    let numbered = text.strip_prefix(b">").unwrap_or(text).trim_ascii_start();
    let rest = after_digits(numbered).trim_ascii_start();
    rest.starts_with(b"|") || rest.starts_with("│".as_bytes()) || matches!(text, [b'^' | b'~', ..])
}

pub(super) fn is_banner(text: &[u8]) -> bool {
    matches!(text, [first @ (b'=' | b'_' | b'-' | b'*'), second, third, ..] if first == second && first == third)
        && text.iter().any(u8::is_ascii_alphabetic)
}

/// Begins like `1) `, as test runners list failures.
pub(crate) fn is_list_item(text: &[u8]) -> bool {
    text.len() > 3 && text[0] != b')' && after_digits(text).starts_with(b") ")
}

/// Begins like `12:5 `, as linters list the places under a file's name.
pub(crate) fn starts_with_position(text: &[u8]) -> bool {
    matches!(text, [b'1'..=b'9', ..])
        && matches!(after_digits(text), [b':', column @ ..]
            if column.first().is_some_and(u8::is_ascii_digit) && after_digits(column).starts_with(b" "))
}

/// Has one of the marks that stand for a failed test only at an end of the line.
pub(super) fn has_failure_mark(text: &[u8]) -> bool {
    text.starts_with(b"[-] ") || text.ends_with(b" [E]")
}
