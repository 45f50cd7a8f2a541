//! What the page promises for every tool, tested mostly through bread.

mod destinations;
mod every_tool;
mod flags;
mod hints;
mod more;
