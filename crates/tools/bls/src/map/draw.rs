//! Spells the first steps of a plan as rows.
//!
//! In text, an opened folder is a heading, and its subfolders and its files each share a row under
//! it. In JSON, each entry has its own row, except that subfolders of which only the name is given
//! are listed in the row of their parent.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use bounded_base::{counted, escape};
use bounded_page::{Command, Field, Paint, Rendered, Row, Style};
use bounded_walk::FileKind;

use super::plan::{Entry, FILES, FOLDERS, Plan};
use super::tree::Node;
use crate::item;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Density {
    Usual,
    /// A heading and its entries take one line.
    OneLine,
    /// Also, the word `folders:` stands in for the slash after each name.
    NoSlashes,
}

pub(super) struct Drawing<'a> {
    pub plan: &'a Plan<'a>,
    pub steps: usize,
    pub density: Density,
    pub style: Style,
    pub sizes: bool,
}

impl Drawing<'_> {
    pub fn rows(&self) -> Vec<Rendered> {
        let mut rows = Vec::new();
        self.folder(&self.plan.entries[0], true, &mut rows);
        rows
    }

    fn is_open(&self, entry: &Entry<'_>) -> bool {
        entry.opened_at < self.steps
    }

    /// The folder of `entry`, if its count is shown.
    fn counted<'n>(&self, entry: &Entry<'n>) -> Option<&'n Node> {
        entry.node.filter(|node| entry.counted_at < self.steps && !node.unreadable)
    }

    fn folder(&self, folder: &Entry<'_>, is_top: bool, rows: &mut Vec<Rendered>) {
        let [subfolders, files] = [FOLDERS, FILES].map(|list| {
            let members = folder.members[list].iter().map(|&id| &self.plan.entries[id]);
            let mut named: Vec<_> = members.filter(|member| member.named_at < self.steps).collect();
            named.sort_by_key(|member| (member.item.root, member.item.name));
            named
        });
        let Some(node) = folder.node else { return };
        let (opened, closed): (Vec<&Entry<'_>>, Vec<_>) =
            subfolders.iter().partition(|member| self.is_open(member));
        let unentered = folder.members[FOLDERS].len() - node.children.len();
        let unnamed = [
            node.subfolders + unentered - subfolders.len(),
            node.rows.len() + node.named.len() - unentered - files.len(),
        ];
        // A folder that holds nothing but one other is named in that one's heading.
        let only_leads_on = opened.len() == 1 && node.subfolders == 1 && node.rows.is_empty();
        if self.style.json {
            self.json_rows(folder, is_top, &closed, &files, rows);
        } else if !only_leads_on || !files.is_empty() {
            self.text_rows(folder, is_top, [&closed, &files], unnamed, rows);
        }
        opened.into_iter().for_each(|member| self.folder(member, false, rows));
    }

    fn text_rows(
        &self,
        folder: &Entry<'_>,
        is_top: bool,
        members: [&[&Entry<'_>]; 2],
        unnamed: [usize; 2],
        rows: &mut Vec<Rendered>,
    ) {
        let is_implied = is_top
            && folder
                .node
                .and_then(|node| node.listing.as_ref())
                .is_none_or(|listing| listing.prefix.is_empty());
        // A heading whose path starts below the root is indented under the root's own.
        let elided = if is_top { 0 } else { self.plan.elided };
        let margin: &[u8] = if elided > 0 { b"  " } else { b"" };
        let (mut line, mut painted) = (Vec::new(), 0);
        if !is_implied {
            line = [margin, &folder.item.path()[elided..]].concat();
            line.extend((!line.ends_with(b"/")).then_some(b'/'));
            painted = line.len();
            if let Some(node) = folder.node
                && !is_top
                && self.has_details(folder)
            {
                line.extend(format!(" ({})", self.census(node, true)).bytes());
            }
            line.push(b':');
        }
        let mut flush = |line: &mut Vec<u8>| {
            if !line.is_empty() {
                let paint = [(0..std::mem::take(&mut painted), Paint::Path)];
                rows.push(self.style.render(&Row { label: line, paint: &paint, ..Row::default() }));
            }
            line.clear();
        };
        for (list, noun) in [(FILES, "file"), (FOLDERS, "folder")] {
            // Where no file is named, the count in the heading says enough.
            let tells_rest = unnamed[list] > 0 && (list == FOLDERS || !members[list].is_empty());
            if members[list].is_empty() && !tells_rest {
                continue;
            }
            if self.density == Density::Usual {
                flush(&mut line);
                line.extend(margin.iter().copied().chain((!is_implied).then_some(b' ')));
            }
            let bare = list == FOLDERS && self.density == Density::NoSlashes;
            let words = (bare.then(|| b"folders:".to_vec()).into_iter())
                .chain(members[list].iter().map(|member| self.member(member, is_top, bare)))
                .chain(
                    tells_rest.then(|| format!("+{}", counted(unnamed[list] as u64, noun)).into()),
                );
            for word in words {
                line.extend((!line.is_empty()).then_some(b' ').into_iter().chain(word));
            }
        }
        flush(&mut line);
    }

    /// Headings stay bare until all the names that come first have their room.
    fn has_details(&self, folder: &Entry<'_>) -> bool {
        folder.counted_at < self.steps || folder.opened_at >= self.plan.naming_steps
    }

    /// One name in a shared row.
    fn member(&self, member: &Entry<'_>, is_top: bool, bare: bool) -> Vec<u8> {
        let item = member.item;
        let mut word = if item.name.contains(&b' ') || item.name.starts_with(b"'") {
            Command::quote([OsStr::from_bytes(item.name)]).into_bytes()
        } else {
            item.name.to_vec()
        };
        match item.kind {
            FileKind::Folder if !bare && !word.ends_with(b"/") => word.push(b'/'),
            FileKind::Link => word.push(b'@'),
            _ => {}
        }
        let remark = match self.counted(member) {
            _ if item.ignored => "ignored".into(),
            _ if member.node.is_some_and(|node| node.unreadable) => "unreadable".into(),
            Some(node) if is_top || self.sizes => self.census(node, is_top),
            Some(node) => node.census.files.to_string(),
            None if self.sizes && item.kind != FileKind::Folder => counted(member.size, "byte"),
            None => return word,
        };
        word.extend(format!(" ({remark})").bytes());
        word
    }

    fn census(&self, node: &Node, with_extensions: bool) -> String {
        let mut text = counted(node.census.files, "file");
        if self.sizes {
            text += &format!(", {}", counted(node.census.bytes, "byte"));
        }
        let extensions = if with_extensions { extensions(node) } else { Vec::new() };
        if extensions.is_empty() { text } else { format!("{text}: {}", extensions.join(" ")) }
    }

    fn json_rows(
        &self,
        folder: &Entry<'_>,
        is_top: bool,
        closed: &[&Entry<'_>],
        files: &[&Entry<'_>],
        rows: &mut Vec<Rendered>,
    ) {
        let has_row =
            |member: &&Entry<'_>| is_top || member.item.ignored || self.counted(member).is_some();
        let (own_rows, shared): (Vec<&Entry<'_>>, Vec<_>) =
            closed.iter().copied().partition(has_row);
        if !is_top {
            let names: Vec<_> =
                shared.iter().map(|member| escape::line(member.item.name)).collect();
            rows.push(self.json_row(folder, names));
        }
        rows.extend(files.iter().chain(&own_rows).map(|member| self.json_row(member, Vec::new())));
    }

    fn json_row(&self, entry: &Entry<'_>, subfolders: Vec<String>) -> Rendered {
        let mut fields = item::identity(&entry.item);
        let is_detailed = self.is_open(entry) && self.has_details(entry);
        if let Some(node) = if is_detailed { entry.node } else { self.counted(entry) } {
            fields.push(("files", node.census.files.into()));
            fields.push(("extensions", Field::Json(extensions(node).into())));
            fields.push(("size", self.sizes.then_some(node.census.bytes).into()));
        } else if self.sizes && entry.item.kind != FileKind::Folder {
            fields.push(("size", entry.size.into()));
        }
        if !subfolders.is_empty() {
            fields.push(("folders", Field::Json(subfolders.into())));
        }
        self.style.render(&Row { fields: &fields, ..Row::default() })
    }
}

fn extensions(node: &Node) -> Vec<String> {
    node.census.main_extensions(3, 12).into_iter().map(|(name, _)| name).collect()
}
