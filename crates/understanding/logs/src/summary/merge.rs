//! Finds the values that look like words, such as user names, by comparing patterns.
//!
//! Patterns that agree around one position are siblings there. If enough siblings have different
//! words in that position, it holds a value. Siblings are found by hash, so the work is linear.

use std::collections::hash_map::Entry;

use bounded_base::hash::{Map, mix};

use super::pattern::Pattern;
use super::token::{Doubt, Token};

/// With fewer values than this, as in `state up` and `state down`, each is worth a row.
const VALUES_IF_ALL_ELSE_AGREES: u32 = 4;
/// Agreeing only on the start, the next word and the length is weaker evidence.
const VALUES_IF_START_AGREES: usize = 12;
/// One merge can make further siblings, but there are seldom more than two such steps.
const MOST_ROUNDS: usize = 3;

/// Turns values into slots, and joins the patterns that this makes equal. Keeps their order.
/// Returns which pattern each of those that are gone has joined, both by their first lines.
pub(super) fn merge(patterns: &mut Vec<Pattern>) -> Map<u64, u64> {
    let mut joined = Map::default();
    for _ in 0..MOST_ROUNDS {
        let before = patterns.len();
        open_slots(patterns);
        join_equals(patterns, &mut joined);
        if patterns.len() == before {
            break;
        }
    }
    joined
}

/// The hashes of one pattern's tokens before and after the position in hand.
struct Sides {
    pattern: usize,
    before: u64,
    /// Of the whole pattern at first. Each token is taken out in turn.
    after: u64,
}

fn term(position: usize, token: Token) -> u64 {
    mix(position as u64, token.context())
}

fn open_slots(patterns: &mut [Pattern]) {
    let mut open: Vec<Sides> = (patterns.iter().enumerate())
        .map(|(index, pattern)| {
            let terms = pattern.tokens.iter().enumerate().map(|(at, &token)| term(at, token));
            let before = mix(pattern.class(), pattern.tokens.len() as u64);
            Sides { pattern: index, before, after: terms.fold(0, |all, term| all ^ term) }
        })
        .collect();
    let mut siblings: Map<u64, Siblings> = Map::default();
    let mut position = 0;
    loop {
        open.retain(|sides| position < patterns[sides.pattern].tokens.len());
        if open.is_empty() {
            break;
        }
        siblings.clear();
        for sides in &mut open {
            let pattern = &patterns[sides.pattern];
            let token = pattern.tokens[position];
            sides.after ^= term(position, token);
            for key in keys(sides, pattern, position).into_iter().flatten() {
                siblings.entry(key).or_default().add(token);
            }
        }
        for sides in &mut open {
            let pattern = &mut patterns[sides.pattern];
            if let Some([strict, loose]) = keys(sides, pattern, position) {
                let (strict, loose) = (&siblings[&strict], &siblings[&loose]);
                let words = pattern.tokens.iter().filter(|&&token| token != Token::SLOT);
                let enough = strict.has_slot || strict.count >= VALUES_IF_ALL_ELSE_AGREES;
                let credible = pattern.tokens[position].doubt() >= Doubt::Fair;
                if enough && credible && words.count() > 2
                    || loose.count as usize >= VALUES_IF_START_AGREES
                {
                    pattern.tokens[position] = Token::SLOT;
                }
            }
            sides.before = mix(sides.before, pattern.tokens[position].context());
        }
        position += 1;
    }
}

/// What the pattern shares with its close and its distant siblings, if it could have any here.
fn keys(sides: &Sides, pattern: &Pattern, position: usize) -> Option<[u64; 2]> {
    let next = pattern.tokens.get(position + 1).map_or(u64::MAX, |token| token.context());
    let keys = || [mix(sides.before, sides.after), mix(!sides.before, next)];
    (pattern.tokens[position].doubt() > Doubt::None).then(keys)
}

/// The different tokens that siblings have in one position, as far as they need counting.
#[derive(Default)]
struct Siblings {
    tokens: [u32; VALUES_IF_START_AGREES],
    count: u32,
    has_slot: bool,
}

impl Siblings {
    fn add(&mut self, token: Token) {
        self.has_slot |= token == Token::SLOT;
        let count = self.count as usize;
        if count < self.tokens.len() && !self.tokens[..count].contains(&token.id()) {
            self.tokens[count] = token.id();
            self.count += 1;
        }
    }
}

fn join_equals(patterns: &mut Vec<Pattern>, joined: &mut Map<u64, u64>) {
    let mut first_with: Map<u64, usize> = Map::default();
    for index in 0..patterns.len() {
        patterns[index].tokens.dedup_by(|a, b| *a == Token::SLOT && *b == Token::SLOT);
        match first_with.entry(patterns[index].key()) {
            Entry::Vacant(entry) => _ = entry.insert(index),
            Entry::Occupied(first) => {
                let (earlier, later) = patterns.split_at_mut(index);
                let (first, gone) = (&mut earlier[*first.get()], &mut later[0]);
                first.count += std::mem::take(&mut gone.count);
                first.example.compare(&gone.example);
                joined.insert(gone.first_line, first.first_line);
            }
        }
    }
    patterns.retain(|pattern| pattern.count > 0);
}
