//! brun: runs a command, keeps its exit code, and shows why it failed.
//!
//! `supervise` runs the command, `output` reads what it writes, and `report` shows that with the
//! `verdict`. `saved` puts a run in the store, and `stored` reports on one that is there already.

mod args;
mod output;
mod progress;
mod report;
mod saved;
mod shell;
mod stored;
mod supervise;
mod verdict;

use std::time::Duration;

use args::Asked;
pub use args::Brun;
use bounded_base::{Error, Exit, Result, cause};
use bounded_cli::{Common, Paging, Tool};
use bounded_page::{Frame, Page};
use bounded_store::Ending;
#[doc(hidden)]
pub use shell::last_pipelines;
use supervise::front::{self, Side};
use supervise::keeper;
use verdict::{OWN_FAILURE, Verdict};

/// The whole program.
#[inline(never)]
pub fn run(argv: Vec<std::ffi::OsString>) -> Exit {
    bounded_cli::run::<Brun>(argv)
}

impl Tool for Brun {
    const NAME: &'static str = "brun";
    const RUNS_COMMAND: bool = true;
    const ERROR_EXIT: Exit = OWN_FAILURE;
    const DASH_TIP: &'static str = "the command's own flags go after its name";
    const INVALID_NOTE: &'static str = "bytes that are not UTF-8 show as \\xNN";
    const RAW_NOTE: &'static str = "a log (--log PATH) has the raw bytes";

    fn common(&self) -> &Common {
        &self.common
    }

    fn paging(&self) -> Option<&Paging> {
        None
    }

    fn run(self, page: &mut Page) -> Result<Exit> {
        let asked = Asked::by(&self)?;
        if let Some(id) = &self.attach {
            return stored::attach(id, &self, &asked, page);
        } else if let Some(id) = &self.stop {
            return stored::stop(id, &self, &asked, page);
        } else if self.list {
            return stored::list(page);
        }
        if self.argv.is_empty() && self.line().is_none() {
            return Err(Error::new("no command; use brun COMMAND [ARG]... or brun -c 'LINE'"));
        }
        if self.common.timeout == Some(Duration::ZERO) {
            return Err(Error::new(
                "--timeout 0 would end the command at once; leave it out for no limit",
            ));
        }
        match front::split(page)
            .map_err(|error| Error::new(format!("cannot start a process: {}", cause(&error))))?
        {
            Side::Front(exit) => exit.ok_or_else(|| {
                Error::new("its supervising process was killed, and the command with it")
            }),
            Side::Keeper(mut link) => {
                let exit = keeper::run(&self, &asked, page, &mut link)
                    .unwrap_or_else(|error| not_started(page, error));
                link.release(exit, page, false);
                Ok(exit)
            }
        }
    }
}

/// A command that could not be started has a verdict like any other.
fn not_started(page: &mut Page, error: Error) -> Exit {
    let ending = Ending { code: error.exit.unwrap_or(OWN_FAILURE).0, ..Ending::default() };
    let verdict = Verdict {
        id: None,
        log: Err(String::new()),
        ending: Some(ending),
        elapsed: Duration::ZERO,
        awaited: None,
    };
    page.finish_with(&Frame {
        errors: vec![error.message],
        last_line: Some(verdict.last_line()),
        extra: verdict.json(page),
        exit: verdict.exit(),
        ..Frame::default()
    })
}
