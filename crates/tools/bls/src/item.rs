//! Spells one entry as a row.

use std::io::Write;
use std::sync::OnceLock;

use bounded_page::{End, Field, Paint, Row, Style};
use bounded_walk::{Entry, FileKind, Listing, Scope};
use jiff::Timestamp;
use jiff::tz::TimeZone;

use crate::args::Selection;
use crate::job::Detail;

/// An entry, wherever it came from. Its path is `prefix` then `name`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Item<'a> {
    pub root: usize,
    pub prefix: &'a [u8],
    pub name: &'a [u8],
    pub kind: FileKind,
    pub ignored: bool,
    /// A folder whose entries follow it.
    pub entered: bool,
    pub detail: Option<&'a Detail>,
}

impl<'a> Item<'a> {
    pub fn at(root: usize, path: &'a [u8], kind: FileKind) -> Self {
        Self { root, prefix: b"", name: path, kind, ignored: false, entered: false, detail: None }
    }

    pub fn of(listing: &'a Listing, entry: &Entry) -> Self {
        let kind = if matches!(entry.scope, Scope::Loop) { FileKind::Link } else { entry.kind };
        Self {
            prefix: &listing.prefix,
            ignored: matches!(entry.scope, Scope::Ignored(_) | Scope::Worktree),
            ..Self::at(listing.root, listing.name(entry), kind)
        }
    }

    pub fn path(&self) -> Vec<u8> {
        [self.prefix, self.name].concat()
    }
}

pub(crate) struct Speller {
    style: Style,
    long: bool,
    flat: bool,
    null: bool,
    pub whole_paths: bool,
    label: Vec<u8>,
}

impl Speller {
    pub fn new(selection: &Selection, style: Style) -> Self {
        let Selection { long, flat, null, .. } = *selection;
        Self { style, long, flat, null, whole_paths: selection.whole_paths(), label: Vec::new() }
    }

    /// Gives `take` the row of `item`.
    pub fn with_row<T>(&mut self, item: &Item<'_>, take: impl FnOnce(Row<'_>) -> T) -> T {
        let detail = if self.long { item.detail } else { None };
        let label = &mut self.label;
        label.clear();
        if let Some(detail) = detail {
            static ZONE: OnceLock<TimeZone> = OnceLock::new();
            let time = ZONE.get_or_init(TimeZone::system).to_datetime(timestamp(detail));
            let _ = write!(
                label,
                "{} {:>9} {} {:02}:{:02} ",
                mode(detail.mode),
                detail.size,
                time.date(),
                time.hour(),
                time.minute()
            );
        }
        let start = label.len();
        label.extend_from_slice(if self.whole_paths { item.prefix } else { b"" });
        label.extend_from_slice(item.name);
        let painted = start..if item.kind == FileKind::Folder { label.len() } else { start };
        match (item.kind, detail.and_then(|detail| detail.target.as_ref())) {
            _ if self.flat => {}
            (FileKind::Folder, _) if item.entered && !self.whole_paths => {
                label.extend_from_slice(b"/:")
            }
            (FileKind::Folder, _) if !item.name.ends_with(b"/") => label.push(b'/'),
            (FileKind::Link, Some(target)) => label.extend(b" -> ".iter().chain(target)),
            (FileKind::Link, None) => label.push(b'@'),
            _ => {}
        }
        label.extend_from_slice(if item.ignored { b" (ignored)" } else { b"" });

        let mut fields = Vec::new();
        if self.style.json {
            fields = identity(item);
            if let Some(detail) = item.detail {
                fields.extend([
                    ("size", detail.size.into()),
                    ("modified", Field::Json(format!("{:.0}", timestamp(detail)).into())),
                    ("mode", self.long.then(|| Field::Json(mode(detail.mode).into())).into()),
                    ("target", detail.target.as_deref().into()),
                ]);
            }
        }
        let end = if self.null { End::Nul } else { End::Newline };
        take(Row {
            label,
            fields: &fields,
            end,
            paint: &[(painted, Paint::Path)],
            ..Row::default()
        })
    }
}

/// The JSON keys that every row has.
pub(crate) fn identity(item: &Item<'_>) -> Vec<(&'static str, Field<'static>)> {
    let kind = match item.kind {
        FileKind::File => "file",
        FileKind::Folder => "dir",
        FileKind::Link => "link",
        FileKind::Special => "other",
    };
    vec![
        ("path", Field::Text(item.path().into())),
        ("type", kind.as_bytes().into()),
        ("ignored", Field::flag(item.ignored)),
    ]
}

fn timestamp(detail: &Detail) -> Timestamp {
    Timestamp::from_second(detail.modified.0).unwrap_or_default()
}

/// `-rw-r--r--`, as ls spells it.
fn mode(bits: u32) -> String {
    let mut text = *b"?rwxrwxrwx";
    text[0] = b"?pc?d?b?-?l?s???"[(bits >> 12 & 15) as usize];
    for at in (1..10).filter(|at| bits >> (9 - at) & 1 == 0) {
        text[at] = b'-';
    }
    for (bit, at, letter) in [(0o4000, 3, b's'), (0o2000, 6, b's'), (0o1000, 9, b't')] {
        if bits & bit != 0 {
            text[at] = if text[at] == b'x' { letter } else { letter.to_ascii_uppercase() };
        }
    }
    text.map(char::from).iter().collect()
}
