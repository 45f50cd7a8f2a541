//! Declarations in C and C++: some words that make a type, then a name.
//!
//! Macros are not expanded, and they stand anywhere in a declaration, with or without arguments.
//! So each `word(…)` is a candidate for the function's name, and the most convincing one wins.

use std::ops::Range;

use super::types::{self, is_upper_case, looks_like_macro};
use crate::scan::braces::macro_header;
use crate::syntax::{Cursor, Ending, Gap, Header, Scope, SymbolKind, Token, TokenKind};
use crate::text::words;

#[derive(Clone)]
struct Name {
    range: Range<usize>,
    owner: Range<usize>,
    /// Whether a type stands before it.
    typed: bool,
}

/// A name with parentheses after it.
struct Call {
    name: Name,
    /// The parentheses are empty or hold parameters, as opposed to arguments.
    declares: bool,
    /// It is not spelled as a macro.
    plain: bool,
    /// A value such as `1` or `"a"` stands first in the parentheses.
    takes_value: bool,
    /// What stands in the parentheses.
    arguments: Range<usize>,
}

impl Call {
    /// The arguments that name what a macro defines: both in `TEST(suite, name)`, and otherwise
    /// the first, as in `SYSCALL_DEFINE1(close, int, fd)`.
    fn defined_by_macro(&self, text: &[u8]) -> Range<usize> {
        let all = &text[self.arguments.clone()];
        let first = all.iter().position(|&byte| byte == b',').unwrap_or(all.len());
        match (words(all).count(), words(&all[..first]).count()) {
            (_, 2..) => 0..0,
            (2, _) => self.arguments.clone(),
            _ => self.arguments.start..self.arguments.start + first,
        }
    }

    fn conviction(&self) -> u8 {
        2 * u8::from(self.declares) + 2 * u8::from(self.plain) + u8::from(self.name.typed)
    }
}

/// What has been read of a declaration.
#[derive(Default)]
struct Declaration {
    is_typedef: bool,
    is_extern: bool,
    is_static: bool,
    has_type: bool,
    /// The word just read.
    last: Option<Name>,
    /// The name, should this turn out to be a variable.
    variable: Option<Name>,
    call: Option<Call>,
}

pub fn header(cursor: &mut Cursor, scope: Scope) -> Option<Header> {
    if cursor.token.kind == TokenKind::Directive {
        return macro_header(&cursor.token);
    }
    // C has no nested functions, and loop macros look just like them.
    if scope == Scope::Body && !matches!(cursor.token.text, b"struct" | b"class" | b"enum") {
        return None;
    }
    cursor.skip_attributes()?;
    let first = cursor.token.start;
    let mut declaration = Declaration::default();
    loop {
        let token = cursor.token;
        if token.gap == Gap::Paragraph && token.start > first && declaration.is_stray_macro(&token)
        {
            return None;
        }
        let called = declaration.call.is_some();
        match token.text {
            b"{" | b";" | b"=" | b"," => break,
            b":" if called => {
                skip_initializers(cursor)?;
                break;
            }
            // What follows cannot hold the name, but may hold anything else.
            b"->" | b"requires" if declaration.has_parameters() => {
                while !matches!(cursor.token.text, b"{" | b";" | b"=" | b":") {
                    cursor.attempt(Cursor::skip_in_type).or_else(|| cursor.skip())?;
                }
            }
            b"(" => declaration.read_parentheses(cursor)?,
            b"<" | b"[" => cursor.skip_in_type()?,
            b"*" | b"&" | b"::" | b"~" | b"|"
                if token.start > first || matches!(token.text, b"~" | b"::") =>
            {
                declaration.variable = None;
                cursor.bump();
            }
            [b'"', ..] if cursor.previous.text == b"extern" => cursor.bump(),
            b"template" => {
                cursor.bump();
                if cursor.is(b"<") {
                    cursor.skip_in_type()?;
                    if cursor.is(b"requires") {
                        skip_constraint(cursor)?;
                    }
                    cursor.start_signature();
                }
            }
            b"using" | b"concept" if cursor.peek().is_word() => {
                cursor.bump();
                let name = cursor.word()?;
                return cursor.is(b"=").then(|| cursor.statement(SymbolKind::Type, name));
            }
            b"class" | b"enum" | b"struct" | b"union" | b"namespace" => {
                if let Some(header) = cursor.attempt(|cursor| types::header(cursor, scope)) {
                    return Some(header);
                }
                if cursor.peek().is_word() {
                    cursor.bump();
                } else {
                    declaration.read_word(cursor)?;
                }
            }
            _ if token.is_word() => declaration.read_word(cursor)?,
            _ => return None,
        }
    }
    declaration.finish(cursor, scope)
}

impl Declaration {
    fn has_parameters(&self) -> bool {
        self.call.as_ref().is_some_and(|call| call.declares || call.plain)
    }

