//! Ending the use of a target as an application does.

use std::{
    mem,
    sync::{
        Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use urcts_api::{ur_adapter_handle_t, ur_device_handle_t};

use crate::{Arg, Fenced, Target, Word, trace};

/// What a worker holds for as long as it serves.
#[derive(Default)]
pub(crate) struct Held {
    /// The type and the handle of each object that cases share, the oldest first.
    objects: Mutex<Vec<(&'static str, u64)>>,
    adapters: Listed,
    devices: Listed,
    loader_starts: Mutex<usize>,
    has_enqueued: AtomicBool,
}

/// A handle for each reference that a listing has taken. Many cases list adapters and devices.
#[derive(Default)]
struct Listed(Mutex<Vec<u64>>);

impl Listed {
    /// What a target leaves in the entries past its `count` is no handle.
    fn add(&self, list: &Fenced, count: &Arg<'_>) {
        let (bytes, unwritten) = (list.untraced(), u64::from_bytes(&[Fenced::FILL; 8]));
        let count = match count {
            Arg::Output(count) => u32::from_bytes(&count.untraced()) as usize,
            _ => usize::MAX,
        };
        let handles = bytes.chunks(8).take(count).map(u64::from_bytes);
        lock(&self.0).extend(handles.filter(|&it| it != unwritten && it != 0));
    }

    fn retain(&self, handle: u64) {
        let mut handles = lock(&self.0);
        if handles.contains(&handle) {
            handles.push(handle);
        }
    }

    fn release(&self, handle: u64) {
        let mut handles = lock(&self.0);
        if let Some(at) = handles.iter().rposition(|&it| it == handle) {
            handles.remove(at);
        }
    }

    fn take(&self) -> impl Iterator<Item = u64> + use<> {
        mem::take(&mut *lock(&self.0)).into_iter().rev()
    }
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
            ("urAdapterGet", [_, Arg::Output(list), count]) => self.adapters.add(list, count),
            ("urAdapterRetain", [adapter]) => self.adapters.retain(adapter.word()),
            ("urAdapterRelease", [adapter]) => self.adapters.release(adapter.word()),
            ("urDeviceGet", [.., Arg::Output(list), count]) => self.devices.add(list, count),
            ("urDeviceRetain", [device]) => self.devices.retain(device.word()),
            ("urDeviceRelease", [device]) => self.devices.release(device.word()),
            ("urLoaderInit", _) => *lock(&self.loader_starts) += 1,
            _ if function.starts_with("urEnqueue") => self.has_enqueued.store(true, Relaxed),
            _ => {}
        }
    }
}

impl Target {
    /// Whether this process has had the device take a command.
    pub fn has_enqueued(&self) -> bool {
        self.held.has_enqueued.load(Relaxed)
    }

    /// Releases the shared objects, the devices and the adapters, and tears a loader down. The cases of those
    /// functions judge their codes.
    pub fn finish(&self) {
        let _span = trace::Span::closing();
        let objects = mem::take(&mut *lock(&self.held.objects));
        for (type_name, handle) in objects.into_iter().rev() {
            let _ = self.count(type_name, urcts_spec::Ownership::Release, handle);
        }
        for device in self.held.devices.take() {
            let _ = self.urDeviceRelease(ur_device_handle_t(device as _));
        }
        for adapter in self.held.adapters.take() {
            let _ = self.urAdapterRelease(ur_adapter_handle_t(adapter as _));
        }
        let starts = mem::take(&mut *lock(&self.held.loader_starts));
        for _ in 0..starts {
            let _ = self.urLoaderTearDown();
        }
    }
}
