//! Follows a `--path` through the stream, and explains where it led nowhere.

use std::collections::VecDeque;
use std::rc::Rc;

use bounded_base::counted;
use bounded_base::view::{Error, Result, Sink};

use super::path::{Step, Trail};
use super::scanner::Scanner;
use super::text::quote;
use super::types::JsonType;
use super::walk::{Names, each_child};
use crate::wording::brief;

/// How much is held back while waiting to learn where an array ends.
const MOST_HELD: usize = 16 << 20;

/// Called at each selected value, which it must consume.
pub type Visit<'v> = &'v mut dyn FnMut(&mut Scanner, &mut Trail) -> Result<()>;

pub struct Selector {
    steps: Rc<[Step]>,
    found: u64,
    missed: u64,
    /// The miss that got furthest along the path, with the number of its step.
    furthest: Option<(usize, Miss)>,
    /// The keys that were met at each step, until something is found.
    keys: Vec<Names>,
    repeated_key: Option<String>,
}

#[derive(Clone, Copy)]
enum Miss {
    WrongType(JsonType),
    NoKey,
    /// The array's length.
    NoIndex(u64),
    /// No mistake in the path: there was nothing to iterate over.
    Empty(u64),
}

impl Selector {
    pub fn new(steps: Vec<Step>) -> Self {
        let keys = steps.iter().map(|_| Names::default()).collect();
        Self { steps: steps.into(), found: 0, missed: 0, furthest: None, keys, repeated_key: None }
    }

    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// Consumes the next value, and visits what the path selects in it.
    pub fn select(&mut self, scanner: &mut Scanner, trail: &mut Trail, visit: Visit) -> Result<()> {
        self.follow(0, scanner, trail, visit)
    }

    fn follow(
        &mut self,
        level: usize,
        scanner: &mut Scanner,
        trail: &mut Trail,
        visit: Visit,
    ) -> Result<()> {
        let kind = scanner.next_type()?;
        let steps = Rc::clone(&self.steps);
        let Some(step) = steps.get(level) else {
            self.found += 1;
            return visit(scanner, trail);
        };
        let miss = match (step, kind) {
            (Step::Key(key), JsonType::Object) => self.member(key, level, scanner, trail, visit)?,
            (Step::Each, JsonType::Object | JsonType::Array) => {
                let before = trail.is_keyed;
                trail.is_keyed |= kind == JsonType::Object;
                let count = each_child(scanner, trail, |scanner, trail, _| {
                    self.follow(level + 1, scanner, trail, visit)
                })?;
                trail.is_keyed = before;
                (count == 0).then_some(Miss::Empty(0))
            }
            (&Step::Index(index), JsonType::Array) => {
                let to = (index != -1).then(|| index.saturating_add(1));
                self.elements((index, to), level, scanner, trail, visit)?.map(Miss::NoIndex)
            }
            (&Step::Slice(from, to), JsonType::Array) => {
                self.elements((from, to), level, scanner, trail, visit)?.map(Miss::Empty)
            }
            _ => scanner.skip().map(|()| Some(Miss::WrongType(kind)))?,
        };
        if let Some(miss) = miss {
            self.missed += u64::from(!matches!(miss, Miss::Empty(_)));
            if self.furthest.is_none_or(|(known, old)| (level, miss.rank()) > (known, old.rank())) {
                self.furthest = Some((level, miss));
            }
        }
        Ok(())
    }

    fn member(
        &mut self,
        wanted: &str,
        level: usize,
        scanner: &mut Scanner,
        trail: &mut Trail,
        visit: Visit,
    ) -> Result<Option<Miss>> {
        scanner.enter()?;
        let (mut key, mut met) = (String::new(), false);
        while scanner.next_member(&mut key)? {
            if key != wanted {
                if self.found == 0 && !met {
                    self.keys[level].add(&key);
                }
                scanner.skip()?;
                continue;
            }
            let before = trail.push_key(&key);
            if std::mem::replace(&mut met, true) {
                self.repeated_key.get_or_insert_with(|| trail.describe());
            }
            self.follow(level + 1, scanner, trail, visit)?;
            trail.pop(before);
        }
        Ok((!met).then_some(Miss::NoKey))
    }

    /// Follows the elements in a range. If there are none, gives the array's length.
    fn elements(
        &mut self,
        (from, to): (i64, Option<i64>),
        level: usize,
        scanner: &mut Scanner,
        trail: &mut Trail,
        visit: Visit,
    ) -> Result<Option<u64>> {
        // Until the length is known, any index counted from the end is taken to be far away.
        let in_range = |index: u64, length: Option<u64>| {
            let resolve = |bound: i64| match (u64::try_from(bound), length) {
                (Ok(bound), _) => bound,
                (Err(_), Some(length)) => length.saturating_sub(bound.unsigned_abs()),
                (Err(_), None) => u64::MAX,
            };
            (resolve(from)..to.map_or(u64::MAX, resolve)).contains(&index)
        };
        let mut any = false;
        let mut follow = |index: u64, scanner: &mut Scanner| {
            any = true;
            let before = trail.push_index(index);
            self.follow(level + 1, scanner, trail, visit).map(|()| trail.pop(before))
        };
        let mut tail = Tail::new(from.min(to.unwrap_or(0)).min(0).unsigned_abs());
        let mut length = 0;
        scanner.enter()?;
        while scanner.next_element()? {
            if tail.wanted > 0 {
                if let Some(held) = tail.push(length, scanner)?
                    && in_range(held.index, None)
                {
                    held.replay(&mut follow)?;
                }
            } else if in_range(length, None) {
                follow(length, scanner)?;
            } else {
                scanner.skip()?;
            }
            length += 1;
        }
        for held in tail.elements {
            if in_range(held.index, Some(length)) {
                held.replay(&mut follow)?;
            }
        }
        if tail.lost.is_some_and(|lost| from >= 0 || lost.saturating_add(tail.wanted) >= length) {
            return Err(too_far_from_the_end(length));
        }
        Ok((!any).then_some(length))
    }

