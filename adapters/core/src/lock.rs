//! Locking, in a library that outlives its own panics.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Locks a mutex whose content stays consistent even if a holder panics.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
