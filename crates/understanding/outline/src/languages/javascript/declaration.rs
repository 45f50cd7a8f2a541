//! Declarations, methods and function values in JavaScript and TypeScript.

use std::ops::Range;

use crate::syntax::{Cursor, Ending, Gap, Header, Scope, SymbolKind, TokenKind};
use crate::text::is_listed;

const TEST_WORDS: &str = "context describe fdescribe fit it specify suite test xdescribe xit xtest";

/// Calls that run their callback for a result, so that the name does not stand for a function.
const CALLBACK_RUNNERS: &str = "catch each every filter finally find findIndex findLast \
    findLastIndex flatMap forEach from map reduce reduceRight requestAnimationFrame \
    setImmediate setInterval setTimeout some sort subscribe then toSorted useState";

/// As in `memo(forwardRef(…))`.
const MOST_WRAPPERS: usize = 4;

pub fn header(cursor: &mut Cursor, scope: Scope) -> Option<Header> {
    if scope == Scope::Expression {
        cursor.eat(b"async");
        return if cursor.is(b"function") { declaration(cursor, scope) } else { None };
    }
    if scope != Scope::Members
        && let Some(header) = cursor.attempt(test)
    {
        return Some(header);
    }
    cursor.skip_attributes()?;
    let modified = skip_modifiers(cursor);
    let keyword = cursor.token;
    if modified && scope == Scope::File && cursor.eat(b"global") {
        return Some(cursor.block(SymbolKind::Module, keyword.range(), Scope::File));
    }
    if is_declaration(cursor, scope) {
        return declaration(cursor, scope);
    }
    let is_control = matches!(
        keyword.text,
        b"if" | b"for" | b"while" | b"switch" | b"catch" | b"with" | b"return" | b"default"
    );
    if is_control && !modified && scope != Scope::Members {
        return None;
    }
    member(cursor, scope, modified)
}

/// `it("adds", …)`, also as `test.skip(…)`, `await t.test(…)` and `it.each([…])(…)`.
fn test(cursor: &mut Cursor) -> Option<Header> {
    cursor.eat(b"await");
    if !cursor.is_any(TEST_WORDS) {
        (cursor.word().is_some() && cursor.eat(b".") && cursor.is_any("describe it test"))
            .then_some(())?;
    }
    let is_group = cursor.is(b"describe");
    cursor.bump();
    while cursor.eat(b".") {
        let takes_table = cursor.is_any("each for if runIf skipIf");
        cursor.word()?;
        if takes_table {
            cursor.skip_generics()?;
            cursor.skip()?;
        }
    }
    cursor.eat(b"(").then_some(())?;
    let name = match cursor.token.within(b"\"'`") {
        Some(title) => cursor.skip().map(|()| title)?,
        None if is_group => cursor.token.start..cursor.dotted_name()?.1.end,
        None => return None,
    };
    let header = cursor.statement(SymbolKind::Test, name);
    while !cursor.eat(b",") {
        cursor.skip()?;
    }
    // `test.skip("a", "b")` has no function to run.
    (cursor.token.kind != TokenKind::Literal).then_some(header)
}

/// Each modifier is a valid name too, so it counts only with a name after it.
fn skip_modifiers(cursor: &mut Cursor) -> bool {
    let start = cursor.token.start;
    while matches!(
        cursor.token.text,
        b"export"
            | b"default"
            | b"declare"
            | b"abstract"
            | b"async"
            | b"static"
            | b"public"
            | b"private"
            | b"protected"
            | b"readonly"
            | b"override"
            | b"accessor"
            | b"get"
            | b"set"
    ) {
        let next = cursor.peek();
        if next.kind == TokenKind::Mark && !matches!(next.text, b"*" | b"[")
            || next.gap != Gap::SameLine
        {
            break;
        }
        cursor.bump();
    }
    cursor.token.start > start
}

