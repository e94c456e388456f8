//! Ending the use of a target as an application does.

use std::{
    mem,
    sync::{Mutex, MutexGuard, PoisonError},
};

use urcts_api::ur_adapter_handle_t;

use crate::{Arg, Fenced, Target, Word, trace};

/// What a worker holds for as long as it serves.
#[derive(Default)]
pub(crate) struct Held {
    /// The type and the handle of each object that cases share, the oldest first.
    objects: Mutex<Vec<(&'static str, u64)>>,
    /// One for each reference. Many cases list the adapters, and each listing takes references.
    adapters: Mutex<Vec<u64>>,
    loader_starts: Mutex<usize>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Held {
    pub fn add(&self, type_name: &'static str, handle: u64) {
        lock(&self.objects).push((type_name, handle));
    }

    /// Takes in a valid call that has succeeded.
    pub fn note(&self, function: &str, args: &[Arg<'_>]) {
        match (function, args) {
            ("urAdapterGet", [_, Arg::Output(list), _]) => {
                let (bytes, unwritten) = (list.untraced(), u64::from_bytes(&[Fenced::FILL; 8]));
                let handles = bytes.chunks(8).map(u64::from_bytes);
                lock(&self.adapters).extend(handles.filter(|&it| it != unwritten && it != 0));
            }
            ("urAdapterRetain", [adapter]) => lock(&self.adapters).push(adapter.word()),
            ("urAdapterRelease", [adapter]) => {
                let mut adapters = lock(&self.adapters);
                if let Some(at) = adapters.iter().rposition(|&it| it == adapter.word()) {
                    adapters.remove(at);
                }
            }
            ("urLoaderInit", _) => *lock(&self.loader_starts) += 1,
            _ => {}
        }
    }
}

impl Target {
    /// Releases the shared objects and the adapters, and tears a loader down. The cases of those
    /// functions judge their codes.
    pub fn finish(&self) {
        let _span = trace::Span::closing();
        let objects = mem::take(&mut *lock(&self.held.objects));
        for (type_name, handle) in objects.into_iter().rev() {
            let _ = self.count(type_name, urcts_spec::Ownership::Release, handle);
        }
        let adapters = mem::take(&mut *lock(&self.held.adapters));
        for adapter in adapters.into_iter().rev() {
            let _ = self.urAdapterRelease(ur_adapter_handle_t(adapter as _));
        }
        let starts = mem::take(&mut *lock(&self.held.loader_starts));
        for _ in 0..starts {
            let _ = self.urLoaderTearDown();
        }
    }
}
