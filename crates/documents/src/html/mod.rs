//! The readable text of an HTML page.
//!
//! html5gum's tokenizer reads the markup, and `layout` turns its tags into lines as they come.
//! No tree is built, so time is linear however the elements nest.

mod elements;
mod layout;
mod writer;

use std::cell::Cell;
use std::io::{self, Read};

use bounded_view::{Error, Result, Sink};
use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{IoReader, Span, Tokenizer};

use self::elements::Tag;
use self::layout::Layout;

/// The tokenizer holds a run of text, a script or an attribute whole.
const LONGEST_TOKEN: usize = 24 << 20;

/// Gives the page's headings, text, lists, tables and code, a row for each line.
pub fn page_text(input: &mut dyn Read, sink: &mut dyn Sink) -> Result<()> {
    let mut layout = Layout::new(sink);
    let mut tag = Tag::default();
    let since_token = Cell::new(0);
    let mut emitter = CallbackEmitter::new(|event: CallbackEvent<'_>, _: Span<()>| {
        if !matches!(event, CallbackEvent::Error(_)) {
            since_token.set(0);
        }
        match event {
            CallbackEvent::OpenStartTag { name } => tag.begin(name),
            CallbackEvent::AttributeName { name } => tag.attribute(name),
            CallbackEvent::AttributeValue { value } => tag.value(value),
            CallbackEvent::CloseStartTag { self_closing } => {
                return layout.start(&tag, self_closing).err();
            }
            CallbackEvent::EndTag { name } => return layout.end(name).err(),
            CallbackEvent::String { value } => return layout.text(value).err(),
            _ => {}
        }
        None
    });
    emitter.naively_switch_states(true);
    let reader = IoReader::new(Metered { input, since_token: &since_token });
    // The only tokens that the callback passes on are its errors.
    let stop = Tokenizer::new_with_emitter(reader, emitter).next();
    match stop {
        None => layout.finish(),
        Some(Ok(error)) => Err(error),
        Some(Err(_)) if since_token.get() > LONGEST_TOKEN => layout.flush().and(Err(
            Error::Invalid("a text, script or attribute passes the limit of 24 MiB".into()),
        )),
        Some(Err(error)) => layout.flush().and(Err(error.into())),
    }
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
