//! The first page, which counts all lines and is shared among the files.

use bounded_base::Error;
use bounded_base::hash::fingerprint;
use bounded_input::Goal;
use bounded_page::Pager;
use bounded_store::Log;

use super::excerpt::{Excerpt, Share};
use super::reader::{Reader, RowStart};
use super::seek::{self, Ending};
use crate::kinds::InputKind;
use crate::span::Span;

/// What is read ahead is saved too, and must not put a gap in the log.
const MOST_OF_A_PIPE: u64 = Log::CAPACITY - 2 * bounded_input::CHUNK as u64;

impl Reader<'_> {
    /// Reads the start of each target and counts the rest. A pipe alone is shown by both its ends,
    /// if it does not fit, and those are returned.
    pub fn first_page(&mut self, pager: &mut Pager<'_, RowStart>) -> Option<(Excerpt, Ending)> {
        let (room, style) = (pager.room(), pager.page().style());
        let several = self.sources.targets.len() > 1;
        let may_share = several && self.format.headers && !pager.page().wants_rows();
        let (mut starts, mut rows, mut ending) =
            (Vec::new(), vec![0; self.sources.targets.len()], None);
        let (mut unspent, mut all_fit) = (room, true);
        for (index, target) in self.sources.targets.iter().enumerate() {
            let Some(mut opened) = self.open(index, None) else { continue };
            let wanted = all_fit || (may_share && index < room.lines.min(room.bytes / 16));
            let (mut start, readable) =
                self.excerpt(index, &mut opened, if wanted { room.bytes } else { 0 });
            let bare_pipe = opened.piped && target.span == Span::Whole;
            // `yes | bread` must end, and what could not be saved could not be read later.
            let goal = if bare_pipe { Goal::offset(MOST_OF_A_PIPE) } else { target.span.end() };
            if bare_pipe && !several && !pager.page().wants_rows() {
                let goal = if readable { goal } else { Goal::offset(0) };
                self.examiner.push(&start.bytes);
                let mut found = seek::read_ending(
                    &mut opened.text,
                    goal,
                    room.bytes,
                    start.bytes.clone(),
                    |bytes| self.examiner.push(bytes),
                );
                self.check(index, found.failure.take().map_or(Ok(()), Err));
                ending = Some(found);
            } else if readable && !start.complete {
                let counted = opened.text.skip(goal);
                self.check(index, counted);
            }
            self.end = opened.text.at();
            self.sources.give_back(index, target.span.end());
            if bare_pipe && goal.reached(self.end) {
                self.frame.error(Error::about(
                    target.name(),
                    "stopped reading at 256 MiB; --tail, a view or bsearch reads it all",
                ));
                self.frame.uncounted = true;
            }
            self.note_range(index, start.start);
            if !start.bytes.is_empty() {
                rows[index] = self.end.lines() - start.start.newlines;
            }
            start.complete |= self.end == start.end() && !self.frame.uncounted;
            all_fit = all_fit && start.complete && start.fits(self.format, style, &mut unspent);
            // A pipe is saved only as far as it was read, and a view of that would mislead.
            let has_all = !opened.piped || target.span.end() == Goal::END;
            if !several && !all_fit && has_all {
                self.kind = Some(InputKind::of(
                    target.name(),
                    if start.start.offset == 0 { &start.bytes } else { b"" },
                ));
            }
            starts.extend(wanted.then_some(start));
        }

        let omitted = |part: &Excerpt| {
            let last = part.start.newlines + rows[part.target];
            style.omitted(&bounded_base::line_range(part.end().newlines + 1, last))
        };
        if may_share && !all_fit {
            self.share = Share::largest(&starts, self.format, style, pager.room_if_cut(), omitted);
        }
        if self.share.files == 0 {
            starts.iter().for_each(|start| self.push(pager, start.target, start));
        } else {
            starts.retain(|start| start.target < self.share.files);
            let parts: Vec<_> = starts.iter().map(|start| start.within(self.share.quota)).collect();
            self.starts_check = fingerprint(&parts, 20);
            for part in &parts {
                self.push(pager, part.target, part);
                if !part.complete {
                    pager.push_notice(
                        omitted(part),
                        RowStart { part: part.target + 1, ..RowStart::default() },
                    );
                }
            }
            pager.stop_at(RowStart { part: self.share.files, ..RowStart::default() });
        }
        pager.count(rows.iter().sum::<u64>().saturating_sub(pager.seen()));
        starts.pop().zip(ending)
    }
}
