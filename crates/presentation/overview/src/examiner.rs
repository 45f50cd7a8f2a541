//! Finds out, as output passes, whether it is of a kind that has an overview of its own.

use bounded_input::Feed;

use crate::diff::Diff;
use crate::json;
use crate::kind::{Overview, Study};

/// This much of the start decides the kind.
const SAMPLE: usize = 64 << 10;

/// How to study an output that starts so, if it may be of one kind.
type Recognizer = fn(&[u8]) -> Option<Study>;

const KINDS: &[Recognizer] = &[Diff::recognize, json::recognize];

#[derive(Default)]
pub struct Examiner {
    start: Vec<u8>,
    study: Option<Feed<Option<Box<dyn Overview>>>>,
}

impl Examiner {
    pub fn push(&mut self, mut bytes: &[u8]) {
        if self.start.len() < SAMPLE {
            let start;
            (start, bytes) = bytes.split_at(bytes.len().min(SAMPLE - self.start.len()));
            self.start.extend_from_slice(start);
            if self.start.len() == SAMPLE {
                self.recognize();
            }
        }
        if let Some(study) = &mut self.study {
            study.push(bytes);
        }
    }

    fn recognize(&mut self) {
        self.study = KINDS.iter().find_map(|recognize| recognize(&self.start)).map(Feed::new);
        self.study.iter_mut().for_each(|study| study.push(&self.start));
    }

    pub fn finish(mut self) -> Option<Box<dyn Overview>> {
        if self.start.len() < SAMPLE {
            self.recognize();
        }
        self.study?.finish().ok()?
    }
}
