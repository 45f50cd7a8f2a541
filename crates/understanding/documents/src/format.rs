//! Which kind of document an input is.

use bstr::ByteSlice;

use crate::{json, table};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    Json,
    JsonLines,
    Csv,
    Tsv,
    Html,
}

impl Format {
    /// By extension, in any letter case.
    pub fn of_path(path: &[u8]) -> Option<Format> {
        let (_, extension) = path.rsplit_once_str(".")?;
        match extension.to_str().ok()?.to_ascii_lowercase().as_str() {
            "geojson" | "har" | "ipynb" | "jsonld" | "sarif" | "webmanifest" => Some(Self::Json),
            "xhtml" => Some(Self::Html),
            other => Self::named(other),
        }
    }

    /// By the name that `--as` takes.
    pub fn named(name: &str) -> Option<Format> {
        match name.to_ascii_lowercase().as_str() {
            "json" => Some(Self::Json),
            "jsonl" | "ndjson" | "jsonlines" | "json-lines" => Some(Self::JsonLines),
            "csv" => Some(Self::Csv),
            "tsv" => Some(Self::Tsv),
            "html" | "htm" => Some(Self::Html),
            _ => None,
        }
    }

    /// From the first 64 KiB or so, which may end anywhere. In doubt the answer is `None`.
    pub fn of_content(start: &[u8]) -> Option<Format> {
        match start.trim_ascii_start() {
            text @ [b'{' | b'[', ..] => json::format_of(text),
            text @ [b'<', ..] => is_html(text).then_some(Self::Html),
            _ => table::format_of(start),
        }
    }
}

fn is_html(text: &[u8]) -> bool {
    const SIGNS: [&str; 7] =
        ["<!doctype html", "<html", "<head>", "<body", "</div>", "</p>", "</h1>"];
    let opening = text[..text.len().min(4096)].to_ascii_lowercase();
    SIGNS.iter().any(|sign| opening.contains_str(sign))
}
