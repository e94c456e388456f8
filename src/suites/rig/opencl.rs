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
    target::Word,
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

fn succeeded(name: &str, status: i32) -> Verdict {
    ensure_eq(&format!("{name} refuses the adapter's native handle"), 0, status)
}

/// Judges the status of a call, which `call` describes for the trace.
pub(super) fn accepted(name: &str, status: i32, call: impl FnOnce() -> OpenCl) -> Verdict {
    trace::note(|| Record::OpenCl(call(), status));
    succeeded(name, status)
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

/// Calls a function that creates an object from `arguments` and a place for its status.
///
/// # Safety
/// The function has those parameters, at most six, and each is an integer or a pointer.
unsafe fn create(name: &str, arguments: &[usize]) -> Step<ur_native_handle_t> {
    type Create = unsafe extern "C" fn(usize, usize, usize, usize, usize, usize) -> usize;
    let (mut all, mut status) = ([0; 6], 0i32);
    all[..arguments.len()].copy_from_slice(arguments);
    all[arguments.len()] = (&raw mut status).expose_provenance();
    let [a, b, c, d, e, f] = all;
    // SAFETY: on 64-bit Linux each such argument has a register, and the callee ignores the spare ones.
    let object = unsafe { function::<Create>(name)?(a, b, c, d, e, f) };
    succeeded(name, status).map(|()| object)
}

/// The bytes of a buffer from [`Class::create_like`].
pub const BUFFER_SIZE: usize = 1000;

impl Class {
    /// A new object of this class, with the parent of `model`. A kernel is `iota`, a buffer has
    /// [`BUFFER_SIZE`] bytes, and an event is complete.
    pub fn create_like(self, model: ur_native_handle_t) -> Step<ur_native_handle_t> {
        const READ_WRITE: usize = 1;
        const CLAMP: usize = 0x1132;
        const NEAREST: usize = 0x1140;
        // The queries are those for the context, the device or the program.
        let parent = |query| {
            let (handle, status) = self.info::<usize>(model, query)?;
            succeeded(&self.getter(), status).map(|()| handle)
        };
        // SAFETY: each list is that of the function's declaration, and its pointers outlast the call.
        unsafe {
            match self.0 {
                "Context" => {
                    let device = parent(0x1081)?;
                    create(
                        "clCreateContext",
                        &[0, 1, (&raw const device).expose_provenance(), 0, 0],
                    )
                }
                "CommandQueue" => {
                    create("clCreateCommandQueue", &[parent(0x1090)?, parent(0x1091)?, 0])
                }
                "MemObject" => {
                    create("clCreateBuffer", &[parent(0x1106)?, READ_WRITE, BUFFER_SIZE, 0])
                }
                "Sampler" => create("clCreateSampler", &[parent(0x1151)?, 0, CLAMP, NEAREST]),
                "Program" => program(parent(0x1161)?, b"kernel void nothing() {}"),
                "Kernel" => create(
                    "clCreateKernel",
                    &[parent(0x1194)?, c"iota".as_ptr().expose_provenance()],
                ),
                "Event" => {
                    let event = create("clCreateUserEvent", &[parent(0x11d4)?])?;
                    let name = "clSetUserEventStatus";
                    let status =
                        function::<unsafe extern "C" fn(usize, i32) -> i32>(name)?(event, 0);
                    accepted(name, status, || OpenCl::Status { event, status: 0 }).map(|()| event)
                }
                other => unreachable!("OpenCL has no class {other}"),
            }
        }
    }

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
        let (count, status) = self.info(object, self.1)?;
        accepted(&self.getter(), status, || OpenCl::References { object, query: self.1, count })
            .map(|()| count)
    }

    fn getter(self) -> String {
        format!("clGet{}Info", self.0)
    }

    /// An answer that is a number or a handle, and the status of the call.
    fn info<T: Word>(self, object: ur_native_handle_t, query: u32) -> Step<(T, i32)> {
        type Get = unsafe extern "C" fn(usize, u32, usize, *mut c_void, *mut usize) -> i32;
        let (name, mut value) = (self.getter(), T::from_word(0));
        // SAFETY: all of them have this signature, `value` has the size given, and any bits are a `T`.
        let status = unsafe {
            function::<Get>(&name)?(
                object,
                query,
                size_of::<T>(),
                (&raw mut value).cast(),
                ptr::null_mut(),
            )
        };
        Ok((value, status))
    }
}
