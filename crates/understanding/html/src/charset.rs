//! The encoding that a page declares for itself.

use bounded_base::view::Error;
use bstr::ByteSlice;
use html5gum::emitters::callback::CallbackEvent;

use crate::tokens::each_event;

/// The label in the first `<meta charset>`, its `http-equiv` form, or XHTML's declaration.
///
/// There is none for a page that is plainly UTF-8, since saving a page anew leaves its old label.
pub fn declared_encoding(start: &[u8]) -> Option<String> {
    let (valid, is_utf8) = match str::from_utf8(start) {
        Ok(_) => (start, true),
        // The start may end inside a character.
        Err(error) => (&start[..error.valid_up_to()], error.error_len().is_none()),
    };
    if is_utf8 && !valid.is_ascii() {
        return None;
    }
    let (mut is_meta, mut attribute, mut label) = (false, Vec::new(), None);
    let mut on_event = |event: CallbackEvent<'_>| {
        match event {
            CallbackEvent::OpenStartTag { name } => is_meta = name == b"meta",
            CallbackEvent::AttributeName { name } => name.clone_into(&mut attribute),
            CallbackEvent::AttributeValue { value } if is_meta && attribute == b"charset" => {
                label = Some(value.trim_ascii().to_str_lossy().to_lowercase());
            }
            CallbackEvent::AttributeValue { value } if is_meta && attribute == b"content" => {
                label = value_of("charset", value);
            }
            _ => {}
        }
        if label.is_some() { Err(Error::Satisfied) } else { Ok(None) }
    };
    // Reading from memory ends early only because the label was found.
    let _ = each_event(&mut &start[..], &mut on_event);
    let declaration = || start.strip_prefix(b"<?xml")?.split_str("?>").next();
    let label = label.or_else(|| value_of("encoding", declaration()?));
    // A label that could be read as ASCII cannot be true of UTF-16, and browsers take it for UTF-8.
    label.filter(|label| !label.starts_with("utf"))
}

fn value_of(name: &str, text: &[u8]) -> Option<String> {
    let text = text.to_str_lossy().to_lowercase();
    let value = text.split_once(name)?.1.trim_start().strip_prefix('=')?;
    value.split([' ', '"', '\'', ';']).find(|word| !word.is_empty()).map(String::from)
}
