//! Line shapes, timestamps and summaries of logs.

mod shape;

pub use shape::shape;
