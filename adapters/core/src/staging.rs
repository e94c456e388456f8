//! Host memory that commands and the application use through its address.

use std::{cell::UnsafeCell, sync::Arc};

use urcts_api::ur_result_t as Code;

use crate::Result;

pub(crate) struct Staging(Box<[UnsafeCell<Line>]>);

#[repr(align(128))]
struct Line(#[expect(dead_code, reason = "used through its address")] [u8; 128]);

// SAFETY: Rust code never reads it, and the application orders the commands that do.
unsafe impl Sync for Staging {}

impl Staging {
    pub fn new(size: usize) -> Result<Arc<Self>> {
        let (mut lines, count) = (Vec::new(), size.div_ceil(size_of::<Line>()));
        lines.try_reserve_exact(count).map_err(|_| Code::ERROR_OUT_OF_HOST_MEMORY)?;
        lines.resize_with(count, || UnsafeCell::new(Line([0; 128])));
        Ok(Arc::new(Self(lines.into())))
    }

    /// `size` bytes of `pattern`, over and over.
    pub fn repeating(pattern: &[u8], size: usize) -> Result<Arc<Self>> {
        let staging = Self::new(size)?;
        // SAFETY: it has that many bytes, and nothing else has its address yet.
        let bytes = unsafe { std::slice::from_raw_parts_mut(staging.pointer(), size) };
        let mut done = pattern.len().min(size);
        bytes[..done].copy_from_slice(&pattern[..done]);
        while (1..size).contains(&done) {
            bytes.copy_within(..done.min(size - done), done);
            done *= 2;
        }
        Ok(staging)
    }

    pub fn pointer(&self) -> *mut u8 {
        UnsafeCell::raw_get(self.0.as_ptr()).cast()
    }
}
