//! The views, through the crate's public interface.

mod any_input;
mod summary;
mod window;

use bounded_base::view::Collected;
use bounded_logs::{Window, entries, summarize};

/// An empty bound is none.
fn window(since: &str, until: &str) -> Window {
    let [since, until] = [since, until].map(|bound| Some(bound).filter(|bound| !bound.is_empty()));
    Window::parse(since, until).unwrap()
}

fn select(log: impl AsRef<[u8]>, since: &str, until: &str) -> Result<Collected, String> {
    let mut sink = Collected::default();
    entries(&mut log.as_ref(), &window(since, until), &mut sink).map_err(|e| e.to_string())?;
    Ok(sink)
}

fn digest(log: impl AsRef<[u8]>) -> Collected {
    let mut sink = Collected::default();
    summarize(&mut log.as_ref(), None, &mut sink).unwrap();
    sink
}

/// The counts in the labels of a summary's rows.
fn counts(digest: &Collected) -> Vec<u64> {
    digest.rows.iter().map(|row| row.split_once('x').unwrap().0.parse().unwrap()).collect()
}