fn is_declaration(cursor: &Cursor, scope: Scope) -> bool {
    match cursor.token.text {
        _ if scope == Scope::Members => false,
        b"function" | b"class" => cursor.peek().text != b":",
        b"const" | b"let" | b"var" => true,
        b"interface" | b"enum" | b"type" | b"namespace" | b"module" => {
            let next = cursor.peek();
            next.kind != TokenKind::Mark && next.gap == Gap::SameLine
        }
        _ => false,
    }
}

fn declaration(cursor: &mut Cursor, scope: Scope) -> Option<Header> {
    let default = (cursor.previous.text == b"default").then(|| cursor.previous.range());
    cursor.bump();
    if cursor.previous.text == b"const" && cursor.is(b"enum") {
        cursor.bump();
    }
    let (kind, inside) = match cursor.previous.text {
        b"function" => {
            cursor.eat(b"*");
            let name = cursor.word().or(default)?;
            skip_signature(cursor)?;
            return Some(cursor.function(name));
        }
        b"type" => {
            let name = cursor.word()?;
            cursor.skip_generics()?;
            return cursor.is(b"=").then(|| cursor.statement(SymbolKind::Type, name));
        }
        b"class" | b"interface" => (SymbolKind::Type, Scope::Members),
        b"enum" => (SymbolKind::Type, Scope::Variants),
        b"namespace" | b"module" => (SymbolKind::Module, Scope::File),
        _ => return variable(cursor, scope),
    };
    let name = if matches!(cursor.token.text, b"{" | b"extends") { default? } else { key(cursor)? };
    skip_to_body(cursor)?;
    Some(cursor.block(kind, name, inside))
}

fn variable(cursor: &mut Cursor, scope: Scope) -> Option<Header> {
    let name = cursor.word()?;
    let aliases = cursor.further_names();
    if cursor.is(b":") {
        skip_type(cursor)?;
    }
    if cursor.eat(b"=") {
        if let Some(header) = cursor.attempt(|cursor| callable(cursor, name.clone())) {
            return Some(header.ending(Ending::Declarator));
        }
        if is_import(cursor) {
            return None;
        }
    }
    (scope == Scope::File).then(|| {
        cursor.statement(SymbolKind::Value, name).also_named(aliases).ending(Ending::Declarator)
    })
}

/// `require(…)`, bare or in the wrapper that a compiler puts around it.
fn is_import(cursor: &mut Cursor) -> bool {
    cursor.is(b"require")
        || cursor
            .attempt(|cursor| {
                cursor.word()?;
                (cursor.eat(b"(") && cursor.is(b"require")).then_some(())
            })
            .is_some()
}

/// A method, a field, or a function that is assigned to a name or a property.
fn member(cursor: &mut Cursor, scope: Scope, modified: bool) -> Option<Header> {
    let in_type = scope == Scope::Members || modified;
    cursor.eat(b"*");
    let mut name = key(cursor)?;
    let mut owner = 0..0;
    if cursor.previous.text == b"require" && cursor.is(b"(") {
        // A module that is given a member, as opposed to a method of that name.
        cursor.attempt(|cursor| cursor.skip().filter(|_| cursor.is(b".") || cursor.is(b"[")));
    }
    while cursor.is(b".") || cursor.is(b"[") && cursor.on_same_line() {
        if !matches!(cursor.previous.text, b"prototype" | b"this") {
            owner = name;
        }
        cursor.eat(b".");
        name = key(cursor)?;
    }
    if matches!(cursor.token.text, b"?" | b"!") && in_type {
        cursor.bump();
    }
    match cursor.token.text {
        b"(" | b"<" if owner.is_empty() => {
            let typed = skip_signature(cursor)?;
            let is_prototype = in_type || typed && scope == Scope::Unknown;
            return (cursor.is(b"{") || is_prototype).then(|| cursor.function(name));
        }
        b":" if in_type => skip_type(cursor)?,
        b":" => {
            cursor.bump();
            let header = callable(cursor, name)?;
            // `onClose: () => void` is a type.
            let is_type = match cursor.token.text {
                b"Promise" => cursor.peek().text == b"<",
                _ => {
                    cursor.is_any("void boolean string number")
                        && cursor.peek().kind == TokenKind::Mark
                        && !matches!(cursor.peek().text, b"(" | b".")
                }
            };
            return (!is_type).then(|| header.ending(Ending::Item));
        }
        _ => {}
    }
    if cursor.eat(b"=")
        && let Some(header) = cursor.attempt(|cursor| callable(cursor, name.clone()))
    {
        return Some(header.owned_by(owner).ending(Ending::Declarator));
    }
    in_type.then(|| cursor.statement(SymbolKind::Member, name))
}