    /// Whether what was read before a break in the text is a macro that needs no semicolon.
    fn is_stray_macro(&self, next: &Token) -> bool {
        let is_function = self.call.as_ref().is_some_and(|call| call.name.typed && call.plain);
        next.is_word() && !is_function
    }

    fn read_word(&mut self, cursor: &mut Cursor) -> Option<()> {
        let (token, before) = (cursor.token, cursor.previous);
        cursor.bump();
        match token.text {
            b"return" | b"if" | b"else" | b"while" | b"for" | b"switch" | b"case" | b"do"
            | b"goto" | b"catch" | b"static_assert" | b"co_return" => return None,
            b"new" | b"throw" | b"try" | b"delete" | b"import"
                if self.last.is_none() && cursor.token.is_word() =>
            {
                return None;
            }
            b"typedef" => self.is_typedef = true,
            b"extern" => self.is_extern = true,
            b"static" | b"constexpr" => self.is_static = true,
            b"const" | b"volatile" | b"inline" | b"explicit" | b"virtual" | b"friend"
            | b"typename" | b"mutable" => {}
            b"decltype" | b"typeof" | b"__typeof__" | b"__attribute__" | b"__declspec"
            | b"alignas" | b"noexcept" | b"throw" | b"asm" | b"__asm__" | b"requires"
                if cursor.is(b"(") =>
            {
                self.has_type |= matches!(token.text, b"decltype" | b"typeof" | b"__typeof__");
                cursor.skip()?;
            }
            b"void" | b"char" | b"short" | b"int" | b"long" | b"float" | b"double" | b"signed"
            | b"unsigned" => {
                self.has_type = true;
                self.last = None;
                self.variable = None;
            }
            b"operator" if !is_variable_named_operator(cursor) => {
                // The first step passes the `()` of `operator()`.
                cursor.skip()?;
                while !cursor.is(b"(") {
                    (!cursor.at_statement_end()).then(|| cursor.skip())??;
                }
                self.has_type = true;
                self.take_name(token.start..cursor.previous.end(), &before);
            }
            _ => {
                let start = if before.text == b"~" { before.start } else { token.start };
                let name = self.take_name(start..token.end(), &before);
                // In `int count __aligned`, the attribute is not the name.
                let is_attribute = token.text.starts_with(b"__") || cursor.is(b"(");
                if name.typed && !(is_attribute && self.variable.is_some()) {
                    self.variable = (!cursor.is(b"(")).then_some(name);
                }
            }
        }
        Some(())
    }

    fn take_name(&mut self, range: Range<usize>, before: &Token) -> Name {
        let qualified = matches!(before.text, b"::" | b"." | b"~");
        let name = match self.last.take() {
            Some(outer) if qualified => Name { range, owner: outer.range, typed: outer.typed },
            _ => Name { range, owner: 0..0, typed: self.has_type },
        };
        self.has_type = true;
        self.last = Some(name.clone());
        name
    }

    fn read_parentheses(&mut self, cursor: &mut Cursor) -> Option<()> {
        if self.has_type
            && !self.has_parameters()
            && let Some((range, is_function)) = cursor.attempt(wrapped_name)
        {
            let name = Name { range, owner: 0..0, typed: true };
            self.variable = Some(name.clone());
            self.call = is_function.then_some(Call {
                name,
                declares: true,
                plain: true,
                takes_value: false,
                arguments: 0..0,
            });
            return Some(());
        }
        let takes_value = cursor.peek().kind == TokenKind::Literal;
        let start = cursor.token.end();
        let mut declares = skip_parameters(cursor)?;
        let arguments = start..cursor.previous.start;
        if !declares && cursor.token.is_word() {
            let names = &cursor.text()[arguments.clone()];
            declares = cursor.attempt(|cursor| skip_old_style_parameters(cursor, names)).is_some();
        }
        if let Some(name) = self.last.take() {
            let plain = !looks_like_macro(&cursor.text()[name.range.clone()]);
            let call = Call { name, declares, plain, takes_value, arguments };
            if self.call.as_ref().is_none_or(|best| call.conviction() > best.conviction()) {
                self.call = Some(call);
            }
        }
        Some(())
    }

    fn finish(self, cursor: &mut Cursor, scope: Scope) -> Option<Header> {
        if let Some(call) = self.call.as_ref().filter(|call| self.is_function(call, cursor, scope))
        {
            let mut header = cursor.function(call.name.range.clone());
            if self.is_typedef {
                header.kind = SymbolKind::Type;
            }
            if !call.plain && !call.name.typed {
                header.aliases = call.defined_by_macro(cursor.text());
            }
            return Some(header.owned_by(call.name.owner.clone()));
        }
        let name = self.variable?;
        let kind = match scope {
            Scope::Body => return None,
            _ if self.is_typedef => SymbolKind::Type,
            Scope::File if self.is_extern => SymbolKind::Prototype,
            Scope::File => SymbolKind::Value,
            _ if self.is_static => SymbolKind::Value,
            Scope::Unknown => return None,
            _ => SymbolKind::Member,
        };
        let header = cursor.statement(kind, name.range).owned_by(name.owner);
        let aliases = cursor.further_names();
        Some(header.also_named(aliases).ending(Ending::Declarator))
    }

