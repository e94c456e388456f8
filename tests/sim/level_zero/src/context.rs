//! Contexts.

use std::{collections::BTreeMap, ffi::c_void, sync::Mutex};

use crate::{
    abi::{New, entry_points, give},
    machine::{Device, Machine},
    memory::{Allocation, Pages},
    sys::*,
    virtual_memory::Physical,
};

#[derive(Default)]
pub struct Context {
    /// USM, by its start.
    pub allocations: Mutex<BTreeMap<usize, Allocation>>,
    /// Virtual ranges, by their start.
    pub reservations: Mutex<BTreeMap<usize, Pages>>,
    /// The access to each mapped page of those.
    pub access: Mutex<BTreeMap<usize, ze_memory_access_attribute_t>>,
    /// The physical memory of each mapping, by its start.
    pub mappings: Mutex<BTreeMap<usize, Physical>>,
}

entry_points! {
    fn zeContextCreate(_driver: &Machine, _description: &c_void, out: New<Context>) {
        give(Context::default(), out)
    }

    fn zeContextDestroy(_context: Box<Context>) {
        Ok(())
    }

    // All memory is always resident.
    fn zeContextMakeMemoryResident(_context: &Context, _device: &Device, _start: usize, _size: usize) {
        Ok(())
    }

    fn zeContextEvictMemory(_context: &Context, _device: &Device, _start: usize, _size: usize) {
        Ok(())
    }

    fn zeContextMakeImageResident(_context: &Context, _device: &Device, _image: &c_void) {
        Ok(())
    }
}
