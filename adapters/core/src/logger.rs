//! The application's logger callback.

use std::{
    ffi::c_void,
    fmt,
    sync::{
        Mutex,
        atomic::{AtomicU32, Ordering},
    },
};

use urcts_api::{ur_logger_callback_t, ur_logger_level_t};

use crate::{error::c_string, lock};

pub(crate) struct Logger {
    level: AtomicU32,
    /// The callback, and the address that goes with it.
    sink: Mutex<(ur_logger_callback_t, usize)>,
}

impl Logger {
    pub const fn new() -> Self {
        Self { level: AtomicU32::new(ur_logger_level_t::QUIET.0), sink: Mutex::new((None, 0)) }
    }

    pub fn set_callback(&self, callback: ur_logger_callback_t, data: *mut c_void) {
        *lock(&self.sink) = (callback, data as usize);
    }

    pub fn set_level(&self, level: ur_logger_level_t) {
        self.level.store(level.0, Ordering::Relaxed);
    }

    pub fn log(&self, level: ur_logger_level_t, message: fmt::Arguments<'_>) {
        if level.0 < self.level.load(Ordering::Relaxed) {
            return;
        }
        // The lock is not held during the call, so the callback may use the adapter.
        let sink = *lock(&self.sink);
        if let (Some(callback), data) = sink {
            let message = c_string(&message.to_string());
            // SAFETY: the application gave this callback for just such a call, from any thread.
            unsafe { callback(level, message.as_ptr(), data as *mut c_void) };
        }
    }
}
