//! Stepping through a container, with the path kept current.

use bounded_base::Sort;
use bounded_base::hash::Map;
use bounded_base::view::Result;

use super::path::Trail;
use super::scanner::Scanner;
use super::types::JsonType;

/// Calls `visit` at each value of the next array or object, with its key if it has one.
/// `visit` must consume the value. Returns how many there were.
pub fn each_child(
    scanner: &mut Scanner,
    trail: &mut Trail,
    mut visit: impl FnMut(&mut Scanner, &mut Trail, Option<&str>) -> Result<()>,
) -> Result<u64> {
    let is_object = scanner.next_type()? == JsonType::Object;
    scanner.enter()?;
    let (mut count, mut key) = (0, String::new());
    while if is_object { scanner.next_member(&mut key)? } else { scanner.next_element()? } {
        let before = if is_object { trail.push_key(&key) } else { trail.push_index(count) };
        visit(scanner, trail, is_object.then_some(&key))?;
        trail.pop(before);
        count += 1;
    }
    Ok(count)
}

/// Consumes a value, and if it is a `wanted` container, calls `visit` at each value in it.
pub fn each_child_of(
    wanted: JsonType,
    scanner: &mut Scanner,
    visit: &mut dyn FnMut(&mut Scanner, &str) -> Result<()>,
) -> Result<()> {
    if scanner.next_type()? != wanted {
        return scanner.skip();
    }
    let trail = &mut Trail::default();
    each_child(scanner, trail, |scanner, _, key| visit(scanner, key.unwrap_or_default())).map(drop)
}

/// The first so many distinct names that were met, to offer in place of a wrong one.
#[derive(Clone, Default)]
pub struct Names {
    order: Map<String, usize>,
    overflowed: bool,
}

impl Names {
    const MOST: usize = 10_000;
    const LONGEST: usize = 400;

    pub fn add(&mut self, name: &str) {
        let name = &name[..name.floor_char_boundary(Self::LONGEST)];
        if self.overflowed || self.order.contains_key(name) {
            return;
        }
        self.overflowed = self.order.len() == Self::MOST;
        if !self.overflowed {
            self.order.insert(name.into(), self.order.len());
        }
    }

    pub fn alternatives(&self, wanted: &str, noun: &str) -> String {
        let mut names: Vec<&str> = self.order.keys().map(String::as_str).collect();
        names.order_by_key(|name| self.order[*name]);
        let offer = crate::wording::alternatives(wanted, noun, &names);
        if self.overflowed {
            format!("{offer}, at least; --match searches them all")
        } else {
            offer
        }
    }
}
