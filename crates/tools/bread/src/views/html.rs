//! `--text`: an HTML page's readable text.

use bounded_base::view::{Result, Sink};

use super::input::Input;
use super::request::Request;

pub(super) fn applies(request: &Request<'_>, _: &Input<'_>) -> bool {
    request.view.text
}

pub(super) fn run(_: &Request<'_>, input: &mut Input<'_>, sink: &mut dyn Sink) -> Result<()> {
    bounded_documents::page_text(input, sink)
}
