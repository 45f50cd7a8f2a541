//! bsearch: grep with capped, recoverable output.
//!
//! `job` searches on all cores, `show` turns its findings into rows in path order, and `ending`
//! says what the rows do not.

mod alias;
mod args;
mod ending;
mod habits;
mod idle;
mod job;
mod large;
mod place;
mod query;
mod require;
mod run;
mod second_look;
mod show;

use std::ffi::OsString;

pub use args::Bsearch;
use bounded_base::{Exit, Result};
use bounded_cli::{Common, Paging, Tool};
use bounded_page::{Command, Page};

/// The whole program.
#[inline(never)]
pub fn run(argv: Vec<std::ffi::OsString>) -> Exit {
    bounded_cli::run::<Bsearch>(argv)
}

impl Tool for Bsearch {
    const NAME: &'static str = "bsearch";
    const NUMBER_FLAG: Option<&'static str> = Some("context");
    const DASH_TIP: &'static str = "put -e before a pattern that starts with a dash";

    /// Beside a list of files, `-0` is ripgrep's `--null` and not a number of context lines.
    fn respell(words: &[OsString]) -> Result<Vec<OsString>> {
        let mut words = words.to_vec();
        let lists_files = ["-l", "--files", "--files-with-matches"].map(OsString::from);
        if let Some(at) = words.iter().position(|word| word == "-0")
            && words.iter().any(|word| lists_files.contains(word))
            && !words[..at].iter().any(|word| word == "--" || word == "-e")
        {
            words[at] = "--null".into();
        }
        Ok(words)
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
        run::run(&self, page)
    }
}
