//! Line shapes, timestamps and summaries of logs.

mod hash;
mod names;
mod shape;
mod words;

use std::io::Read;

use bounded_view::{Error, Result, Sink};

pub use shape::shape;

/// The bounds that `--since` and `--until` give.
#[derive(Clone, Debug)]
pub struct Window(Option<String>, Option<String>);

impl Window {
    pub fn parse(since: Option<&str>, until: Option<&str>) -> std::result::Result<Self, String> {
        Ok(Self(since.map(str::to_owned), until.map(str::to_owned)))
    }

    pub fn fixed(&self) -> (Option<String>, Option<String>) {
        (self.0.clone(), self.1.clone())
    }
}

pub fn entries(_: &mut dyn Read, _: &Window, _: &mut dyn Sink) -> Result<()> {
    Err(Error::Invalid("time windows are not built yet".into()))
}

pub fn summarize(_: &mut dyn Read, _: Option<&Window>, _: &mut dyn Sink) -> Result<()> {
    Err(Error::Invalid("log summaries are not built yet".into()))
}
