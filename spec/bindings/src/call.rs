//! The caller's side: any function, by name, with its arguments as words.

use std::{ffi::c_void, mem};

pub use crate::thunks::thunk;
use crate::ur_result_t;

/// Calls `entry` with one word per parameter: the value itself, or the address of a struct that is
/// passed by value.
///
/// The caller vouches that `entry` has the function's signature and that each word is a value of
/// its parameter's type.
pub type Thunk = unsafe fn(entry: *const c_void, words: &[u64]) -> ur_result_t;

/// # Safety
/// The low bytes of `word` are a valid `T`.
pub(crate) unsafe fn scalar<T: Copy>(word: u64) -> T {
    const { assert!(size_of::<T>() <= size_of::<u64>()) };
    // SAFETY: `T` fits, the target is little-endian, and the caller vouches for the bytes.
    unsafe { mem::transmute_copy(&word) }
}

/// # Safety
/// `word` is the address of a valid `T`.
pub(crate) unsafe fn pointee<T: Copy>(word: u64) -> T {
    // SAFETY: the caller vouches for the address.
    unsafe { (word as *const T).read_unaligned() }
}
