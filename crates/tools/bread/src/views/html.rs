//! `--text`: the readable text of an HTML page or a notebook.

use bounded_base::view::{Error, Result, Sink};
use bounded_documents::{Format, notebook_text};
use bounded_html::{declared_encoding, page_text};

use super::input::Input;
use super::request::Request;
use crate::kinds::InputKind;

pub(super) fn applies(request: &Request<'_>, _: &Input<'_>) -> bool {
    request.view.text
}

pub(super) fn run(_: &Request<'_>, input: &mut Input<'_>, sink: &mut dyn Sink) -> Result<()> {
    match input.kind {
        InputKind::Document(Format::Notebook | Format::Json) => return notebook_text(input, sink),
        InputKind::Document(format) if format != Format::Html => {
            let advice = "--text is for HTML and notebooks; --summary describes this, and --as html overrides";
            return Err(Error::Invalid(advice.into()));
        }
        _ => {}
    }
    // As in a browser, a byte order mark or the user's choice comes before the page's own word.
    let label = if input.is_decoded { None } else { declared_encoding(input.start()) };
    match label.and_then(|label| bounded_input::encoding(&label).ok()) {
        Some(encoding) => page_text(&mut encoding.decode(input), sink),
        None => page_text(input, sink),
    }
}
