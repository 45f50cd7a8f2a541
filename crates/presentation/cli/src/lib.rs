//! What the four command lines share: the common flags, the entry point, `--generate`, and the
//! decision behind the shell aliases.

pub mod alias;
mod flags;
mod generate;
mod man;
mod more;
mod start;
mod tool;
mod words;

use std::ffi::OsString;

use bounded_base::{Error, Exit, Result, cause, escape};
use bounded_page::{Command, Frame, Page, Pager, Row, Settings, StandardStreams};
use clap::error::ErrorKind;
pub use flags::{Common, Paging, duration};
pub use start::start;
pub use tool::Tool;

/// Runs a tool on its command line.
pub fn run<T: Tool>(mut argv: Vec<OsString>) -> Exit {
    let mut definition = T::command();
    if !T::RUNS_COMMAND && argv.get(1).is_some_and(|first| first == alias::FLAG) {
        match alias::translate::<T>(&definition, argv) {
            Some(ours) => argv = ours,
            None => return Exit(alias::DECLINED),
        }
    }
    let respelled = T::respell(argv.get(1..).unwrap_or_default()).map(|words| {
        argv.truncate(1);
        argv.extend(words);
    });
    let words = words::split::<T>(&definition, argv.into_iter());
    let mut settings = Settings {
        cap: flags::cap_of(&words.command),
        json: words.command.has("json"),
        cursor: flags::value_of(&words.command, "cursor").map(str::to_owned),
        command: words.command.without(&["cursor"]),
        verdict: T::RUNS_COMMAND,
        error_exit: T::ERROR_EXIT,
        invalid_note: T::INVALID_NOTE,
        raw_note: T::RAW_NOTE,
        ..Settings::default()
    };
    let parsed = match respelled.err().or(words.problem) {
        Some(error) => Err(error),
        None => parse::<T>(&mut definition, words.normal),
    };
    let request = parsed.and_then(|request| {
        if let Request::Run(tool) = &request {
            flags::apply(tool.common(), tool.paging(), &mut settings)?;
        }
        Ok(request)
    });
    let mut page = Page::new(settings, StandardStreams);
    let outcome = request.and_then(|request| match request {
        Request::Help(text) => Ok(show_help(&mut page, &text)),
        Request::Run(tool) => match tool.common().generate {
            Some(what) => {
                Ok(page.verbatim(&generate::generate(what, T::command().bin_name(T::NAME))))
            }
            None => tool.run(&mut page),
        },
    });
    // Freeing the definition would take longer than reading a small file.
    std::mem::forget(definition);
    let exit = outcome.unwrap_or_else(|error| page.fail(error));
    let Some(next) = page.offered().take() else { return exit };
    // That data was cut no longer holds once the rest is shown.
    let lasting = if exit == Exit::REFUSED && !T::RUNS_COMMAND { Exit::DONE } else { exit };
    match more::offer(&next, lasting) {
        Ok(()) => exit,
        Err(error) => {
            page.fail(Error::new(format!("cannot show the next page: {}", cause(&error))))
        }
    }
}

enum Request<T> {
    Run(T),
    Help(String),
}

fn parse<T: Tool>(definition: &mut clap::Command, argv: Vec<OsString>) -> Result<Request<T>> {
    let matches = definition.try_get_matches_from_mut(argv);
    match matches.and_then(|mut matches| T::from_arg_matches_mut(&mut matches)) {
        Ok(tool) => Ok(Request::Run(tool)),
        Err(help) if matches!(help.kind(), ErrorKind::DisplayHelp | ErrorKind::DisplayVersion) => {
            Ok(Request::Help(help.to_string()))
        }
        Err(error) => {
            let text = error.to_string();
            let first = text.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
            let cause = first.split_whitespace().collect::<Vec<_>>().join(" ");
            let cause = escape::shorten(&cause, 300);
            Err(Error::new(format!("{cause}; see {} --help", T::NAME)))
        }
    }
}

fn show_help(page: &mut Page, text: &str) -> Exit {
    let whole = Command { flags: Vec::new(), operands: Vec::new(), ..page.command().clone() };
    let whole = whole.with("--help").with("--no-limit");
    let mut pager = Pager::new(page, None);
    for line in text.lines() {
        pager.push(&Row { text: Some(line.as_bytes()), ..Row::default() }, || ());
    }
    pager.finish(Frame::default(), |cut, frame| {
        frame.truncated = Some(format!("showing lines {} of {}", cut.rows, frame.total));
        frame.next = Some(whole.clone().into());
    })
}
