//! Live handles. None is used twice, so that a stale one is an error.

use std::{
    collections::BTreeMap,
    sync::{
        Mutex,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use crate::status::*;

pub struct Table<T>(Mutex<BTreeMap<usize, T>>);

impl<T: Clone> Table<T> {
    pub const fn new() -> Self {
        Self(Mutex::new(BTreeMap::new()))
    }

    pub fn create(&self, out: Out<'_, usize>, object: T) -> Result {
        static NEXT: AtomicUsize = AtomicUsize::new(0x10000);
        let handle = NEXT.fetch_add(1, Relaxed);
        put(out, handle).map(|()| self.set(handle, object))
    }

    pub fn set(&self, handle: usize, object: T) {
        self.0.lock().unwrap().insert(handle, object);
    }

    pub fn get(&self, handle: usize) -> Result<T> {
        started()?;
        self.0.lock().unwrap().get(&handle).cloned().ok_or(INVALID_HANDLE)
    }

    /// The last one that is not above `handle`.
    pub fn below(&self, handle: usize) -> Option<T> {
        self.0.lock().unwrap().range(..=handle).next_back().map(|(_, object)| object.clone())
    }

    pub fn all(&self) -> Vec<T> {
        self.0.lock().unwrap().values().cloned().collect()
    }

    pub fn destroy(&self, handle: usize) -> Result {
        started()?;
        require(self.0.lock().unwrap().remove(&handle).is_some(), INVALID_HANDLE)
    }
}
