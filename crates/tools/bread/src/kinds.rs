//! What an input is, as far as choosing a view goes. A new kind is a variant and a row of `KINDS`.

use bounded_documents::Format;
use bounded_outline::Language;

/// How much of the input is looked at when its name says nothing.
pub(crate) const SAMPLE: usize = 64 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum InputKind {
    /// Also any text of no other kind.
    Log,
    Document(Format),
    Code(Language),
    Diff,
    Xml,
}

/// How the kinds of one family are recognized.
struct Family {
    /// What `--as` takes, for its error message.
    names: &'static str,
    /// By a name in small letters.
    named: fn(&str) -> Option<InputKind>,
    /// By a path that has lost any `.gz` or the like.
    of_path: fn(&[u8]) -> Option<InputKind>,
    /// By the first [`SAMPLE`] bytes or fewer, which may end anywhere.
    of_content: fn(&[u8]) -> Option<InputKind>,
}

/// Names are asked before contents, and earlier rows before later ones.
const KINDS: &[Family] = &[
    Family {
        names: "log",
        named: |name| matches!(name, "log" | "text").then_some(InputKind::Log),
        of_path: |_| None,
        of_content: |_| None,
    },
    Family {
        names: "diff",
        named: |name| matches!(name, "diff" | "patch").then_some(InputKind::Diff),
        of_path: |path| has_ending(path, &[".diff", ".patch", ".rej"]).then_some(InputKind::Diff),
        of_content: |start| bounded_diffs::starts_like_diff(start).then_some(InputKind::Diff),
    },
    Family {
        names: "markdown, a language such as rust or python",
        named: |name| Language::named(name).map(InputKind::Code),
        of_path: |path| Language::of_path(path).map(InputKind::Code),
        of_content: |start| Language::of_shebang(first_line(start)).map(InputKind::Code),
    },
    Family {
        names: "json, jsonl, yaml, toml, logfmt, ipynb, csv, tsv, html",
        named: |name| Format::named(name).map(InputKind::Document),
        of_path: |path| Format::of_path(path).map(InputKind::Document),
        of_content: |start| Format::of_content(start).map(InputKind::Document),
    },
    Family {
        names: "",
        named: |_| None,
        of_path: |path| has_xml_name(path).then_some(InputKind::Xml),
        of_content: |start| starts_like_xml(start).then_some(InputKind::Xml),
    },
];

impl InputKind {
    pub fn is_json(self) -> bool {
        matches!(self, Self::Document(Format::Json | Format::JsonLines))
    }

    /// Reads the value of `--as`.
    pub fn named(name: &str) -> Result<Self, String> {
        let name = name.to_lowercase();
        KINDS.iter().find_map(|family| (family.named)(&name)).ok_or_else(|| {
            let names = KINDS.iter().map(|family| family.names).filter(|names| !names.is_empty());
            format!("use one of {}", names.collect::<Vec<_>>().join(", "))
        })
    }

    pub fn of(path: &[u8], start: &[u8]) -> Self {
        let packed: [&[u8]; 4] = [b".gz", b".zst", b".xz", b".bz2"];
        let path = packed.iter().find_map(|ending| path.strip_suffix(*ending)).unwrap_or(path);
        let by_name = KINDS.iter().find_map(|family| (family.of_path)(path));
        by_name
            .or_else(|| KINDS.iter().find_map(|family| (family.of_content)(start)))
            .unwrap_or(Self::Log)
    }

    /// The flag of the view that says most in the least room.
    pub fn best_view(self) -> Option<&'static str> {
        match self {
            Self::Document(Format::Html | Format::Notebook) => Some("--text"),
            Self::Xml => None,
            _ => Some("--summary"),
        }
    }
}

fn first_line(start: &[u8]) -> &[u8] {
    start.split(|&byte| byte == b'\n').next().unwrap_or_default()
}

fn has_xml_name(path: &[u8]) -> bool {
    const ENDINGS: [&str; 10] =
        [".xml", ".svg", ".xsd", ".xsl", ".xslt", ".rss", ".atom", ".plist", ".csproj", ".xaml"];
    has_ending(path, &ENDINGS)
}

fn has_ending(path: &[u8], endings: &[&str]) -> bool {
    let path = path.to_ascii_lowercase();
    endings.iter().any(|ending| path.ends_with(ending.as_bytes()))
}

/// A declaration, or a first tag that something closes. Syslog's `<34>` and chat's `<ann>` are neither.
fn starts_like_xml(start: &[u8]) -> bool {
    let start = start.trim_ascii_start();
    let has = |sign: &[u8]| memchr::memmem::find(start, sign).is_some();
    match start {
        [b'<', b'?', b'x', b'm', b'l', ..] => true,
        [b'<', second, ..] if second.is_ascii_alphabetic() || *second == b'!' => {
            has(b"</") || has(b"/>")
        }
        _ => false,
    }
}
