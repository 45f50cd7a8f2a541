//! Spends a budget on lines, and describes the rest as gaps.

mod choose;
mod excerpt;
mod folds;
mod piece;
mod priority;
mod tail;

pub(crate) use excerpt::excerpt;
pub(crate) use piece::Cost;
pub use piece::{Budget, Piece, Selection};
pub(crate) use tail::tail;
