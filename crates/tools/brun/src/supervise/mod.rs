//! Starts a command, and sees to it that nothing of a run outlives its supervision.
//!
//! | process | job |
//! |---|---|
//! | `front` | is what the caller waits for and signals |
//! | `keeper` | leads a new session, runs the command in it, writes the log and prints the report |
//! | `watchdog` | kills the session if the keeper is killed |
//!
//! The keeper is *attended* until it has reported, and *detached* if the run goes on after that.
//! In either state it drives the state machine in `child`.

mod child;
mod editors;
pub(crate) mod front;
pub(crate) mod keeper;
mod launch;
mod processes;
mod session;
mod watchdog;
