//! The bounded page: the one place where the tools print.
//!
//! A tool gives [`Row`]s to a [`Pager`], or draws an overview into the [`Room`] that it is
//! offered, and says in a [`Frame`] what else there is to tell. The [`Page`] decides what fits,
//! writes text or JSON into its [`Output`], and picks the exit code.

mod asides;
mod command;
mod cursor;
mod cut;
mod frame;
mod layout;
mod lines;
mod messages;
mod output;
mod overview;
mod page;
mod pager;
mod room;
mod row;
mod runner;
mod settings;
mod split;
mod status;
mod streams;
mod style;
mod summary;
mod uncapped;

pub use command::{Command, Flag};
pub use cursor::{Cursor, Hints, Progress};
pub use cut::Cut;
pub use frame::{Frame, Next};
pub use lines::{Bulk, TextRows};
pub use output::{Destination, LastWords, Output, Stream};
pub use page::{Lookahead, Page};
pub use pager::Pager;
pub use room::Room;
pub use row::{End, Field, Paint, Role, Row};
pub use runner::CiRunner;
pub use settings::{Color, Settings};
pub use split::largest;
pub use status::Status;
pub use streams::StandardStreams;
pub use style::{Rendered, Style};
pub use summary::Summary;
