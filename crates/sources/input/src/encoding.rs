//! Character encodings: their names, their byte order marks, and decoding into UTF-8.
//!
//! What cannot be decoded comes out as bytes that are not UTF-8, and never as U+FFFD. It is then
//! shown, noted and guarded like any invalid byte.

use std::hash::{Hash, Hasher};
use std::io::Read;

use encoding_rs::{DecoderResult, UTF_8, UTF_16BE, UTF_16LE};

use crate::filter::{Filter, Filtered};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    /// One that browsers know.
    Web(&'static encoding_rs::Encoding),
    Utf32 {
        big_endian: bool,
    },
    /// A code page of the Windows console, with the characters of its bytes from 128 up.
    Console {
        name: &'static str,
        upper_half: &'static str,
    },
    /// The bytes as they are, even if they start like an archive or a BOM.
    None,
}

/// A cursor holds this hash, so it must not be that of an address.
impl Hash for Encoding {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name().hash(state);
    }
}

/// UTF-32's come first, since one of them starts with that of UTF-16.
pub(crate) static BOMS: [(&[u8], Encoding); 5] = [
    (b"\xff\xfe\0\0", Encoding::Utf32 { big_endian: false }),
    (b"\0\0\xfe\xff", Encoding::Utf32 { big_endian: true }),
    (b"\xff\xfe", Encoding::Web(&encoding_rs::UTF_16LE_INIT)),
    (b"\xfe\xff", Encoding::Web(&encoding_rs::UTF_16BE_INIT)),
    (b"\xef\xbb\xbf", Encoding::Web(&encoding_rs::UTF_8_INIT)),
];

/// Names from Python, iconv and Windows, without their dashes, and the web's label for each.
const ALIASES: [(&str, &str); 17] = [
    ("utf8sig utf8bom cp65001 u8", "utf-8"),
    ("utf16 utf16le u16 ucs2 ucs2le cp1200", "utf-16le"),
    ("utf16be ucs2be cp1201", "utf-16be"),
    ("cp932 932 shiftjis mskanji windows932", "shift_jis"),
    ("eucjp ujis", "euc-jp"),
    ("iso2022jp", "iso-2022-jp"),
    ("cp936 936 ms936 euccn", "gbk"),
    ("cp949 949 ms949 uhc euckr", "euc-kr"),
    ("cp950 950 ms950 big5hkscs", "big5"),
    ("cp874 tis620", "windows-874"),
    ("macroman", "macintosh"),
    ("maccyrillic", "x-mac-cyrillic"),
    ("koi8u", "koi8-u"),
    ("latin7", "iso-8859-13"),
    ("latin9", "iso-8859-15"),
    ("iso885916 latin10", "iso-8859-16"),
    ("latin usascii", "latin1"),
];

const CP437: &str = "\
    ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐\
    └┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u{a0}";
const CP850: &str = "\
    ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜø£Ø×ƒáíóúñÑªº¿®¬½¼¡«»░▒▓│┤ÁÂÀ©╣║╗╝¢¥┐\
    └┴┬├─┼ãÃ╚╔╩╦╠═╬¤ðÐÊËÈıÍÎÏ┘┌█▄¦Ì▀ÓßÔÒõÕµþÞÚÛÙýÝ¯´\u{ad}±‗¾¶§÷¸°¨·¹³²■\u{a0}";

/// Reads the value of `--encoding`.
pub fn encoding(name: &str) -> Result<Encoding, &'static str> {
    let bare = name.to_lowercase().replace(['-', '_', ' '], "");
    let alias = ALIASES.iter().find(|(names, _)| names.split(' ').any(|name| name == bare));
    let windows = bare.replace("windows", "cp");
    let labels = [alias.map_or(name, |(_, label)| label), &bare, &windows];
    match bare.as_str() {
        "none" => Ok(Encoding::None),
        "utf32" | "utf32le" | "u32" | "ucs4le" => Ok(Encoding::Utf32 { big_endian: false }),
        "utf32be" | "ucs4be" => Ok(Encoding::Utf32 { big_endian: true }),
        "cp437" | "ibm437" | "437" => Ok(Encoding::Console { name: "CP437", upper_half: CP437 }),
        "cp850" | "ibm850" | "850" => Ok(Encoding::Console { name: "CP850", upper_half: CP850 }),
        _ => (labels.iter())
            .find_map(|label| encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()))
            .map(Encoding::Web)
            .ok_or("use a name such as latin1, windows-1252, utf-16le, shift_jis or gbk"),
    }
}

