//! The views, through the crate's public interface.

mod blocks;
mod conditions;
mod csv;
mod formats;
mod json;
mod logfmt;
mod notebook;
mod properties;
mod toml;
mod yaml;

use std::io::{self, Read};

use bounded_base::view::Collected;
use bounded_documents::{Format, Query, records};
use bstr::ByteSlice;

/// What a view gave, and the error that ended it.
#[derive(Debug)]
struct Run {
    out: Collected,
    error: Option<String>,
}

impl Run {
    #[track_caller]
    fn rows(&self) -> &[String] {
        assert_eq!(self.error, None);
        &self.out.rows
    }

    #[track_caller]
    fn error(&self) -> &str {
        self.error.as_deref().expect("the view should fail")
    }
}

/// Runs a view. `flags` are as bread takes them, each with its value after one space.
/// `--match` looks for plain text.
fn view(format: Format, input: impl AsRef<[u8]>, flags: &[&str]) -> Run {
    view_of_reader(format, &mut input.as_ref(), flags)
}

fn view_of_reader(format: Format, input: &mut dyn Read, flags: &[&str]) -> Run {
    let values = |flag: &str| -> Vec<String> {
        flags.iter().filter_map(|typed| typed.strip_prefix(flag)).map(String::from).collect()
    };
    let (path, pattern) = (values("--path ").pop(), values("--match ").pop());
    let counted = values("--count-by ").pop();
    let matcher = |text: &[u8]| pattern.iter().any(|pattern| text.contains_str(pattern));
    let query = Query {
        path: path.as_deref(),
        fields: &values("--fields "),
        conditions: &values("--where "),
        matcher: pattern.is_some().then_some(&matcher),
        summary: flags.contains(&"--summary"),
        values_of: counted.as_deref(),
        eager: true,
        ..Query::default()
    };
    let mut out = Collected::default();
    let error = records(input, format, &query, &mut out).err().map(|error| error.to_string());
    Run { out, error }
}

/// Gives at most so many bytes a read, to put a buffer's end inside every token.
struct Trickle<'a>(&'a [u8], usize);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let most = buffer.len().min(self.1);
        self.0.read(&mut buffer[..most])
    }
}
