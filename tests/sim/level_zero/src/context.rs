//! Contexts.

use std::{collections::BTreeMap, ffi::c_void, sync::Mutex};

use crate::{
    abi::{New, entry_points, give},
    machine::Machine,
    memory::Pages,
    sys::*,
};

#[derive(Default)]
pub struct Context {
    /// USM, with the size that was asked for, by its start.
    pub allocations: Mutex<BTreeMap<usize, (Pages, usize)>>,
    /// Virtual ranges, by their start.
    pub reservations: Mutex<BTreeMap<usize, Pages>>,
}

entry_points! {
    fn zeContextCreate(_driver: &Machine, _description: &c_void, out: New<Context>) {
        give(Context::default(), out)
    }

    fn zeContextDestroy(_context: Box<Context>) {
        Ok(())
    }
}
