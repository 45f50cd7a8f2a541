//! The readable text of an HTML page.
//!
//! html5gum's tokenizer reads the markup, and `layout` turns its tags into lines as they come.
//! No tree is built, so time is linear however the elements nest.

mod charset;
mod elements;
mod grid;
mod layout;
mod lists;
mod lookahead;
mod tokens;
mod writer;

use std::cell::Cell;
use std::io::{self, Read};

use bounded_base::view::{Error, Result, Sink};
use bstr::ByteSlice;
pub use charset::declared_encoding;
use html5gum::emitters::callback::CallbackEvent;
use html5gum::naive_next_state;

use self::elements::Tag;
use self::layout::Layout;
use self::lookahead::Lookahead;
use self::tokens::each_event;

/// The tokenizer holds a run of text, a script or an attribute whole.
const LONGEST_TOKEN: usize = 16 << 20;

pub fn is_start(start: &[u8]) -> bool {
    const SIGNS: [&str; 7] =
        ["<!doctype html", "<html", "<head>", "<body", "</div>", "</p>", "</h1>"];
    let text = start.trim_ascii_start();
    text.starts_with(b"<") && {
        let opening = text[..text.len().min(4096)].to_ascii_lowercase();
        SIGNS.iter().any(|sign| opening.contains_str(sign))
    }
}

/// Gives the page's headings, text, lists, tables and code, a row for each line.
pub fn page_text(input: &mut dyn Read, sink: &mut dyn Sink) -> Result<()> {
    let mut layout = Lookahead::new(Layout::new(sink));
    let mut tag = Tag::default();
    let since_token = Cell::new(0);
    let mut on_event = |event: CallbackEvent<'_>| {
        if !matches!(event, CallbackEvent::Error(_)) {
            since_token.set(0);
        }
        let mut next_state = None;
        let mut outcome = Ok(());
        match event {
            CallbackEvent::OpenStartTag { name } => tag.begin(name),
            CallbackEvent::AttributeName { name } => tag.attribute(name),
            CallbackEvent::AttributeValue { value } => tag.value(value),
            CallbackEvent::CloseStartTag { self_closing } => {
                outcome = layout.start(&tag, self_closing);
                // XHTML's `<script/>` has no content. And no script runs here, so a reader sees
                // what is in `<noscript>`.
                let has_markup = self_closing || tag.name == b"noscript";
                next_state = if has_markup { None } else { naive_next_state(&tag.name) };
            }
            CallbackEvent::EndTag { name } => outcome = layout.end(name),
            CallbackEvent::String { value } => outcome = layout.text(value),
            _ => {}
        }
        outcome.map(|()| next_state)
    };
    let failure = match each_event(&mut Metered { input, since_token: &since_token }, &mut on_event)
    {
        Ok(()) => None,
        Err(Error::Io(error)) => Some(error),
        Err(other) => return Err(other),
    };
    let mut layout = layout.into_layout()?;
    let Some(error) = failure else { return layout.finish() };
    layout.flush()?;
    Err(match since_token.get() > LONGEST_TOKEN {
        true => Error::Invalid("a text, script or attribute passes the limit of 16 MiB".into()),
        false => error.into(),
    })
}

/// A reader that fails once too much was read with no token to show for it.
struct Metered<'a> {
    input: &'a mut dyn Read,
    since_token: &'a Cell<usize>,
}

impl Read for Metered<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.since_token.get() > LONGEST_TOKEN {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        let read = self.input.read(buffer)?;
        self.since_token.update(|bytes| bytes + read);
        Ok(read)
    }
}
