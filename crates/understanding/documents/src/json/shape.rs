//! What `--summary` learns: one shape for all the values that share a path, in bounded memory.

use bounded_base::hash::Map;
use bounded_base::view::Result;

use super::sample::Sample;
use super::scanner::Scanner;
use super::text;
use super::types::JsonType;
use crate::number::{Extremes, Number};
use crate::tally::{Tally, quoted};
use crate::wording::brief;

/// How many levels below the selected value are described.
pub const LEVELS: usize = 12;
/// Each level has its own allowance, so that a large first branch cannot starve the keys above it.
const SHAPES_PER_LEVEL: usize = 2500;
/// An object with more distinct keys is taken for a map, and its values are described together.
/// The outermost objects get more, because their keys are what was asked for.
const MOST_KEYS: usize = 200;
const MOST_OUTER_KEYS: usize = 2000;
const LONGEST_KEY: usize = 200;
const LONGEST_MEASURED: usize = 8 << 20;
const SAMPLED_LEVELS: usize = 4;
const KEYS_KEPT_OF_A_MAP: usize = 8;

/// The least and the greatest of some lengths.
#[derive(Clone, Copy, Default)]
pub struct Lengths(pub Option<(u64, u64)>);

impl Lengths {
    fn add(&mut self, length: u64) {
        self.merge(Self(Some((length, length))));
    }

    fn merge(&mut self, other: Self) {
        self.0 = match (self.0, other.0) {
            (Some(a), Some(b)) => Some((a.0.min(b.0), a.1.max(b.1))),
            (a, b) => a.or(b),
        };
    }
}

#[derive(Default)]
pub struct Shape {
    /// The first line with such a value.
    pub line: u64,
    /// The first such value, where samples are kept.
    pub sample: Option<Box<Sample>>,
    /// How many values there were of each [`JsonType`].
    pub counts: [u64; 6],
    /// The lengths of the objects, arrays and strings, by [`JsonType`].
    pub lengths: [Lengths; 3],
    pub numbers: Extremes,
    pub trues: u64,
    /// The first string, and all the strings while they are few.
    pub strings: Option<Box<(String, Tally)>>,
    /// A string was too long to be measured.
    pub has_huge_string: bool,
    pub members: Vec<(String, Shape)>,
    positions: Map<String, usize>,
    /// The first keys of an object that turned out to be a map.
    pub map_keys: Option<Vec<String>>,
    /// The elements of arrays, and the values of maps.
    pub each: Option<Box<Shape>>,
}

#[derive(Default)]
pub struct Shapes {
    pub root: Shape,
    pub allowance: Allowance,
}

#[derive(Default)]
pub struct Allowance {
    used: [usize; LEVELS + 1],
    pub keeps_samples: bool,
    /// The first level at which something was left out.
    pub short_from: Option<usize>,
}

impl Allowance {
    fn grant(&mut self, level: usize) -> bool {
        let used = self.used.get_mut(level).filter(|used| **used < SHAPES_PER_LEVEL);
        let granted = used.map(|used| *used += 1).is_some();
        if !granted {
            self.short_from = Some(self.short_from.map_or(level, |known| known.min(level)));
        }
        granted
    }
}

/// Where a shape is in the tree.
#[derive(Clone, Copy)]
struct Depth {
    level: usize,
    most_keys: usize,
}

impl Depth {
    fn of_members(self) -> Self {
        Self { level: self.level + 1, most_keys: MOST_KEYS }
    }

    fn of_elements(self) -> Self {
        Self { level: self.level + 1, ..self }
    }
}

impl Shapes {
    /// Consumes a value.
    pub fn add(&mut self, scanner: &mut Scanner) -> Result<()> {
        self.root.add(scanner, Depth { level: 0, most_keys: MOST_OUTER_KEYS }, &mut self.allowance)
    }
}

impl Shape {
    pub fn count(&self) -> u64 {
        self.counts.iter().sum()
    }

    fn add(&mut self, scanner: &mut Scanner, depth: Depth, room: &mut Allowance) -> Result<()> {
        let kind = scanner.next_type()?;
        self.counts[kind as usize] += 1;
        if self.line == 0 {
            self.line = scanner.line();
            if room.keeps_samples && depth.level <= SAMPLED_LEVELS && kind.is_container() {
                self.sample = Some(Box::new(Sample::of(scanner)?));
            }
        }
        if let Some(raw) = scanner.take_simple() {
            self.add_scalar(kind, raw);
            return Ok(());
        } else if !kind.is_container() {
            match scanner.measure(LONGEST_MEASURED)? {
                Some(extent) => self.add_scalar(kind, scanner.raw(extent)),
                None => self.has_huge_string = true,
            }
            return scanner.skip();
        }
        scanner.enter()?;
        let (mut length, mut key, mut guess) = (0, String::new(), 0);
        let is_object = kind == JsonType::Object;
        while if is_object { scanner.next_member(&mut key)? } else { scanner.next_element()? } {
            let (shape, depth) = match is_object {
                true => (self.member(&key, &mut guess, depth, room), depth.of_members()),
                false => (self.each(depth, room), depth.of_elements()),
            };
            match shape {
                Some(shape) => shape.add(scanner, depth, room)?,
                None => scanner.skip()?,
            }
            length += 1;
        }
        self.lengths[kind as usize].add(length);
        Ok(())
    }

