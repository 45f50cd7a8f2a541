//! bread: cat with capped, recoverable output.
//!
//! `plain` reads files as they are, and `views` holds everything else that can be shown of them.

mod alias;
mod args;
mod habits;
mod kinds;
mod location;
mod plain;
mod sources;
mod span;
mod tail;
mod target;
mod views;

use std::ffi::OsString;
use std::sync::LazyLock;

pub use args::Bread;
use args::View;
use bounded_base::{Error, Exit, Result};
use bounded_cli::{Common, Paging, Tool};
use bounded_input::{Decoding, StdinKind};
use bounded_page::{Command, Page};
use clap::{Arg, ArgAction, CommandFactory};
pub use location::Location;
use plain::LineFormat;
use sources::Sources;
pub use span::Span;

/// The whole program.
#[inline(never)]
pub fn run(argv: Vec<std::ffi::OsString>) -> Exit {
    bounded_cli::run::<Bread>(argv)
}

impl Tool for Bread {
    const NAME: &'static str = "bread";
    const NUMBER_FLAG: Option<&'static str> = Some("head");
    const HABITS: &'static [(&'static str, &'static str)] = habits::ADVICE;

    fn respell(words: &[OsString]) -> Result<Vec<OsString>> {
        let takes_value = |arg: &Arg| arg.get_action().takes_values();
        habits::respell(words, |word| {
            word == "-c" || word.strip_prefix("--").is_some_and(|name| flag_is(name, takes_value))
        })
    }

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
        let (stdin, here) = ([OsString::from("-")], [OsString::from(".")]);
        let operands = match &self.files[..] {
            [] if !view.symbols.is_empty() && bounded_input::stdin_kind() == StdinKind::Other => {
                &here
            }
            [] if bounded_input::stdin_kind() == StdinKind::Other => {
                return Err(Error::new("nothing to read; name a file, or pipe something in"));
            }
            [] => &stdin,
            files => files,
        };
        habits::check(page.command(), |name| flag_is(name, selects_once))?;
        let mut targets = target::targets(operands)?;
        let has_location = targets.iter().any(|target| target.location.is_some());
        if has_location && (View { patterns: Vec::new(), whole: false, ..view.clone() }).is_asked()
        {
            return Err(Error::new(
                "this view takes neither several ranges nor FILE::NAME; pipe that part into bread",
            ));
        }
        let is_view = view.is_asked() || has_location;
        if !is_view {
            targets =
                targets.into_iter().map(|target| target.limited(reading)).collect::<Result<_>>()?;
        }
        let decoding = Decoding {
            raw: reading.raw && !is_view,
            decompress: true,
            encoding: reading.encoding,
            plain: reading.plain || view.errors,
            eager: page.is_unlimited() || reading.head.is_some(),
            deadline: page
                .deadline(targets.iter().any(|target| bounded_input::is_piped(&target.path))),
        };
        let sources = Sources::new(&targets, decoding, page, self.common.no_log);

        if is_view {
            return views::show(&views::Request::new(view, reading, page)?, sources, page);
        }
        let format = LineFormat {
            targets: &targets,
            numbered: reading.number,
            headers: (targets.len() > 1 || reading.verbose) && !reading.raw && !reading.quiet,
        };
        plain::show(sources, format, reading, page)
    }
}

fn flag_is(name: &str, test: impl Fn(&Arg) -> bool) -> bool {
    static DEFINITION: LazyLock<clap::Command> = LazyLock::new(Bread::command);
    DEFINITION.get_arguments().any(|arg| arg.get_long() == Some(name) && test(arg))
}

/// Of other flags the last one counts, so that a user can override an alias.
fn selects_once(arg: &Arg) -> bool {
    matches!(arg.get_action(), ArgAction::Set)
        && arg.get_help_heading() != Some("The page")
        && !matches!(arg.get_long(), Some("encoding" | "as"))
}
