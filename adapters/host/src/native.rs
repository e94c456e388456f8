//! With no driver beneath it, the native handle of one of the host's objects is the address of its
//! shared state.

use std::{ops::Deref, sync::Arc};

use urcts_adapter_core::{Foreign, Native, Result};
use urcts_api::{ur_native_handle_t, ur_result_t};

pub struct Shared<T>(Arc<T>);

impl<T> Shared<T> {
    pub(crate) fn new(value: T) -> Self {
        Self(Arc::new(value))
    }

    /// Another owner of the same object. An application has no reference of its own to hand over,
    /// so `owned` changes nothing.
    pub(crate) fn adopt(foreign: Foreign) -> Result<Self> {
        let pointer = foreign.native() as *const T;
        if pointer.is_null() {
            return Err(ur_result_t::ERROR_INVALID_VALUE.into());
        }
        // SAFETY: a `Foreign` is alive, and each `adopt` method's caller vouches for its kind. So
        // `native` gave the handle.
        Ok(Self(unsafe {
            Arc::increment_strong_count(pointer);
            Arc::from_raw(pointer)
        }))
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Send + Sync + 'static> Native for Shared<T> {
    fn native(&self) -> Option<ur_native_handle_t> {
        Some(Arc::as_ptr(&self.0) as usize)
    }
}