    fn add_scalar(&mut self, kind: JsonType, raw: &[u8]) {
        match kind {
            JsonType::String => {
                let content = text::content(raw);
                let characters = content.iter().filter(|&&byte| byte & 0xc0 != 0x80).count();
                self.lengths[kind as usize].add(characters as u64);
                let first = || Box::new((quoted(&content), Tally::new(6)));
                self.strings.get_or_insert_with(first).1.add_while_exact(&content);
            }
            JsonType::Number => {
                Number::of(raw).into_iter().for_each(|number| self.numbers.add(number))
            }
            _ => self.trues += u64::from(raw == b"true"),
        }
    }

    fn each(&mut self, depth: Depth, room: &mut Allowance) -> Option<&mut Shape> {
        if self.each.is_none() && room.grant(depth.level + 1) {
            self.each = Some(Box::default());
        }
        self.each.as_deref_mut()
    }

    /// The shape for `key`. Records tend to keep their order, so position `guess` is tried first.
    fn member(
        &mut self,
        key: &str,
        guess: &mut usize,
        depth: Depth,
        room: &mut Allowance,
    ) -> Option<&mut Shape> {
        let guessed = self.members.get(*guess).is_some_and(|(known, _)| known == key);
        let position = if guessed { Some(*guess) } else { self.positions.get(key).copied() };
        if let Some(position) = position {
            *guess = position + 1;
            return Some(&mut self.members[position].1);
        }
        if self.members.len() >= depth.most_keys || key.len() > LONGEST_KEY {
            self.become_map(depth, room);
            if let Some(keys) = &mut self.map_keys
                && keys.len() < KEYS_KEPT_OF_A_MAP
                && !keys.contains(&brief(key.as_bytes(), 80))
            {
                keys.push(brief(key.as_bytes(), 80));
            }
        }
        if self.map_keys.is_some() {
            return self.each(depth, room);
        }
        room.grant(depth.level + 1).then(|| self.insert(key.into(), Shape::default()))
    }

    fn insert(&mut self, key: String, shape: Shape) -> &mut Shape {
        let position = self.members.len();
        self.positions.insert(key.clone(), position);
        // Most objects have few keys, and a shape is large.
        if position < 4 {
            self.members.reserve_exact(1);
        }
        self.members.push((key, shape));
        &mut self.members[position].1
    }

    fn become_map(&mut self, depth: Depth, room: &mut Allowance) {
        self.positions = Map::default();
        let members = std::mem::take(&mut self.members);
        let first_keys = members.iter().take(KEYS_KEPT_OF_A_MAP).map(|(key, _)| key.clone());
        self.map_keys.get_or_insert_with(|| first_keys.collect());
        for (_, shape) in members {
            self.merge_into_each(shape, depth, room);
        }
    }

    fn merge_into_each(&mut self, shape: Shape, depth: Depth, room: &mut Allowance) {
        match &mut self.each {
            Some(each) => each.merge(shape, depth.of_members(), room),
            None => self.each = Some(Box::new(shape)),
        }
    }

    /// Takes in `other`, whose place in the allowance becomes free.
    fn merge(&mut self, other: Shape, depth: Depth, room: &mut Allowance) {
        room.used[depth.level] -= 1;
        self.line = self.line.min(other.line);
        self.counts.iter_mut().zip(other.counts).for_each(|(count, more)| *count += more);
        self.lengths.iter_mut().zip(other.lengths).for_each(|(known, more)| known.merge(more));
        self.numbers.merge(other.numbers);
        self.trues += other.trues;
        self.has_huge_string |= other.has_huge_string;
        match (&mut self.strings, other.strings) {
            (Some(known), Some(more)) => known.1.merge(more.1),
            (known @ None, more) => *known = more,
            (Some(_), None) => {}
        }
        if other.map_keys.is_some() {
            self.map_keys = self.map_keys.take().or(other.map_keys);
            self.become_map(depth, room);
        }
        for (key, shape) in other.members {
            if let Some(&position) = self.positions.get(&key) {
                self.members[position].1.merge(shape, depth.of_members(), room);
                continue;
            }
            self.insert(key, shape);
            if self.map_keys.is_some() || self.members.len() > depth.most_keys {
                self.become_map(depth, room);
            }
        }
        if let Some(each) = other.each {
            self.merge_into_each(*each, depth, room);
        }
    }
}
