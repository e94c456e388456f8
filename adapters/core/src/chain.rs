//! The structs that the application chains to a descriptor.

use std::ffi::c_void;

use urcts_api::{Tagged, ur_base_desc_t};

/// The first `T` in the chain that starts at `next`.
///
/// # Safety
/// Each struct in the chain is of the type that its tag names, and lasts for `'a`.
pub(crate) unsafe fn chained<'a, T: Tagged>(mut next: *const c_void) -> Option<&'a T> {
    // SAFETY: every such struct starts with a tag and a link.
    while let Some(base) = unsafe { next.cast::<ur_base_desc_t>().as_ref() } {
        if base.stype == T::STYPE {
            // SAFETY: the caller vouches for the tag.
            return Some(unsafe { &*next.cast() });
        }
        next = base.pNext;
    }
    None
}
