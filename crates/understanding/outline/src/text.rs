//! Lines and words in bytes that need not be UTF-8.

/// Every byte outside ASCII counts as a letter, so that names in any script stay whole.
#[inline]
pub fn is_word_byte(byte: u8) -> bool {
    const TABLE: [bool; 256] = {
        let mut table = [true; 256];
        let mut byte = 0u8;
        while byte.is_ascii() {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$';
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}

#[inline]
pub fn first_word(text: &[u8]) -> &[u8] {
    &text[..text.iter().take_while(|&&byte| is_word_byte(byte)).count()]
}

#[inline]
pub fn last_word(text: &[u8]) -> &[u8] {
    &text[text.len() - text.iter().rev().take_while(|&&byte| is_word_byte(byte)).count()..]
}

pub fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    text.split(|&byte| !is_word_byte(byte)).filter(|word| !word.is_empty())
}

pub fn line_start(text: &[u8], at: usize) -> usize {
    memchr::memrchr(b'\n', &text[..at]).map_or(0, |newline| newline + 1)
}

/// The offset of the next `\n`, or the end of the text.
pub fn line_end(text: &[u8], at: usize) -> usize {
    memchr::memchr(b'\n', &text[at..]).map_or(text.len(), |length| at + length)
}

/// Each line with its offset and without its `\n`.
pub fn lines(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let start = next;
        (start < text.len()).then(|| {
            let end = line_end(text, start);
            next = end + 1;
            (start, &text[start..end])
        })
    })
}

/// The width of the blanks that start `line`, with a tab stop every eight columns.
pub fn indentation(line: &[u8]) -> usize {
    let mut width = 0;
    for byte in line {
        match byte {
            b' ' => width += 1,
            b'\t' => width += 8 - width % 8,
            _ => break,
        }
    }
    width
}

/// Whether `word` is one of the words in `list`, which are separated by single spaces.
pub fn is_listed(word: &[u8], list: &str) -> bool {
    list.as_bytes().split(|&byte| byte == b' ').any(|listed| listed == word)
}

/// The bytes at the start of `text` that are all `mark`.
pub fn run_of(mark: u8, text: &[u8]) -> &[u8] {
    &text[..text.iter().take_while(|&&byte| byte == mark).count()]
}
