//! What the first tokens of a statement say that it defines.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolKind {
    Type,
    Function,
    Macro,
    /// A module or namespace.
    Module,
    /// Adds to a type that is defined elsewhere: Rust's `impl`, Swift's `extension`.
    Extension,
    /// A constant, a variable or a property.
    Value,
    /// A function or variable whose body is elsewhere.
    Prototype,
    /// A field or an enum's variant: found by name, but too many to list.
    Member,
    /// A block such as `describe` or `it`, named by its string.
    Test,
    /// A Markdown heading and its text.
    Section,
}

/// Where a statement stands, which decides what it can define.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// At the top of a file, module or namespace.
    File,
    /// In the body of a type.
    Members,
    /// In the body of an enum.
    Variants,
    /// In a group of constants or variables, such as Go's `const (`.
    Values,
    /// In a group of types.
    Types,
    /// In a function or an initializer.
    Body,
    /// In brackets that hold no statements themselves.
    Expression,
    /// In a macro's rules, where nothing is defined at any depth.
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
    /// That, or a comma before the next variable, as in `int a = 1, b = 2`.
    Declarator,
}

#[derive(Clone, Debug)]
pub struct Header {
    pub kind: SymbolKind,
    /// Empty for what has none, such as `enum {`.
    pub name: Range<usize>,
    /// Text whose every word is a further name, as in `var a, b, c`.
    pub aliases: Range<usize>,
    /// The qualifier that the header spells out: `Type` in `Type::name`.
    pub owner: Range<usize>,
    /// From after the attributes to before the body. No definition starts inside it.
    pub signature: Range<usize>,
    /// The offset of the `{` that opens the body, and the scope inside it.
    pub body: Option<(usize, Scope)>,
    pub ending: Ending,
}

impl Header {
    pub fn new(kind: SymbolKind, name: Range<usize>, signature: Range<usize>) -> Self {
        let ending = Ending::Statement;
        Self { kind, name, aliases: 0..0, owner: 0..0, signature, body: None, ending }
    }

    pub fn owned_by(self, owner: Range<usize>) -> Self {
        Self { owner, ..self }
    }

    pub fn also_named(self, aliases: Range<usize>) -> Self {
        Self { aliases, ..self }
    }

    pub fn ending(self, ending: Ending) -> Self {
        Self { ending, ..self }
    }
}
