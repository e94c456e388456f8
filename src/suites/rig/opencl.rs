//! The few things that a case asks of OpenCL itself, on handles that an OpenCL adapter gave out.

use std::{
    ffi::{c_char, c_void},
    ptr,
    sync::LazyLock,
};

use libloading::Library;
use urcts_api::ur_native_handle_t;

use crate::{
    outcome::{Step, Untested, Verdict, ensure_eq, skip},
    trace::{self, OpenCl, Record},
};

/// A kind of OpenCL object: its name in `clRetain*`, and its query for the reference count.
#[derive(Clone, Copy)]
pub struct Class(pub &'static str, pub u32);

/// # Safety
/// `F` is the function's type.
pub(super) unsafe fn function<F: Copy>(name: &str) -> Step<F> {
    static LIBRARY: LazyLock<Option<Library>> =
        // SAFETY: the ICD loader is made to be opened at run time, and the adapter has done so.
        LazyLock::new(|| unsafe { Library::new("libOpenCL.so.1") }.ok());
    let library =
        LIBRARY.as_ref().ok_or_else(|| skip(Untested, "libOpenCL.so.1 cannot be opened"))?;
    trace::note(|| Record::Foreign(name.to_owned()));
    // SAFETY: the caller vouches for the type, and the library stays open.
    let symbol = unsafe { library.get::<F>(name) };
    symbol
        .map(|symbol| *symbol)
        .map_err(|_| skip(Untested, format!("libOpenCL.so.1 has no {name}")))
}

/// Judges the status of a call, which `call` describes for the trace.
pub(super) fn accepted(name: &str, status: i32, call: impl FnOnce() -> OpenCl) -> Verdict {
    trace::note(|| Record::OpenCl(call(), status));
    ensure_eq(&format!("{name} refuses the adapter's native handle"), 0, status)
}

/// A new `cl_program`.
pub fn program(context: ur_native_handle_t, source: &[u8]) -> Step<ur_native_handle_t> {
    type Create =
        unsafe extern "C" fn(usize, u32, *const *const c_char, *const usize, *mut i32) -> usize;
    let (name, mut status) = ("clCreateProgramWithSource", 0);
    // SAFETY: that is its signature, and the source comes with its length. A handle that is no
    // `cl_context` is the target's fault, and ends only this worker.
    let program = unsafe {
        function::<Create>(name)?(context, 1, &source.as_ptr().cast(), &source.len(), &mut status)
    };
    let call = || OpenCl::Program { context, source: source.to_vec().into(), made: program };
    accepted(name, status, call).map(|()| program)
}

impl Class {
    pub fn retain(self, object: ur_native_handle_t) -> Verdict {
        self.change("Retain", object)
    }

    pub fn release(self, object: ur_native_handle_t) -> Verdict {
        self.change("Release", object)
    }

    fn change(self, verb: &str, object: ur_native_handle_t) -> Verdict {
        let name = format!("cl{verb}{}", self.0);
        // SAFETY: all of them have this signature. A wrong handle ends only this worker.
        let status = unsafe { function::<unsafe extern "C" fn(usize) -> i32>(&name)?(object) };
        accepted(&name, status, || OpenCl::Count { object })
    }

    pub fn references(self, object: ur_native_handle_t) -> Step<u32> {
        type Get = unsafe extern "C" fn(usize, u32, usize, *mut c_void, *mut usize) -> i32;
        let (name, mut count) = (format!("clGet{}Info", self.0), 0u32);
        // SAFETY: all of them have this signature, and `count` has the size given.
        let status = unsafe {
            function::<Get>(&name)?(object, self.1, 4, (&raw mut count).cast(), ptr::null_mut())
        };
        accepted(&name, status, || OpenCl::References { object, query: self.1, count })
            .map(|()| count)
    }
}
