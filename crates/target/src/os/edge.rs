//! Inputs that end where readable memory does.

use std::{ffi::c_void, io, ops::Deref, ptr, slice};

use crate::outcome::{Step, internal};

/// A copy of some values with an unreadable page straight after it, so that a read past the last faults.
pub struct Edge<T> {
    mapping: *mut c_void,
    bytes: usize,
    start: *const T,
    length: usize,
}

impl<T: Copy> Edge<T> {
    pub fn holding(values: &[T]) -> Step<Self> {
        /// A multiple of any page's size.
        const PAGE: usize = 64 << 10;
        let readable = size_of_val(values).next_multiple_of(PAGE);
        let (bytes, flags) = (readable + PAGE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
        // SAFETY: the mapping is new, and the values fit in the part of it that is made writable. They
        // are aligned there, since a type's size is a multiple of its alignment.
        unsafe {
            let mapping = libc::mmap(ptr::null_mut(), bytes, libc::PROT_NONE, flags, -1, 0);
            if mapping == libc::MAP_FAILED
                || libc::mprotect(mapping, readable, libc::PROT_READ | libc::PROT_WRITE) != 0
            {
                let error = io::Error::last_os_error();
                return Err(internal(format_args!("it cannot map memory: {error}")));
            }
            let start = mapping.byte_add(readable - size_of_val(values)).cast::<T>();
            start.copy_from(values.as_ptr(), values.len());
            Ok(Self { mapping, bytes, start, length: values.len() })
        }
    }
}

impl<T> Deref for Edge<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: so many values were copied there, and the mapping lasts as long as `self`.
        unsafe { slice::from_raw_parts(self.start, self.length) }
    }
}

impl<T> Drop for Edge<T> {
    fn drop(&mut self) {
        // SAFETY: the mapping is this value's own, and no borrow of it is left.
        unsafe { libc::munmap(self.mapping, self.bytes) };
    }
}
