//! What a cut page of lines says of itself, and how the next one finds its place again.

use bounded_base::hash::fingerprint;
use bounded_input::Position;
use bounded_page::{Cursor, Cut, Frame, Hints};
use serde::{Deserialize, Serialize};

use super::excerpt::{Excerpt, Share};
use super::reader::{Reader, RowStart};
use crate::sources::{Again, Opened};
use crate::span::Span;
use crate::target::Target;

/// Where a later page of lines starts.
#[derive(Serialize, Deserialize)]
pub(crate) struct Bookmark {
    /// `None` at the start of a part.
    line: Option<Line>,
    /// `None` where there is one target.
    files: Option<Files>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Line {
    offset: u64,
    newlines: u64,
    /// What [`anchor`] gave for the file at this offset.
    length: u64,
    anchor: u64,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Files {
    part: usize,
    share: Share,
    starts_check: u64,
    lengths_check: u64,
}

impl Reader<'_> {
    pub(super) fn describe(
        &self,
        mut cut: Cut<'_, RowStart>,
        again: &Again,
        hints: Hints,
        frame: &mut Frame,
    ) {
        let total = frame.total_text();
        let line = |place: &RowStart| place.at.map_or(0, |at| at.newlines + 1);
        let shown = cut
            .shown
            .map_or(cut.rows.clone(), |(first, last)| format!("{}-{}", line(first), line(last)));
        let skipped = std::mem::take(&mut cut.progress.skip).saturating_sub(cut.place.label as u64);
        let at = cut.place.at.map(|at| Position { offset: at.offset + skipped, ..at });
        frame.truncated = Some(match self.sources.targets {
            [only] => match (only.span, cut.shown.and_then(|(first, _)| first.at).zip(at)) {
                // Line numbers alone would not show how far into a long line the page is.
                (Span::Whole, Some((first, next))) if skipped > 0 => {
                    let size = self.size.map(|size| format!(" of {size}")).unwrap_or_default();
                    let bytes = format!("bytes {}-{}{size}", first.offset, next.offset - 1);
                    format!("showing lines {shown} of {total}, {bytes}")
                }
                (Span::Whole, _) => format!("showing lines {shown} of {total}"),
                (Span::Tail(_), _) => format!("showing lines {} of the last {total}", cut.rows),
                (Span::Bytes(..), Some((first, next))) => {
                    format!(
                        "showing bytes {}-{}; the range has {total} lines",
                        first.offset,
                        next.offset.saturating_sub(1)
                    )
                }
                _ => format!("showing lines {shown}; the range has {total}"),
            },
            all => format!("showing {} of {total} lines in {} files", cut.rows, all.len()),
        });
        let Some(command) = again.command.clone() else { return };
        if let Some(gap) = again.gap {
            // Offsets in a log with a gap are not those of the pipe, so no cursor can serve.
            let located = |offset| if again.targets.len() == 1 { gap.locate(offset) } else { None };
            let bytes = at.and_then(|at| located(at.offset)).zip(located(self.end.offset - 1));
            let command = command.without(&["head", "tail", "expect"]).on([&again.targets[0].path]);
            frame.next = bytes.map(|(first, last)| {
                command.with_value("--bytes", format!("{first}-{last}")).into()
            });
            return;
        }
        let path = again.targets.get(self.target_of(cut.place.part)).map(|target| &target.path);
        let file = at.and_then(|at| anchor(&self.sources.reopen(path?)?, at.offset, None));
        let (length, anchor) = file.unwrap_or_default();
        let bookmark = Bookmark {
            line: at.map(|at| Line { offset: at.offset, newlines: at.newlines, length, anchor }),
            files: (self.sources.targets.len() > 1).then(|| Files {
                part: cut.place.part,
                share: self.share,
                starts_check: self.starts_check,
                lengths_check: self
                    .lengths_check
                    .unwrap_or_else(|| self.hash_of_lengths(&again.targets)),
            }),
        };
        frame.next = Some(hints.next(command, cut.progress, bookmark));
    }

    /// The place of `cursor` and the shared starts, if the files still bear them out.
    pub(super) fn resume(
        &mut self,
        cursor: &mut Cursor<Bookmark>,
    ) -> Option<(RowStart, Vec<Excerpt>)> {
        let Files { part, share, starts_check, lengths_check } =
            cursor.place.files.unwrap_or_default();
        let Line { offset, newlines, length, anchor: anchored } =
            cursor.place.line.unwrap_or_default();
        (self.share, self.starts_check) = (share, starts_check);
        let at = cursor.place.line.map(|_| Position { offset, newlines, mid_line: false });
        let mut place = RowStart { part, at, label: 0 };
        let target = self.sources.targets.get(self.target_of(place.part))?;
        self.sources.targets.get(..self.share.files)?;

        self.lengths_check = Some(self.hash_of_lengths(self.sources.targets));
        let mut grew = cursor.place.files.is_some() && self.lengths_check != Some(lengths_check);
        if let Some(at) = at {
            let mut opened = self.sources.reopen(&target.path)?;
            (anchor(&opened, at.offset, Some(length))? == (length, anchored)).then_some(())?;
            grew |= anchor(&opened, at.offset, None)?.0 != length;
            if place.part < self.share.files {
                opened.text.jump(at).ok()?;
                place.at = Some(opened.text.at());
            }
        }
        let mut starts = Vec::new();
        for index in 0..self.share.files {
            if let Some(mut opened) = self.open(index, None) {
                starts.push(
                    self.excerpt(index, &mut opened, self.share.quota.bytes)
                        .0
                        .within(self.share.quota),
                );
            }
        }
        if grew {
            let left = self.lines_from(place, &starts);
            cursor.progress.total = cursor.progress.row + left;
            cursor.progress.total_exact = !self.frame.uncounted;
        }
        // The first page told of any file that cannot be read.
        self.frame = Frame::default();
        (share.files == 0 || fingerprint(&starts, 20) == starts_check).then_some((place, starts))
    }

    fn hash_of_lengths(&self, targets: &[Target]) -> u64 {
        fingerprint(self.sources.lengths(targets), 14)
    }

    /// Counts the lines that this page and later ones have to show.
    fn lines_from(&mut self, place: RowStart, starts: &[Excerpt]) -> u64 {
        let mut lines = 0;
        for index in place.part.saturating_sub(self.share.files)..self.sources.targets.len() {
            let from = match place.at {
                Some(at) if index == self.target_of(place.part) => Some(at),
                _ => starts
                    .iter()
                    .find(|start| start.target == index && index < place.part)
                    .map(Excerpt::end),
            };
            let Some(mut opened) = self.open(index, from) else { continue };
            let from = opened.text.at();
            let counted = opened.text.skip(self.sources.targets[index].span.end());
            self.check(index, counted);
            if opened.text.at().offset > from.offset {
                lines += opened.text.at().lines() - from.newlines;
            }
        }
        lines
    }
}

/// A file's length, now or as it was, and the hash that must stay for `offset` to mean the same.
fn anchor(opened: &Opened, offset: u64, length: Option<u64>) -> Option<(u64, u64)> {
    let (file, decoded) = opened
        .text
        .region()
        .map(|text| (text, false))
        .or(opened.source.as_ref().map(|raw| (raw, true)))?;
    let length = length.unwrap_or(file.len);
    // An offset in decoded text says nothing of the file's own bytes, so all that was there must stay.
    Some((length, file.anchor_at(if decoded { length } else { offset }, length)))
}
