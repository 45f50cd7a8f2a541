//! `--symbol`, and the outline that `--summary` gives of code and Markdown.

use bounded_base::view::{Error, Result, Sink};

use super::input::Input;
use super::request::Request;
use crate::kinds::InputKind;

pub(super) fn applies(request: &Request<'_>, input: &Input<'_>) -> bool {
    let is_code = matches!(input.kind, InputKind::Code(_));
    request.view.symbol.is_some() || (is_code && request.view.summary && request.window.is_none())
}

pub(super) fn run(request: &Request<'_>, input: &mut Input<'_>, sink: &mut dyn Sink) -> Result<()> {
    let InputKind::Code(language) = input.kind else {
        return Err(Error::Invalid(
            "is not code that we know; name its language, such as --as python".into(),
        ));
    };
    match &request.view.symbol {
        Some(name) => bounded_outline::symbol(input, language, name, sink),
        None => bounded_outline::outline(input, language, sink),
    }
}
