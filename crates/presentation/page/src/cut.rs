//! Finishes a page of rows, and decides where one that cannot hold everything ends.

use bounded_base::{Error, Exit, counted};

use crate::cursor::Progress;
use crate::frame::Frame;
use crate::layout::Layout;
use crate::pager::{Held, Pager};
use crate::room::Room;
use crate::row::Role;
use crate::style::Rendered;

/// Where a page ends, for the tool to describe and to continue from.
pub struct Cut<'a, P> {
    /// The place of the first row that is not shown to its end.
    pub place: &'a P,
    /// How far the result has got at that row.
    pub progress: Progress,
    /// The places of the first and the last row of which anything is shown.
    pub shown: Option<(&'a P, &'a P)>,
    /// The numbers of those rows in the whole result, in words: `1-251`.
    pub rows: String,
}

impl<P> Pager<'_, P> {
    /// Shows the page. `describe` completes the frame of a cut one: at least `truncated`, and
    /// `next` if there can be one. It may be called several times, for fewer and fewer rows.
    pub fn finish(
        mut self,
        mut frame: Frame,
        mut describe: impl FnMut(Cut<'_, P>, &mut Frame),
    ) -> Exit {
        frame.total = self.earlier() + self.seen;
        if let Some(start) = &self.start
            && !self.recounts
        {
            let reached_end = !self.is_full() && !frame.uncounted;
            frame.uncounted = !reached_end && (!start.total_exact || frame.total > start.total);
            frame.total = frame.total.max(start.total);
        }
        self.room = self.page.room();
        if self.page.settings.stat {
            return self.page.show_size(frame, self.uncapped.body.size);
        }
        if self.unlimited {
            self.flush();
            return self.page.finish_with(&frame);
        }
        if let Some(layout) = self.as_whole(&frame) {
            return self.page.finish(&frame, self.held.iter().filter_map(Held::in_full), layout);
        }
        if self.page.settings.strict {
            let cap = self.page.cap();
            let message = format!(
                "refused: --strict, and the result ({}) does not fit in {} bytes and {}; \
                 --no-limit gives it all",
                frame.total_of("row"),
                cap.bytes,
                counted(cap.lines as u64, "line"),
            );
            return self.page.fail_with(Error::with_exit(Exit::REFUSED, message), frame);
        }
        self.finish_cut(&frame, &mut describe)
    }

    /// Whether [`Self::finish`] would show a whole result, so that nothing need be saved for later.
    pub fn fits(&self, frame: &Frame) -> bool {
        self.unlimited || self.as_whole(frame).is_some()
    }

    /// The layout of the rows as the whole result, or as its last page, if they all fit in full.
    fn as_whole(&self, frame: &Frame) -> Option<Layout> {
        if self.stopped.is_some() || !self.room.holds(self.held_size) || self.released_brief > 0 {
            return None;
        }
        let rows: Vec<&Rendered> = self.held.iter().map(Held::in_full).collect::<Option<_>>()?;
        let (body, typesetter) = (self.page.body(rows), self.page.typesetter());
        let mut noted = frame.clone();
        if self.earlier() > 0 && self.seen > 0 && !self.page.style.json {
            let numbers = self.numbers(self.seen);
            noted.note(format!("last page: rows {numbers} of {}", frame.total_text()));
        }
        typesetter.fit_whole(&noted, &body).or_else(|| typesetter.fit_whole(frame, &body))
    }

    fn numbers(&self, shown: u64) -> String {
        let earlier = self.earlier();
        format!("{}-{}", earlier + shown.min(1), earlier + shown)
    }

    fn finish_cut(
        mut self,
        frame: &Frame,
        describe: &mut impl FnMut(Cut<'_, P>, &mut Frame),
    ) -> Exit {
        let mut kept = self.fitting(self.room);
        let (mut cut, mut layout) = loop {
            let (cut, layout) = self.lay_out(frame, kept, None, describe);
            let fitting = self.fitting(self.room.less(layout.size()));
            if fitting >= kept {
                break (cut, layout);
            }
            kept = fitting;
        };

        // A row that no page could hold is split here, rather than after a page left half empty.
        let alone = self.room.less(layout.size());
        let nothing_shown = kept == 0 && self.page.written.returned == 0;
        if nothing_shown
            && let Some(first) = self.held.first_mut()
            && let Some(bare) =
                first.source.as_mut().and_then(|row| row.shed_headings(self.page.style, alone))
        {
            if bare.role == Role::Heading {
                first.source = None;
            }
            first.shown = bare;
            let mut frame = frame.clone();
            frame.notes.insert(0, "no room for a header; raise the cap to see it".into());
            return self.finish_cut(&frame, describe);
        }
        let oversize = self.held.get(kept).filter(|held| {
            held.source.is_some() && (nothing_shown || held.shown.bytes.len() > alone.bytes)
        });
        let mut piece = None;
        if let Some(source) = oversize.and_then(|held| held.source.as_ref()) {
            let taken = self.page.body(self.held[..kept].iter().map(|held| &held.shown)).size;
            let mut room = alone.less(taken);
            while (nothing_shown || room.bytes > self.room.bytes / 3)
                && let Some(candidate) = source.piece(self.page.style, room, nothing_shown)
            {
                let split = self.lay_out(frame, kept, Some(&candidate), describe);
                let left = self.room.less(split.1.size()).less(taken);
                if left.holds(Room::of(&candidate.0)) {
                    (cut, layout) = split;
                    piece = Some(candidate.0);
                    break;
                }
                room = left.min(room.less(Room { bytes: 1, lines: 0 }));
            }
        }
        if nothing_shown && piece.is_none() && !self.held.is_empty() {
            let limit = if alone.lines == 0 { "--max-lines" } else { "--max-bytes" };
            let message =
                format!("the cap leaves no room for a row beside its notices; raise {limit}");
            return self.page.fail_with(Error::new(message), frame.clone());
        }
        let held = std::mem::take(&mut self.held);
        let rows = held[..kept].iter().map(|held| &held.shown).chain(&piece);
        self.page.finish(&cut, rows, layout)
    }

    /// How many of the held rows fit in `room`.
    fn fitting(&self, mut room: Room) -> usize {
        self.held.iter().take_while(|held| room.take(Room::of(&held.shown))).count()
    }

    /// The frame for a page of `kept` rows and a `piece` of the next, with how much of it that is.
    fn lay_out(
        &self,
        frame: &Frame,
        kept: usize,
        piece: Option<&(Rendered, u64)>,
        describe: &mut impl FnMut(Cut<'_, P>, &mut Frame),
    ) -> (Frame, Layout) {
        let whole_rows = &self.held[..kept];
        let touched = &self.held[..kept + usize::from(piece.is_some())];
        let results = |rows: &[Held<P>]| {
            self.released
                + rows.iter().filter(|held| held.shown.role == Role::Result).count() as u64
        };
        let mut frame = frame.clone();
        if let Some(place) = self.held.get(kept).map(|held| &held.place).or(self.stopped.as_ref()) {
            let progress = Progress {
                row: self.earlier() + results(whole_rows),
                skip: piece.map_or(0, |piece| piece.1),
                total: frame.total,
                total_exact: !frame.uncounted,
            };
            let shown = touched.first().zip(touched.last()).map(|(a, b)| (&a.place, &b.place));
            describe(
                Cut { place, progress, shown, rows: self.numbers(results(touched)) },
                &mut frame,
            );
        } else {
            let numbers = self.numbers(results(touched));
            frame.truncated = Some(format!("showing rows {numbers} of {}", frame.total_text()));
        }
        let brief = self.released_brief + touched.iter().filter(|held| held.brief).count() as u64;
        if let Some(what) = &mut frame.truncated {
            if piece.is_some() {
                *what += "; the last goes on";
            }
            if brief > 0 {
                *what += &format!("; {} in part", counted(brief, "long line"));
            }
        }
        let rows = whole_rows.iter().map(|held| &held.shown).chain(piece.map(|piece| &piece.0));
        let layout = self.page.typesetter().fit_cut(&frame, &self.page.body(rows));
        (frame, layout)
    }
}
