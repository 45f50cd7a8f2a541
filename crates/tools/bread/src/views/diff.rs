//! The views of a diff: `--summary`, `--path GLOB`, and `-W` with `--match`.

use bounded_base::view::{Error, Result, Sink};
use bounded_diffs::Query;
use bounded_walk::Glob;

use super::input::Input;
use super::request::Request;
use crate::kinds::InputKind;

pub(super) fn applies(request: &Request<'_>, input: &Input<'_>) -> bool {
    let view = request.view;
    input.kind == InputKind::Diff && (view.summary || view.whole || view.selects_records())
}

pub(super) fn run(request: &Request<'_>, input: &mut Input<'_>, sink: &mut dyn Sink) -> Result<()> {
    let Request { view, pattern, .. } = request;
    if view.has_window() || !view.fields.is_empty() || !view.conditions.is_empty() {
        let fix = "a diff has no fields or times; --path GLOB chooses files, and --match lines";
        return Err(Error::Invalid(fix.into()));
    }
    let globs = view.paths.iter().map(|glob| Glob::new(glob, Default::default()));
    let globs: Vec<_> = globs
        .collect::<bounded_base::Result<_>>()
        .map_err(|error| Error::Invalid(error.message))?;
    let is_wanted = |path: &[u8]| {
        view.paths.iter().any(|typed| typed.as_bytes() == path)
            || globs.iter().any(|glob| glob.matches_path(path))
    };
    let matcher = |line: &[u8]| request.passes(line);
    let query = Query {
        path: view.path().map(|_| &is_wanted as _),
        matcher: pattern.as_ref().map(|_| &matcher as _),
        whole_hunks: view.whole,
    };
    if view.summary {
        bounded_diffs::summarize(input, query, sink)
    } else {
        bounded_diffs::select(input, query, sink)
    }
}
