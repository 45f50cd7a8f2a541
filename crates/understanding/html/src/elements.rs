//! What each element means for the text.

use bstr::ByteSlice;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Inline,
    /// Starts and ends a line.
    Block,
    /// Has an empty line before and after it.
    Paragraph,
    Heading(usize),
    /// Links to elsewhere, which would fill the first page if they came first.
    Menu,
    List,
    Item,
    Definition,
    Quote,
    Preformatted,
    Code,
    Superscript,
    /// Text that no longer holds, such as an old price.
    Struck,
    /// A button or the like, which a browser draws apart from the text beside it.
    Control,
    Table,
    TableRow,
    Cell,
    LineBreak,
    Image,
    /// Nothing inside it is text for a reader.
    Unread,
}

impl Role {
    pub fn of(name: &[u8]) -> Self {
        match name {
            [b'h', level @ b'1'..=b'6'] => Self::Heading(usize::from(level - b'0')),
            b"p" | b"dl" | b"figure" | b"hr" | b"title" => Self::Paragraph,
            b"ul" | b"ol" | b"menu" => Self::List,
            b"nav" => Self::Menu,
            b"li" => Self::Item,
            b"dd" => Self::Definition,
            b"blockquote" => Self::Quote,
            b"pre" | b"xmp" | b"listing" | b"plaintext" | b"textarea" => Self::Preformatted,
            b"code" => Self::Code,
            b"sup" => Self::Superscript,
            b"del" | b"s" | b"strike" => Self::Struck,
            b"button" | b"select" => Self::Control,
            b"table" => Self::Table,
            b"tr" => Self::TableRow,
            b"td" | b"th" => Self::Cell,
            b"br" => Self::LineBreak,
            b"img" => Self::Image,
            b"script" | b"style" | b"template" | b"svg" | b"iframe" | b"noembed" | b"noframes"
            | b"datalist" | b"annotation" | b"rp" => Self::Unread,
            b"address" | b"article" | b"aside" | b"body" | b"caption" | b"center" | b"details"
            | b"dialog" | b"div" | b"dt" | b"fieldset" | b"figcaption" | b"footer" | b"form"
            | b"header" | b"hgroup" | b"legend" | b"main" | b"option" | b"section" | b"summary"
            | b"tbody" | b"tfoot" | b"thead" => Self::Block,
            _ => Self::Inline,
        }
    }

    /// Whether it stays within a line.
    pub fn is_phrase(self) -> bool {
        use Role::*;
        matches!(self, Inline | Code | Superscript | Struck | Control | LineBreak | Image | Unread)
    }
}

/// The sign between the two parts of a MathML element that stacks them.
pub fn math_sign(name: &[u8]) -> Option<&'static str> {
    [("mfrac", "/"), ("msup", "^"), ("msub", "_")]
        .into_iter()
        .find(|(known, _)| known.as_bytes() == name)
        .map(|(_, sign)| sign)
}

/// Whether the element never has content or an end tag.
pub fn is_void(name: &[u8]) -> bool {
    const VOID: [&str; 14] = [
        "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param",
        "source", "track", "wbr",
    ];
    VOID.iter().any(|void| void.as_bytes() == name)
}

/// Whether a start tag ends the `open` element, whose end tag HTML lets authors leave out.
pub fn implies_end(starting: &[u8], open: &[u8]) -> bool {
    let is_section = matches!(starting, b"tbody" | b"tfoot" | b"thead");
    match open {
        b"p" => !Role::of(starting).is_phrase(),
        b"li" | b"option" => starting == open,
        b"dt" | b"dd" => matches!(starting, b"dt" | b"dd"),
        b"td" | b"th" | b"caption" => is_section || matches!(starting, b"td" | b"th" | b"tr"),
        b"tr" => is_section || starting == b"tr",
        b"tbody" | b"tfoot" | b"thead" => is_section,
        _ => false,
    }
}

/// A start tag, with the few attributes that bear on the text.
#[derive(Clone, Default)]
pub struct Tag {
    pub name: Vec<u8>,
    /// A link to a place on this page.
    pub is_anchor: bool,
    pub alt: Vec<u8>,
    /// A list's `start`, an item's `value`, or a cell's `colspan`.
    pub number: Option<i64>,
    pub rowspan: Option<i64>,
    pub is_reversed: bool,
    /// A list's `type`: `1`, `a`, `A`, `i` or `I`.
    pub numerals: u8,
    attribute: Vec<u8>,
}

/// Longer names are cut to this, in start and end tags alike.
pub fn shortened(name: &[u8]) -> &[u8] {
    &name[..name.len().min(64)]
}

impl Tag {
    pub fn begin(&mut self, name: &[u8]) {
        shortened(name).clone_into(&mut self.name);
        (self.is_anchor, self.number, self.rowspan) = (false, None, None);
        (self.is_reversed, self.numerals) = (false, b'1');
        self.alt.clear();
    }

    pub fn attribute(&mut self, name: &[u8]) {
        shortened(name).clone_into(&mut self.attribute);
        self.is_reversed |= name == b"reversed";
    }

    pub fn value(&mut self, value: &[u8]) {
        match &self.attribute[..] {
            b"href" => self.is_anchor = value.starts_with(b"#"),
            b"alt" => value.trim_ascii().clone_into(&mut self.alt),
            b"start" | b"value" | b"colspan" => self.number = integer(value),
            b"rowspan" => self.rowspan = integer(value),
            b"type" if value.len() == 1 => self.numerals = value[0],
            _ => {}
        }
    }
}

/// As browsers read an attribute, which is up to its first character that is no digit.
fn integer(value: &[u8]) -> Option<i64> {
    let text = value.trim_ascii().to_str().ok()?;
    let is_past = |&(at, c): &(usize, char)| !(c.is_ascii_digit() || at == 0 && "+-".contains(c));
    text[..text.char_indices().find(is_past).map_or(text.len(), |(at, _)| at)].parse().ok()
}
