//! bread: cat with capped, recoverable output.
//!
//! `plain` reads files as they are, and `views` holds everything else that can be shown of them.

mod alias;
mod args;
mod kinds;
mod plain;
mod sources;
mod target;
mod views;

use std::ffi::OsString;

pub use args::Bread;
use bounded_base::{Error, Exit, Result};
use bounded_cli::{Common, Paging, Tool};
use bounded_input::{Decoding, StdinKind};
use bounded_page::{Command, Page};
use plain::LineFormat;
use sources::Sources;
pub use target::Span;
use target::Target;

impl Tool for Bread {
    const NAME: &'static str = "bread";
    const NUMBER_FLAG: Option<&'static str> = Some("head");
    const HABITS: &'static [(&'static str, &'static str)] = &[
        ("columns cols select", "--fields A,B"),
        ("grep filter level", "--match REGEX"),
        ("lines range", "FILE:FIRST-LAST"),
        ("r raw-output", "--raw"),
        ("f follow", "--tail N, since bread does not wait for a file to grow"),
    ];

    fn stand_in(command: &Command) -> Option<Vec<&'static str>> {
        alias::flags(command)
    }

    fn common(&self) -> &Common {
        &self.common
    }

    fn paging(&self) -> Option<&Paging> {
        Some(&self.paging)
    }

    fn run(self, page: &mut Page) -> Result<Exit> {
        let Self { reading, view, .. } = &self;
        page.data_mode(reading.raw);
        let stdin = [OsString::from("-")];
        let operands = match &self.files[..] {
            [] if bounded_input::stdin_kind() == StdinKind::Other => {
                return Err(Error::new("nothing to read; name a file, or pipe something in"));
            }
            [] => &stdin,
            files => files,
        };
        catch_slips(operands, reading.number)?;
        let flags = (!view.is_asked()).then_some(reading);
        let targets: Vec<_> =
            operands.iter().map(|operand| Target::new(operand, flags)).collect::<Result<_>>()?;
        let decoding = Decoding {
            raw: reading.raw && !view.is_asked(),
            decompress: true,
            encoding: reading.encoding,
            plain: reading.plain || view.errors,
            eager: page.is_unlimited() || reading.head.is_some(),
            deadline: page
                .deadline(targets.iter().any(|target| bounded_input::is_piped(&target.path))),
        };
        let sources = Sources::new(&targets, decoding, page, self.common.no_log);

        if view.is_asked() {
            return views::show(&views::Request::new(view, reading, page)?, sources, page);
        }
        let numbers = reading.number || self.common.json;
        // A tail or a byte range counts its lines in one of two ways, and a cursor is of one of them.
        let spans: Vec<_> = targets
            .iter()
            .map(|target| (target.span, numbers && target.span.lines().is_none()))
            .collect();
        let cursor = page.resume((reading, spans))?;
        let format = LineFormat {
            targets: &targets,
            numbered: reading.number,
            headers: targets.len() > 1 && !reading.raw,
        };
        plain::Reader::new(sources, format, numbers).show(page, cursor)
    }
}

/// `head -n 5 FILE` and `jq .a FILE`, typed at bread, would bury their error under a page of the file.
fn catch_slips(operands: &[OsString], numbered: bool) -> Result<()> {
    let [first, second, ..] = operands else { return Ok(()) };
    let word = first.to_string_lossy();
    let is_json = second.as_encoded_bytes().ends_with(b".json")
        || second.as_encoded_bytes().ends_with(b".jsonl");
    let fix = match word.as_bytes() {
        _ if numbered && word.parse::<u64>().is_ok() => {
            "-n numbers lines; for the first or last lines use --head N or --tail N"
        }
        [b'.', rest @ ..] if is_json && !rest.contains(&b'/') && !rest.contains(&b':') => {
            "for a part of a JSON document use --path"
        }
        _ => return Ok(()),
    };
    if std::path::Path::new(first).exists() {
        Ok(())
    } else {
        Err(Error::about(first.as_encoded_bytes(), format!("no such file; {fix}")))
    }
}
