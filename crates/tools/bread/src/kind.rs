//! What a file is, as far as choosing a view goes.

use bounded_documents::Format;
use bounded_outline::Language;

/// How much of the input is looked at when its name says nothing.
pub(crate) const SAMPLE: usize = 64 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Log,
    Document(Format),
    Code(Language),
}

impl Kind {
    pub fn named(name: &str) -> Result<Self, &'static str> {
        let name = name.to_lowercase();
        let log = matches!(name.as_str(), "log" | "text").then_some(Self::Log);
        let known = log
            .or(Format::named(&name).map(Self::Document))
            .or(Language::named(&name).map(Self::Code));
        known.ok_or("use log, json, jsonl, csv, tsv, html, markdown, c, cpp, rust, python, javascript, typescript, go, java or ruby")
    }

    pub fn of(path: &[u8], start: &[u8]) -> Self {
        let packed: [&[u8]; 3] = [b".gz", b".zst", b".xz"];
        let path = packed.iter().find_map(|ending| path.strip_suffix(*ending)).unwrap_or(path);
        let first_line = start.split(|&byte| byte == b'\n').next().unwrap_or_default();
        let by_name =
            Format::of_path(path).map(Self::Document).or(Language::of_path(path).map(Self::Code));
        by_name
            .or_else(|| Language::of_shebang(first_line).map(Self::Code))
            .or_else(|| Format::of_content(start).map(Self::Document))
            .unwrap_or(Self::Log)
    }

    /// The flag of the view that says most in the least room.
    pub fn best_view(self) -> &'static str {
        if self == Self::Document(Format::Html) { "--text" } else { "--summary" }
    }
}
