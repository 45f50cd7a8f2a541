//! One input as a view gets it: decoded, of a known kind, with lines that end in LF.

use std::io::{self, Read};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use bounded_base::{Deadline, view};
use bounded_input::{Body, Chunk, Lines, Peek, Region, Text, ends_lines_with_cr};

use super::place::Restart;
use super::request::Request;
use crate::kinds::{InputKind, SAMPLE};
use crate::target::Target;

pub(crate) struct Input<'a> {
    pub target: &'a Target,
    pub kind: InputKind,
    /// The same bytes, where they lie in a file and so can be read on all cores.
    pub region: Option<Region>,
    /// On a later page: a row's `restart`, from which the view may read `region` instead of reading
    /// it all again.
    pub restart: Option<Restart>,
    pub deadline: Deadline,
    /// Its encoding was given, by a flag or a byte order mark.
    pub is_decoded: bool,
    /// Set while reads come back short, for whoever holds rows back: more may be long in coming.
    pub(super) trickles: Option<Arc<AtomicBool>>,
    reader: Peek<Box<dyn Read + Send>>,
}

impl<'a> Input<'a> {
    pub fn new(request: &Request<'_>, target: &'a Target, text: Text) -> Self {
        let mut region = text.region().cloned();
        let deadline = text.deadline();
        let eager = request.eager && region.is_none();
        // One line tells enough for JSON, and for views that take any kind of input for lines.
        let is_enough = |start: &[u8]| {
            eager
                && start.contains(&b'\n')
                && (!(request.view.transforms() || request.view.whole) || start.starts_with(b"{\""))
        };
        let wants_more = |start: &[u8]| start.len() < SAMPLE && !is_enough(start);
        let mut reader = Peek::new(Box::new(text) as Box<dyn Read + Send>);
        // A first line that holds a CR proves nothing until what follows it is known.
        let start = reader.peek_while(|start| {
            wants_more(start) || (start.len() < SAMPLE && ends_lines_with_cr(start))
        });
        if ends_lines_with_cr(start) {
            reader = Peek::new(Box::new(bounded_input::cr_to_lf(reader)));
            region = None;
            reader.peek_while(wants_more);
        }
        let start = &reader.peeked()[..reader.peeked().len().min(SAMPLE)];
        let kind = request.view.kind.unwrap_or_else(|| InputKind::of(target.name(), start));
        Self {
            target,
            kind,
            region,
            restart: None,
            deadline,
            is_decoded: false,
            trickles: None,
            reader,
        }
    }

    /// Gives each chunk of whole lines to `inspect`, and then with the finding to `take`, in order.
    /// A file is read on all cores, from the line at offset `from`.
    pub fn each_chunk<T: Send>(
        &mut self,
        from: u64,
        inspect: impl Fn(&[u8]) -> T + Sync,
        mut take: impl FnMut(Chunk<'_>, T) -> view::Result<()> + Send,
    ) -> view::Result<()> {
        let Some(region) = &self.region else {
            let mut lines = Lines::new(self);
            while let Some(chunk) = lines.next_chunk()? {
                let finding = inspect(chunk.bytes);
                take(chunk, finding)?;
            }
            return Ok(());
        };
        let mut outcome = Ok(());
        region.each_chunk_of_lines(from, inspect, |chunk, finding| {
            outcome = take(chunk, finding);
            if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(Ok(())) }
        })?;
        outcome
    }

    /// The rest of `region`, which is this input's, within the same deadline.
    pub fn rest_of(&self, region: &Region, offset: u64) -> Text {
        let rest = Region {
            base: region.base + offset,
            len: region.len.saturating_sub(offset),
            ..region.clone()
        };
        Text::new(Body::Region(rest), self.deadline)
    }

    /// The first bytes, for as long as none has been read.
    pub fn start(&self) -> &[u8] {
        self.reader.peeked()
    }
}

impl Read for Input<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.reader.read(buffer)?;
        if let Some(trickles) = &self.trickles {
            trickles.store(length < buffer.len(), Ordering::Relaxed);
        }
        Ok(length)
    }
}
