//! `--since` and `--until`, and `--summary` of whatever no other view describes.

use bounded_base::view::{Error, Result, Sink};
use bounded_documents::Format;
use bounded_input::Lines;

use super::input::Input;
use super::place::Restart;
use super::request::Request;
use crate::kinds::InputKind;

pub(super) fn applies(request: &Request<'_>, _: &Input<'_>) -> bool {
    request.view.summary || request.window.is_some()
}

pub(super) fn run(request: &Request<'_>, input: &mut Input<'_>, sink: &mut dyn Sink) -> Result<()> {
    match (&request.window, input.kind) {
        (Some(window), _) if !request.view.summary => match (input.restart, input.region.clone()) {
            (Some(Restart { line, offset }), Some(region)) => {
                let rest = input.rest_of(&region, offset);
                bounded_logs::entries_from(
                    input,
                    Lines::new(rest).starting_at(line, offset),
                    window,
                    sink,
                )
            }
            _ => bounded_logs::entries(input, window, sink),
        },
        (None, InputKind::Document(Format::Html)) => {
            Err(Error::Invalid("HTML has no summary; --text gives its text".into()))
        }
        (None, InputKind::Xml) => Err(Error::Invalid(
            "XML has no summary; --match finds lines, and --as log groups them".into(),
        )),
        (window, _) => bounded_logs::summarize(input, window.as_ref(), sink),
    }
}
