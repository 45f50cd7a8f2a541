//! The formats that this crate reads. `formats` says all that is known of each.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    Json,
    JsonLines,
    Notebook,
    Yaml,
    Toml,
    Logfmt,
    Csv,
    Tsv,
    Html,
}
