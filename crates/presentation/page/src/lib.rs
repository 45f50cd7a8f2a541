//! The bounded page: the one place where the tools print.
//!
//! A tool gives [`Row`]s to a [`Pager`], or draws an overview into the [`Room`] that it is
//! offered, and says in a [`Frame`] what else there is to tell. The [`Page`] decides what fits,
//! writes text or JSON, and picks the exit code.

mod backstop;
mod command;
mod cursor;
mod fit;
mod frame;
mod layout;
mod lines;
mod page;
mod pager;
mod room;
mod row;
mod split;
mod status;
mod streams;
mod summary;

pub use command::{Command, Flag};
pub use cursor::{Cursor, Hints, Progress};
pub use frame::{Frame, Next};
pub use lines::{Bulk, TextRows};
pub use page::{Color, Lookahead, Page, Settings};
pub use pager::{Cut, Pager};
pub use room::Room;
pub use row::{End, Field, Paint, Rendered, Role, Row, Style};
pub use split::largest;
pub use status::Status;
pub use summary::Summary;