    fn is_function(&self, call: &Call, cursor: &Cursor, scope: Scope) -> bool {
        let has_body = cursor.is(b"{");
        match scope {
            Scope::Body => false,
            Scope::Unknown => call.name.typed && call.declares || self.is_typedef,
            _ if has_body => true,
            _ if call.takes_value => false,
            _ if cursor.is(b"=") => {
                matches!(cursor.peek().text, b"0" | b"default" | b"delete") && call.declares
            }
            _ if call.name.typed => call.declares || call.plain,
            // A constructor, unless it is a macro that declares something.
            _ => scope == Scope::Members && !is_upper_case(&cursor.text()[call.name.range.clone()]),
        }
    }
}

/// In C, `operator` is a name like any other.
fn is_variable_named_operator(after: &Cursor) -> bool {
    matches!(after.token.text, b";" | b"=" | b",") && after.peek().text != b"("
}

/// Reads `(*name)(…)`, `(name)(…)` or `(*name(…))(…)`, and tells whether that is a function.
fn wrapped_name(cursor: &mut Cursor) -> Option<(Range<usize>, bool)> {
    cursor.bump();
    let mut name = None;
    let mut is_pointer = false;
    while cursor.token.is_word() || matches!(cursor.token.text, b"*" | b"&" | b"::") {
        is_pointer |= !cursor.token.is_word();
        name = cursor.token.is_word().then(|| cursor.token.range());
        cursor.bump();
    }
    let is_function = cursor.is(b"(") || !is_pointer;
    if matches!(cursor.token.text, b"(" | b"[") {
        cursor.skip()?;
    }
    (cursor.eat(b")") && matches!(cursor.token.text, b"(" | b"[")).then(|| cursor.skip())??;
    Some((name?, is_function))
}

/// Passes over parentheses, and tells whether they declare parameters.
fn skip_parameters(cursor: &mut Cursor) -> Option<bool> {
    let mut declares = false;
    cursor.skip_with(|Cursor { previous, token, .. }| {
        declares |= match (previous.text, token.text) {
            (b"(", b")") | (b"*" | b"&" | b">", b")" | b",") => true,
            (_, b"void" | b"int" | b"char" | b"long" | b"bool" | b"double" | b"const") => true,
            (_, b"*" | b"&") => previous.is_word(),
            (b">" | b"]", _) => token.is_word(),
            (b".", b".") => true,
            _ => previous.is_word() && token.is_word(),
        };
    })?;
    Some(declares)
}

/// Passes over the `int a; char *b;` that stands before the body of a pre-ANSI `f(a, b)`.
fn skip_old_style_parameters(cursor: &mut Cursor, names: &[u8]) -> Option<()> {
    for _ in words(names) {
        let mut is_parameter = false;
        while !cursor.eat(b";") {
            let is_pointer =
                cursor.is(b"(") && (cursor.peek().text == b"*" || cursor.previous.text == b")");
            if !is_pointer && matches!(cursor.token.text, b"(" | b"{" | b"=") {
                return None;
            }
            is_parameter |= is_pointer || words(names).take(64).any(|name| cursor.is(name));
            cursor.skip()?;
        }
        if !is_parameter || cursor.is(b"{") {
            return is_parameter.then_some(());
        }
    }
    None
}

/// Passes over the `requires A<T> && (B || C)` that follows a template's parameters.
fn skip_constraint(cursor: &mut Cursor) -> Option<()> {
    loop {
        let wants_operand =
            matches!(cursor.previous.text, b"requires" | b"&" | b"|" | b"::" | b"!");
        match cursor.token.text {
            b"requires" if wants_operand => {
                while !cursor.is(b"{") {
                    cursor.skip()?;
                }
            }
            b"requires" | b"&" | b"|" | b"::" | b"<" => {}
            _ if wants_operand => {}
            _ => return Some(()),
        }
        cursor.skip_in_type()?;
    }
}

/// Passes over a constructor's `: a(1), b{2}`, up to its body.
fn skip_initializers(cursor: &mut Cursor) -> Option<()> {
    loop {
        let after_name = cursor.previous.is_word() || cursor.previous.text == b">";
        match cursor.token.text {
            b"{" if !after_name => return Some(()),
            b";" => return None,
            _ => cursor.skip()?,
        }
    }
}
