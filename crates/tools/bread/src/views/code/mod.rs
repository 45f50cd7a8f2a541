//! The views of code: the outline of a file here, and the rest in the modules below.

pub(super) mod excerpts;
pub(super) mod folder;
mod map;
mod reading;
pub(super) mod symbols;
mod tree;

use bounded_base::view::{Result, Sink};

use super::input::Input;
use super::request::Request;
use crate::kinds::InputKind;

pub(super) fn applies(request: &Request<'_>, input: &Input<'_>) -> bool {
    matches!(input.kind, InputKind::Code(_)) && request.view.summary && request.window.is_none()
}

pub(super) fn run(_: &Request<'_>, input: &mut Input<'_>, sink: &mut dyn Sink) -> Result<()> {
    let language = reading::language_of(input)?;
    bounded_outline::outline(input, language, sink)
}
