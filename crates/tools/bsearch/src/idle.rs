//! Pipes that stay silent. Agent hosts leave idle pipes and sockets on stdin.

use std::path::Path;
use std::time::Duration;

use bounded_base::{Deadline, Error, Result};
use bounded_input::{Handle, StdinKind};
use bounded_page::{Command, Frame, Page};

const NOTE_AFTER: Duration = Duration::from_secs(2);
const GIVE_UP_AFTER: Duration = Duration::from_secs(20);

/// The two things that the user may have meant.
pub(crate) fn both_commands(command: &Command) -> String {
    let with = |path: &str| {
        let mut command = command.clone();
        command.operands.push(path.into());
        command
    };
    format!("to read stdin: {} ; to search this folder: {}", with("-"), with("."))
}

/// The note for a pipe that the user has named.
pub(crate) fn note_for_named(page: &Page) -> Box<dyn FnOnce() + Send> {
    Box::new(page.note_later("waiting for a pipe that has sent nothing; --timeout 10s would stop"))
}

/// Opens stdin, which nobody asked us to read, and says so if it stays silent. A pipe's writer may just be slow, so we wait on.
pub(crate) fn open(page: &mut Page, deadline: Deadline, frame: &mut Frame) -> Result<Handle> {
    let handle = bounded_input::open(Path::new("-"), deadline)?;
    let Handle::Pipe(pipe) = &handle else { return Ok(handle) };
    let silent_for =
        |time: Duration| !pipe.speaks_within(Some(time.min(deadline.remaining().unwrap_or(time))));
    if silent_for(NOTE_AFTER) {
        let both = both_commands(page.command());
        let note = format!("waiting for stdin, which is silent; {both}");
        if !page.note_now(&note) {
            frame.note(note);
        }
        if bounded_input::stdin_kind() == StdinKind::Socket
            && silent_for(GIVE_UP_AFTER - NOTE_AFTER)
        {
            return Err(Error::new(format!("gave up on stdin, a silent socket; {both}")));
        }
    }
    Ok(handle)
}