impl Encoding {
    /// The encoding that `start` declares, and the length of the BOM that does so.
    pub(crate) fn of_bom(start: &[u8]) -> Option<(Self, usize)> {
        let (bom, encoding) = BOMS.iter().find(|(bom, _)| start.starts_with(bom))?;
        Some((*encoding, bom.len()))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Web(encoding) => encoding.name(),
            Self::Utf32 { big_endian: false } => "UTF-32LE",
            Self::Utf32 { big_endian: true } => "UTF-32BE",
            Self::Console { name, .. } => name,
            Self::None => "none",
        }
    }

    pub(crate) fn changes_bytes(self) -> bool {
        self != Self::None && self != Self::Web(UTF_8)
    }

    /// The text of `reader`, in UTF-8.
    pub fn decode<'r>(self, reader: impl Read + Send + 'r) -> Box<dyn Read + Send + 'r> {
        match self {
            Self::Web(encoding) if encoding != UTF_8 => {
                let decoder = encoding.new_decoder_without_bom_handling();
                Box::new(Filtered::new(
                    reader,
                    WebDecoder { decoder, recent: Vec::new(), bad_run: Vec::new() },
                ))
            }
            Self::Utf32 { big_endian } => {
                Box::new(Filtered::new(reader, Utf32Decoder { big_endian, pending: Vec::new() }))
            }
            Self::Console { upper_half, .. } => {
                Box::new(Filtered::new(reader, ConsoleDecoder(upper_half.chars().collect())))
            }
            Self::Web(_) | Self::None => Box::new(reader),
        }
    }
}

struct WebDecoder {
    decoder: encoding_rs::Decoder,
    /// The bytes at hand, after the last few before them: a bad sequence may straddle two reads.
    recent: Vec<u8>,
    /// The last bad bytes, if no text has followed them.
    bad_run: Vec<u8>,
}

impl WebDecoder {
    /// More than a bad sequence and what the decoder reads past it.
    const HISTORY: usize = 8;

    fn decode(&mut self, bytes: &[u8], last: bool, out: &mut Vec<u8>) {
        self.recent.drain(..self.recent.len().saturating_sub(Self::HISTORY));
        let mut at = self.recent.len();
        self.recent.extend_from_slice(bytes);
        let mut text = [0; 4 << 10];
        loop {
            let (result, read, written) = self.decoder.decode_to_utf8_without_replacement(
                &self.recent[at..],
                &mut text,
                last,
            );
            at += read;
            out.extend_from_slice(&text[..written]);
            if written > 0 {
                self.bad_run.clear();
            }
            match result {
                DecoderResult::InputEmpty => return,
                DecoderResult::OutputFull => {}
                DecoderResult::Malformed(length, after) => {
                    let end = at.saturating_sub(after.into());
                    match (
                        &self.recent[end.saturating_sub(length.into())..end],
                        self.decoder.encoding(),
                    ) {
                        (&[low, high, ..], utf) if utf == UTF_16LE => surrogate([high, low], out),
                        (&[high, low, ..], utf) if utf == UTF_16BE => surrogate([high, low], out),
                        (bad, _) => {
                            invalid(&self.bad_run, bad, out);
                            self.bad_run.extend_from_slice(bad);
                            self.bad_run.drain(..self.bad_run.len().saturating_sub(3));
                        }
                    }
                }
            }
        }
    }
}

impl Filter for WebDecoder {
    fn push(&mut self, bytes: &[u8], out: &mut Vec<u8>) {
        self.decode(bytes, false, out);
    }

    fn finish(&mut self, out: &mut Vec<u8>) {
        self.decode(&[], true, out);
    }
}

/// Half of a pair, in the three bytes that UTF-8 would give it if that were allowed.
fn surrogate([high, low]: [u8; 2], out: &mut Vec<u8>) {
    out.extend([0xe0 | high >> 4, 0x80 | (high & 0xf) << 2 | low >> 6, 0x80 | low & 0x3f]);
}