    /// Ends with an error if the path is wrong, and with a note if it was not right everywhere.
    /// `each` is the noun for the top-level values, where there are several.
    pub fn finish(&self, each: Option<&str>, sink: &mut dyn Sink) -> Result<()> {
        if let Some(path) = &self.repeated_key {
            sink.note(format!("the key {path} is repeated; all are shown, and jq takes the last"));
        }
        let Some((level, miss)) = self.furthest else { return Ok(()) };
        if self.found > 0 {
            if self.missed > 0 {
                let (missed, path) = (counted(self.missed, "value"), Trail::of(&self.steps));
                sink.note(format!("left out {missed} with no {}", path.describe()));
            }
            return Ok(());
        }
        let place = match (level, each) {
            (0, Some(noun)) => format!("each {noun}"),
            _ => Trail::of(&self.steps[..level]).describe(),
        };
        let step = Trail::of(&self.steps[level..=level]).describe();
        let cause = match (miss, &self.steps[level]) {
            (Miss::Empty(length), _) => {
                sink.note(format!("nothing is selected: {place} has {}", counted(length, "value")));
                return Ok(());
            }
            (Miss::NoIndex(length), _) => format!("it has {}", counted(length, "element")),
            (Miss::NoKey, Step::Key(key)) => self.keys[level].alternatives(key, "keys"),
            (Miss::WrongType(JsonType::Array), Step::Key(key)) => {
                let key = Step::Key(key.clone());
                let fixed = Trail::of(&[&self.steps[..level], &[Step::Each, key]].concat());
                format!("it is an array; try {}", fixed.describe())
            }
            (Miss::WrongType(kind), _) => format!("it is {}", kind.with_article()),
            (Miss::NoKey, _) => String::new(),
        };
        let missing = match &self.steps[level] {
            Step::Key(key) => format!("key {}", quote(&brief(key.as_bytes(), 80))),
            _ => step.trim_start_matches('.').into(),
        };
        Err(Error::Invalid(format!("no {missing} in {place}: {cause}")))
    }
}

impl Miss {
    /// Of two misses at one step, the higher tells the user more.
    fn rank(self) -> (u8, u64) {
        match self {
            Self::WrongType(kind) => (0, u64::from(kind != JsonType::Null)),
            Self::NoKey => (1, 0),
            Self::NoIndex(length) | Self::Empty(length) => (1, length),
        }
    }
}

fn too_far_from_the_end(length: u64) -> Error {
    Error::Invalid(format!(
        "an index from the end reaches back at most 16 MiB; count from the start: the array has {}",
        counted(length, "element")
    ))
}

/// The last elements of an array so far.
struct Tail {
    wanted: u64,
    elements: VecDeque<Held>,
    bytes: usize,
    /// The last element that was wanted here and did not fit.
    lost: Option<u64>,
}

struct Held {
    index: u64,
    length: usize,
    scanner: Scanner<'static>,
}

impl Held {
    fn size(&self) -> usize {
        self.length + size_of::<Self>()
    }

    fn replay(mut self, follow: &mut impl FnMut(u64, &mut Scanner) -> Result<()>) -> Result<()> {
        follow(self.index, &mut self.scanner)
    }
}

impl Tail {
    fn new(wanted: u64) -> Self {
        Self { wanted, elements: VecDeque::new(), bytes: 0, lost: None }
    }

    /// Consumes element `index`, and gives back the one that it pushes out of the tail.
    fn push(&mut self, index: u64, scanner: &mut Scanner) -> Result<Option<Held>> {
        let passed = self.elements.pop_front_if(|oldest| index - oldest.index >= self.wanted);
        self.bytes -= passed.as_ref().map_or(0, Held::size);
        match scanner.measure(MOST_HELD)? {
            Some(extent) => {
                let held =
                    Held { index, length: extent.length(), scanner: scanner.copy_of(extent) };
                self.bytes += held.size();
                self.elements.push_back(held);
            }
            None => self.lost = Some(index),
        }
        while let Some(oldest) = self.elements.pop_front_if(|_| self.bytes > MOST_HELD) {
            self.bytes -= oldest.size();
            self.lost = self.lost.max(Some(oldest.index));
        }
        scanner.skip().map(|()| passed)
    }
}
