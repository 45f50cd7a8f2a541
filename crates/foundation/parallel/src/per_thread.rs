//! A copy of a value for each thread that asks.

use std::sync::{Arc, Mutex};
use std::thread::{self, ThreadId};

use crate::lock;

/// For a value with caches inside, such as a regex, which threads would otherwise queue for.
pub struct PerThread<T> {
    model: T,
    copies: Mutex<Vec<(ThreadId, Arc<T>)>>,
}

impl<T: Clone> PerThread<T> {
    pub fn new(model: T) -> Self {
        Self { model, copies: Mutex::default() }
    }

    pub fn get(&self) -> Arc<T> {
        let (mut copies, me) = (lock(&self.copies), thread::current().id());
        let known = copies.iter().position(|(owner, _)| *owner == me);
        let at = known.unwrap_or_else(|| {
            copies.push((me, Arc::new(self.model.clone())));
            copies.len() - 1
        });
        copies[at].1.clone()
    }
}
