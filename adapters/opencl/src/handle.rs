//! References to OpenCL's counted objects.

use urcts_adapter_core::{Foreign, Native, Result};
use urcts_api::ur_native_handle_t;

use crate::{
    loader::{call, get_info},
    query::Query,
    sys::*,
};

/// What a kind of OpenCL handle points to. Each method needs a live object.
pub trait Counted: 'static {
    unsafe fn retain(raw: *mut Self) -> Result<()>;
    unsafe fn release(raw: *mut Self) -> Result<()>;
    unsafe fn read(raw: *mut Self, name: cl_uint, value: &mut [u8]) -> Result<usize>;
}

macro_rules! kinds {
    ($($kind:ty: $retain:ident, $release:ident, $info:ident;)*) => {$(
        impl Counted for $kind {
            unsafe fn retain(raw: *mut Self) -> Result<()> {
                // SAFETY: the caller vouches for the object.
                unsafe { call!($retain(raw)) }
            }

            unsafe fn release(raw: *mut Self) -> Result<()> {
                // SAFETY: the caller vouches for the object.
                unsafe { call!($release(raw)) }
            }

            unsafe fn read(raw: *mut Self, name: cl_uint, value: &mut [u8]) -> Result<usize> {
                // SAFETY: the caller vouches for the object.
                unsafe { get_info!($info(raw, name), value) }
            }
        }
    )*};
}

kinds! {
    _cl_context: clRetainContext, clReleaseContext, clGetContextInfo;
    _cl_command_queue: clRetainCommandQueue, clReleaseCommandQueue, clGetCommandQueueInfo;
    _cl_event: clRetainEvent, clReleaseEvent, clGetEventInfo;
    _cl_mem: clRetainMemObject, clReleaseMemObject, clGetMemObjectInfo;
    _cl_sampler: clRetainSampler, clReleaseSampler, clGetSamplerInfo;
    _cl_program: clRetainProgram, clReleaseProgram, clGetProgramInfo;
    _cl_kernel: clRetainKernel, clReleaseKernel, clGetKernelInfo;
}

/// One reference to an object.
pub struct Handle<T: Counted>(*mut T);

// SAFETY: OpenCL's calls are thread-safe, but for those that set a kernel up, which take a lock.
unsafe impl<T: Counted> Send for Handle<T> {}
// SAFETY: as for `Send`.
unsafe impl<T: Counted> Sync for Handle<T> {}

impl<T: Counted> Handle<T> {
    /// # Safety
    /// The caller hands over a reference to `raw`.
    pub(crate) unsafe fn new(raw: *mut T) -> Self {
        Self(raw)
    }

    /// Takes a reference to the application's object, for `wrap`. The application's own reference
    /// is dropped if it is handed over, and only if `wrap` succeeds.
    pub(crate) fn adopt<W>(foreign: Foreign, wrap: impl FnOnce(Self) -> Result<W>) -> Result<W> {
        let raw = foreign.native() as *mut T;
        // SAFETY: the spec has the application pass a live object of this kind, and the loader
        // refuses null.
        unsafe { T::retain(raw) }?;
        let wrapper = wrap(Self(raw))?;
        if foreign.is_owned() {
            drop(Self(raw));
        }
        Ok(wrapper)
    }

    pub(crate) fn raw(&self) -> *mut T {
        self.0
    }
}

impl<T: Counted> Query for Handle<T> {
    fn read(&self, name: cl_uint, value: &mut [u8]) -> Result<usize> {
        // SAFETY: the reference keeps the object alive.
        unsafe { T::read(self.0, name, value) }
    }
}

impl<T: Counted> Native for Handle<T> {
    fn native(&self) -> Option<ur_native_handle_t> {
        Some(self.0 as ur_native_handle_t)
    }
}

impl<T: Counted> Drop for Handle<T> {
    fn drop(&mut self) {
        // SAFETY: this reference is not used again. A failure leaves nothing to undo.
        let _ = unsafe { T::release(self.0) };
    }
}

/// Gives types the native handle of their member `handle`.
macro_rules! native {
    ($wrapper:ty) => {
        impl urcts_adapter_core::Native for $wrapper {
            fn native(&self) -> Option<urcts_api::ur_native_handle_t> {
                self.handle.native()
            }
        }
    };
}

pub(crate) use native;