/// Bad bytes as they are, after a 0xFF if they could otherwise pass for UTF-8, alone or with
/// the bad bytes just `before` them.
fn invalid(before: &[u8], bad: &[u8], out: &mut Vec<u8>) {
    let joined = [before, bad].concat();
    if (0..=before.len()).any(|from| str::from_utf8(&joined[from..]).is_ok()) {
        out.push(0xff);
    }
    out.extend_from_slice(bad);
}

struct Utf32Decoder {
    big_endian: bool,
    pending: Vec<u8>,
}

impl Filter for Utf32Decoder {
    fn push(&mut self, bytes: &[u8], out: &mut Vec<u8>) {
        self.pending.extend_from_slice(bytes);
        let (units, rest) = self.pending.as_chunks();
        for &unit in units {
            let code =
                if self.big_endian { u32::from_be_bytes(unit) } else { u32::from_le_bytes(unit) };
            match (char::from_u32(code), u16::try_from(code)) {
                (Some(sign), _) => out.extend_from_slice(sign.encode_utf8(&mut [0; 4]).as_bytes()),
                (None, Ok(half)) => surrogate(half.to_be_bytes(), out),
                (None, Err(_)) => invalid(&[], &without_zeros(&unit), out),
            }
        }
        self.pending = rest.to_vec();
    }

    fn finish(&mut self, out: &mut Vec<u8>) {
        if !self.pending.is_empty() {
            invalid(&[], &without_zeros(&self.pending), out);
        }
    }
}

/// A NUL would make the whole text count as binary.
fn without_zeros(bytes: &[u8]) -> Vec<u8> {
    bytes.iter().copied().filter(|&byte| byte != 0).collect()
}

struct ConsoleDecoder(Vec<char>);

impl Filter for ConsoleDecoder {
    fn push(&mut self, bytes: &[u8], out: &mut Vec<u8>) {
        for &byte in bytes {
            let sign = byte.checked_sub(128).map_or(byte.into(), |at| self.0[usize::from(at)]);
            out.extend_from_slice(sign.encode_utf8(&mut [0; 4]).as_bytes());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Decodes from reads of one byte, so that every sequence straddles two.
    fn decoded(name: &str, bytes: &[u8]) -> String {
        let empty: Box<dyn Read + Send> = Box::new(std::io::empty());
        let reader = bytes.chunks(1).fold(empty, |all, byte| Box::new(all.chain(byte)));
        let mut text = Vec::new();
        encoding(name).unwrap().decode(reader).read_to_end(&mut text).unwrap();
        bounded_base::escape::line(&text)
    }

    #[test]
    fn what_cannot_be_decoded_stays_invalid() {
        assert_eq!(decoded("utf_16_le", b"a\0\0\xd8b\0"), r"a\xed\xa0\x80b");
        assert_eq!(decoded("utf-16be", b"\xdc\0\0bc"), r"\xed\xb0\x80b\xffc");
        assert_eq!(decoded("utf-32", b"a\0\0\0\0\xd8\0\0\0\0\x11\0"), r"a\xed\xa0\x80\xff\x11");
        assert_eq!(decoded("cp932", b"\x82\xa0\x82 "), r"あ\x82 ");
        assert_eq!(decoded("cp1253", b"\xd2\xaa"), r"\xd2\xff\xaa");
    }

    #[test]
    fn encodings_have_the_names_that_python_gives_them() {
        for (name, bytes, text) in [
            ("utf-8-sig", "é".as_bytes(), "é"),
            ("latin_1", b"\xe9", "é"),
            ("mac_roman", b"\x8e", "é"),
            ("iso8859_15", b"\xa4", "€"),
            ("Windows_1251", b"\xe6", "ж"),
            ("euc_kr", b"\xb0\xa1", "가"),
            ("cp437", b"\x82\xff", "é\u{a0}"),
            ("cp850", b"\x9d\xff", "Ø\u{a0}"),
        ] {
            assert_eq!(decoded(name, bytes), text, "{name}");
        }
        for (_, label) in ALIASES {
            assert!(encoding(label).is_ok(), "{label}");
        }
    }
}
