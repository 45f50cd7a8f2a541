//! What a statement defines, told from its first tokens.
//!
//! This is the one place that knows what a definition looks like. Nothing here allocates.

mod c;
mod c_type;
mod cursor;
mod go;
mod python;
mod ruby;
mod rust;
mod script;

use std::ops::Range;

pub use c_type::names_after_body;
pub use cursor::Cursor;
pub use go::group_place;

use crate::Language;
use crate::lexer::Class;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Type,
    Function,
    Macro,
    /// A module or namespace.
    Module,
    /// Adds to a type that is defined elsewhere: Rust's `impl`, Ruby's `class << self`.
    Extension,
    /// A constant or a variable.
    Value,
    /// A function or variable whose body is elsewhere.
    Prototype,
    /// A field or an enum's variant: found by name, but too many to list.
    Member,
    /// A Markdown heading and its text.
    Section,
}

/// Where a statement stands, which decides what it can define.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// At the top of a file, module or namespace.
    File,
    /// In the body of a type.
    Members,
    /// In the body of an enum.
    Variants,
    /// In Go's `const (` or `var (`.
    Values,
    /// In Go's `type (`.
    Types,
    /// In a function or an initializer.
    Body,
    /// In brackets that hold no statements themselves.
    Expression,
    /// In a Rust macro's rules, where nothing is defined at any depth.
    Template,
    /// On an indented line that is seen without its file: only what is a definition anywhere.
    Unknown,
}

/// What ends a definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The end of its body.
    Body,
    /// The end of its statement.
    Statement,
    /// That, or a comma.
    Item,
}

#[derive(Clone, Debug)]
pub struct Header {
    pub kind: Kind,
    /// Empty for what has none, such as `enum {`.
    pub name: Range<usize>,
    /// Text whose every word is a further name, as in `var a, b, c`.
    pub aliases: Range<usize>,
    /// The qualifier that the header spells out: `Type` in `Type::name`.
    pub owner: Range<usize>,
    /// From after the attributes to before the body. No definition starts inside it.
    pub signature: Range<usize>,
    /// The offset of the `{` that opens the body, and the place inside it.
    pub body: Option<(usize, Place)>,
    pub ending: Ending,
}

impl Header {
    fn owned_by(self, owner: Range<usize>) -> Self {
        Self { owner, ..self }
    }

    fn ending(self, ending: Ending) -> Self {
        Self { ending, ..self }
    }
}

/// The header of the statement at the cursor, if that statement is a definition.
pub fn recognize(cursor: &mut Cursor, place: Place) -> Option<Header> {
    if cursor.token.class == Class::Directive {
        return c::define(&cursor.token);
    }
    match (place, cursor.language()) {
        (Place::Expression | Place::Template, _) | (_, Language::Markdown) => None,
        (Place::Variants, _) => variant(cursor),
        (_, Language::C | Language::Cpp | Language::Java) => c::header(cursor, place),
        (_, Language::Rust) => rust::header(cursor),
        (_, Language::Python) => python::header(cursor, place),
        (_, Language::JavaScript | Language::TypeScript) => script::header(cursor, place),
        (_, Language::Go) => go::header(cursor, place),
        (_, Language::Ruby) => ruby::header(cursor),
    }
}

fn variant(cursor: &mut Cursor) -> Option<Header> {
    cursor.skip_attributes()?;
    let name = cursor.word()?;
    let follows = matches!(cursor.token.text, b"," | b"=" | b"(" | b"{" | b"}" | b";" | b"");
    follows.then(|| cursor.statement(Kind::Member, name).ending(Ending::Item))
}