/// A word, a quoted name without its quotes, or a computed name with its brackets.
fn key(cursor: &mut Cursor) -> Option<Range<usize>> {
    let token = cursor.token;
    match token.text {
        [b'"' | b'\'', _, ..] => cursor.skip().map(|()| token.start + 1..token.end() - 1),
        b"[" => cursor.skip().map(|()| token.start..cursor.previous.end()),
        _ => cursor.word(),
    }
}

/// The header of `name`, if the value at the cursor is a function or a class, bare or wrapped in
/// calls as in `useCallback(() => …)`.
fn callable(cursor: &mut Cursor, name: Range<usize>) -> Option<Header> {
    for _ in 0..=MOST_WRAPPERS {
        if let Some(header) = cursor.attempt(|cursor| bare_callable(cursor, name.clone())) {
            return Some(header);
        }
        let (_, callee) = cursor.dotted_name()?;
        cursor.skip_generics()?;
        if is_listed(&cursor.text()[callee], CALLBACK_RUNNERS) || !cursor.eat(b"(") {
            return None;
        }
        // A label may come first, as in `action("save", () => …)`.
        if cursor.token.kind == TokenKind::Literal {
            cursor.bump();
            cursor.eat(b",").then_some(())?;
        }
    }
    None
}

fn bare_callable(cursor: &mut Cursor, mut name: Range<usize>) -> Option<Header> {
    cursor.eat(b"async");
    if cursor.eat(b"function") || cursor.eat(b"class") {
        let is_class = cursor.previous.text == b"class";
        cursor.eat(b"*");
        if !cursor.is(b"extends")
            && let Some(own_name) = cursor.word()
            && &cursor.text()[name.clone()] == b"exports"
        {
            name = own_name;
        }
        if is_class {
            skip_to_body(cursor)?;
            return Some(
                cursor.block(SymbolKind::Type, name, Scope::Members).ending(Ending::Statement),
            );
        }
        skip_signature(cursor)?;
        return Some(cursor.statement(SymbolKind::Function, name));
    }
    let typed = cursor.word().is_none() && skip_signature(cursor)?;
    (cursor.eat(b"=>") || typed).then(|| cursor.statement(SymbolKind::Function, name))
}

/// Passes over `<T>(parameters): Result`, and tells whether there was a result.
fn skip_signature(cursor: &mut Cursor) -> Option<bool> {
    cursor.skip_generics()?;
    // What can only be an argument is turned down early: a callback may be a whole module long.
    let first = cursor.peek();
    if !cursor.is(b"(")
        || first.kind == TokenKind::Literal
        || matches!(first.text, b"function" | b"(")
    {
        return None;
    }
    cursor.skip()?;
    let typed = cursor.is(b":");
    if typed {
        skip_type(cursor)?;
    }
    Some(typed)
}

/// Passes over a colon and the type after it.
fn skip_type(cursor: &mut Cursor) -> Option<()> {
    cursor.bump();
    while !cursor.at_statement_end() {
        let wants_type = matches!(
            cursor.previous.text,
            b":" | b"|" | b"&" | b"=>" | b"?" | b"is" | b"extends" | b"keyof" | b"readonly"
        );
        match cursor.token.text {
            b"=" | b"," => break,
            b"{" if !wants_type => break,
            b"=>" if cursor.previous.text != b")" => break,
            _ => cursor.skip_in_type()?,
        }
    }
    Some(())
}

fn skip_to_body(cursor: &mut Cursor) -> Option<()> {
    cursor.skip_to_body(&[])?;
    cursor.is(b"{").then_some(())
}
