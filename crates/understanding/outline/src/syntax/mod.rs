//! The parts from which each language's reader is put together. Nothing here knows a language.

mod cursor;
mod header;
mod lexer;
mod quotes;
mod token;

pub use cursor::Cursor;
pub use header::{Ending, Header, Scope, SymbolKind};
pub use lexer::{Attachment, Lexeme, Lexer, Syntax, nested_slash_comment, slash_comment};
pub use quotes::Quotes;
pub use token::{Gap, Token, TokenKind};
