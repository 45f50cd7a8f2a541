//! Holds back a list that counts down, whose first number is known only at its end.

use bounded_base::view::Result;

use crate::elements::Tag;
use crate::layout::Layout;

/// A list that takes more than this gets bullets, which are at least not wrong.
const MOST_HELD: usize = 16 << 20;

enum Token {
    Start(Tag, bool),
    End(Vec<u8>),
    Text(Vec<u8>),
}

pub struct Lookahead<'s> {
    layout: Layout<'s>,
    held: Vec<Token>,
    bytes: usize,
    /// The lists that are open among the held tokens: where each starts, and its items so far.
    lists: Vec<(usize, i64)>,
}

impl<'s> Lookahead<'s> {
    pub fn new(layout: Layout<'s>) -> Self {
        Self { layout, held: Vec::new(), bytes: 0, lists: Vec::new() }
    }

    pub fn start(&mut self, tag: &Tag, self_closing: bool) -> Result<()> {
        let needs_count = tag.name == b"ol" && tag.is_reversed && tag.number.is_none();
        if self.lists.is_empty() && !needs_count {
            return self.layout.start(tag, self_closing);
        } else if is_list(&tag.name) {
            self.lists.push((self.held.len(), 0));
        } else if let Some((_, items)) = self.lists.last_mut() {
            *items += i64::from(tag.name == b"li");
        }
        self.hold(Token::Start(tag.clone(), self_closing), tag.alt.len())
    }

    pub fn end(&mut self, name: &[u8]) -> Result<()> {
        if self.lists.is_empty() {
            return self.layout.end(name);
        } else if is_list(name) {
            self.close_list();
        }
        self.hold(Token::End(name.into()), name.len())
    }

    pub fn text(&mut self, text: &[u8]) -> Result<()> {
        if self.lists.is_empty() {
            return self.layout.text(text);
        }
        self.hold(Token::Text(text.into()), text.len())
    }

    pub fn into_layout(mut self) -> Result<Layout<'s>> {
        while !self.lists.is_empty() {
            self.close_list();
        }
        self.release().map(|()| self.layout)
    }

    fn close_list(&mut self) {
        if let Some((start, items)) = self.lists.pop()
            && let Token::Start(list, _) = &mut self.held[start]
            && list.is_reversed
        {
            list.number.get_or_insert(items);
        }
    }

    fn hold(&mut self, token: Token, bytes: usize) -> Result<()> {
        self.held.push(token);
        self.bytes += bytes + 2 * size_of::<Token>();
        if self.lists.is_empty() || self.bytes > MOST_HELD { self.release() } else { Ok(()) }
    }

    fn release(&mut self) -> Result<()> {
        self.lists.clear();
        self.bytes = 0;
        self.held.drain(..).try_for_each(|token| match token {
            Token::Start(tag, self_closing) => self.layout.start(&tag, self_closing),
            Token::End(name) => self.layout.end(&name),
            Token::Text(text) => self.layout.text(&text),
        })
    }
}

fn is_list(name: &[u8]) -> bool {
    matches!(name, b"ol" | b"ul" | b"menu")
}
