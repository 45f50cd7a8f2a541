//! C and C++, which are read alike because a `.h` file may be either.

mod declaration;
mod types;

use super::defaults::{BRACES, RULES as DEFAULT, SYNTAX};
use crate::line;
use crate::occurrence::Occurrence;
use crate::rules::{BraceRules, Opening, Rules};
use crate::syntax::{
    Gap, Header, Lexeme, Lexer, Quotes, Scope, SymbolKind, Syntax, Token, TokenKind,
};
use crate::text::{first_word, is_word_byte, words};

pub static RULES: Rules = Rules {
    syntax: Syntax { special, has_preprocessor: true, ..SYNTAX },
    header: declaration::header,
    braces: BraceRules {
        starts_statement,
        scope_inside,
        names_after_body: Some(types::names_after_body),
        ..BRACES
    },
    prefilter,
    line_header,
    reserved: &[
        "break", "case", "char", "const", "enum", "for", "goto", "int", "long", "sizeof", "static",
        "struct", "union", "unsigned", "void", "while",
    ],
    separator: "::",
    ..DEFAULT
};

/// The C++ standard's limit for the delimiter of a raw string.
const LONGEST_DELIMITER: usize = 16;

fn special(lexer: &mut Lexer) -> Option<Lexeme> {
    let word = first_word(lexer.rest());
    match (word, &lexer.rest()[word.len()..]) {
        (b"R" | b"LR" | b"uR" | b"UR" | b"u8R", [b'"', rest @ ..]) => {
            let length = rest.iter().take(LONGEST_DELIMITER + 1).position(|&byte| byte == b'(')?;
            let closing = [b")", &rest[..length], b"\""].concat();
            lexer.string(word.len() + length + 2, Quotes::raw(&closing))
        }
        // Apostrophes separate digits.
        ([b'0'..=b'9', ..], _) => {
            let mut end = lexer.at + word.len();
            while let [b'\'', digits @ ..] = &lexer.text[end..]
                && digits.first().is_some_and(u8::is_ascii_hexdigit)
            {
                end += 1 + first_word(digits).len();
            }
            Some((TokenKind::Literal, end))
        }
        _ => lexer.plain_string(),
    }
}

/// After `public:`, and after what may have been a macro that needs no semicolon.
fn starts_statement(before: &Token, after: &Token) -> bool {
    before.text == b":" || after.gap == Gap::Paragraph
}

/// `extern "C" {` leaves the scope as it is.
fn scope_inside(opening: &Opening) -> Option<Scope> {
    let is_linkage = opening.bracket == b"{" && opening.previous.kind == TokenKind::Literal;
    (is_linkage && opening.outside == Scope::File).then_some(Scope::File)
}

fn prefilter(found: &Occurrence) -> bool {
    let (indented, next) = (found.is_indented(), found.next());
    let Some(&first) = found.before.first() else {
        return !indented || found.looks_like_variant() || continues_declaration(found);
    };
    match (found.first_word(), found.previous_word()) {
        (_, b"define") | (b"typedef" | b"using", _) => true,
        _ if first == b'}' => !indented,
        (_, b"class" | b"namespace" | b"using" | b"concept") => true,
        (_, b"struct" | b"union" | b"enum") => {
            matches!(next, b'{' | b':' | b'<' | b'/' | b'\n') || first_word(found.after) == b"final"
        }
        // An export macro may stand between `class` and the name.
        (_, previous)
            if types::looks_like_macro(previous) && matches!(next, b'{' | b':' | b'f' | b'\n') =>
        {
            true
        }
        _ if next == b')' => found.before.ends_with(b"(*"),
        _ if next == b'*' => false,
        _ => {
            // An indented variable is a local one or a field, unless it is static.
            let may_define = next == b'('
                || !indented
                || words(found.before)
                    .any(|word| matches!(word, b"static" | b"constexpr" | b"typedef"));
            may_define
                && (found.follows_type()
                    || found.before.ends_with(b"::")
                    || found.is_further_name())
        }
    }
}

/// Whether a line that starts with the name may belong to a result type on the line above.
fn continues_declaration(found: &Occurrence) -> bool {
    !found.is_indented() || found.next() == b'(' && !found.after.ends_with(b";")
}

fn line_header(rules: &'static Rules, found: &Occurrence) -> Option<Header> {
    let closes_type =
        found.first_word() == b"typedef" || found.before.starts_with(b"}") && !found.is_indented();
    if closes_type && let Some(brace) = memchr::memrchr(b'}', found.before) {
        let mut cursor = line::cursor_at(rules, found, found.code_start + brace);
        let (name, all) = types::names_after_body(&mut cursor)?;
        return Some(Header::new(SymbolKind::Type, name, all.clone()).also_named(all));
    }
    if found.before.is_empty()
        && continues_declaration(found)
        && let Some((above, [.., last])) = line::lines_above(found).next()
        && (is_word_byte(*last) || b"*&>".contains(last))
        && let Some(header) = line::read_from(rules, found, above)
        && header.name.start == found.code_start
    {
        return Some(header);
    }
    line::statement_or_variant(rules, found)
}
