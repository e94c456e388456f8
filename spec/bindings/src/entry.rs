//! The adapter's side: typed entry points behind generated C shims.
//!
//! A shim runs the function's checks, turns each pointer into the safe type that its annotations
//! justify, and stops any panic. It is sound where the application keeps to the spec, which is the
//! contract of every `extern "C"` function of an adapter.

use std::{
    ffi::{CStr, c_char, c_void},
    marker::PhantomData,
    mem::MaybeUninit,
    panic::{self, AssertUnwindSafe},
    ptr::NonNull,
    slice,
};

pub use crate::entry_points::*;
use crate::{Handle, ur_api_version_t, ur_result_t};

/// How an adapter's failures become result codes.
pub trait Boundary: 'static {
    /// What its entry points fail with.
    type Error: From<ur_result_t>;

    /// Whether the shims run the generated checks. Without them, a call that breaks a rule is
    /// undefined behaviour, as the spec allows.
    const CHECKS: bool = true;

    /// The code that `function` returns for `error`.
    fn failed(function: &'static str, error: Self::Error) -> ur_result_t;

    /// The error that stands for a panic.
    fn panicked(message: &str) -> Self::Error;
}

/// A `urGet*ProcAddrTable` function, with the table's type erased.
pub type Getter = unsafe extern "C" fn(ur_api_version_t, *mut c_void) -> ur_result_t;

/// A handle that the application passed in: not null, and alive during the call.
///
/// `Option<Given>` is laid out like the handle itself.
#[repr(transparent)]
#[derive(Debug, Clone, Copy)]
pub struct Given<'a, H>(NonNull<c_void>, PhantomData<&'a H>);

impl<H: Handle> Given<'_, H> {
    /// # Safety
    /// `handle` is null, or came from this adapter and is alive for the chosen lifetime.
    pub unsafe fn new(handle: H) -> Option<Self> {
        NonNull::new(handle.as_ptr()).map(|pointer| Self(pointer, PhantomData))
    }

    /// The handle itself.
    pub fn raw(self) -> H {
        H::from_ptr(self.0.as_ptr())
    }
}

/// An output parameter, which the application may have left null.
pub struct Out<'a, T>(Option<&'a mut MaybeUninit<T>>);

impl<T> Out<'_, T> {
    /// # Safety
    /// `pointer` is null, or aligned and writable for the chosen lifetime.
    pub unsafe fn new(pointer: *mut T) -> Self {
        // SAFETY: the caller vouches for the pointer, and `MaybeUninit` needs no valid content.
        Self(unsafe { pointer.cast::<MaybeUninit<T>>().as_mut() })
    }

    /// Whether the application asked for this output.
    pub fn is_wanted(&self) -> bool {
        self.0.is_some()
    }

    /// What an `[in,out]` parameter holds on the way in.
    ///
    /// # Safety
    /// The application has initialized it.
    pub unsafe fn read(&self) -> Option<T>
    where
        T: Copy,
    {
        // SAFETY: the caller vouches for the content.
        self.0.as_ref().map(|place| unsafe { place.assume_init_read() })
    }

    /// Stores `value`, if it is wanted.
    pub fn set(self, value: T) {
        if let Some(place) = self.0 {
            place.write(value);
        }
    }
}

/// An output array, which the application may have left null.
pub struct OutSlice<'a, T>(Option<&'a mut [MaybeUninit<T>]>);

impl<T> OutSlice<'_, T> {
    /// # Safety
    /// `pointer` is null, or aligned and writable for `length` elements for the chosen lifetime.
    pub unsafe fn new(pointer: *mut T, length: usize) -> Self {
        let length = length.min(isize::MAX as usize / size_of::<T>());
        // SAFETY: the caller vouches for the range, and `MaybeUninit` needs no valid content.
        Self(
            (!pointer.is_null())
                .then(|| unsafe { slice::from_raw_parts_mut(pointer.cast(), length) }),
        )
    }

    /// How many elements fit, or `None` if the application passed no array.
    pub fn capacity(&self) -> Option<usize> {
        self.0.as_ref().map(|places| places.len())
    }

    /// Where it is, for an output that the application has filled in part.
    pub fn as_ptr(&self) -> *const T {
        self.0.as_ref().map_or(std::ptr::null(), |places| places.as_ptr().cast())
    }

    /// Stores as many of `values` as fit, and takes no more than those from the iterator.
    pub fn fill(self, values: impl IntoIterator<Item = T>) {
        for (place, value) in self.0.into_iter().flatten().zip(values) {
            place.write(value);
        }
    }
}

/// An input string, unless it is null.
///
/// # Safety
/// `pointer` is null, or a terminated string that lives for `'a`.
pub unsafe fn string<'a>(pointer: *const c_char) -> Option<&'a CStr> {
    // SAFETY: the caller vouches for a pointer that is not null.
    (!pointer.is_null()).then(|| unsafe { CStr::from_ptr(pointer) })
}

/// An input array; a null one is empty.
///
/// # Safety
/// `pointer` is null, or points to `length` valid elements that live for `'a`.
pub unsafe fn slice<'a, T>(pointer: *const T, length: usize) -> &'a [T] {
    // SAFETY: the caller vouches for a pointer that is not null.
    if pointer.is_null() { &[] } else { unsafe { slice::from_raw_parts(pointer, length) } }
}

/// Runs an entry point's body.
#[inline(always)]
pub(crate) fn enter<B: Boundary>(
    function: &'static str,
    body: impl FnOnce() -> Result<(), B::Error>,
) -> ur_result_t {
    let mut body = Some(body);
    guard::<B>(function, &mut || body.take().map_or(Ok(()), |body| body()))
}

/// One copy serves every entry point of an adapter, which keeps it quick to compile.
#[inline(never)]
fn guard<B: Boundary>(
    function: &'static str,
    body: &mut dyn FnMut() -> Result<(), B::Error>,
) -> ur_result_t {
    match panic::catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => ur_result_t::SUCCESS,
        Ok(Err(error)) => fail::<B>(function, error),
        Err(payload) => {
            let owned = payload.downcast_ref::<String>().map(String::as_str);
            let message = owned.or(payload.downcast_ref::<&str>().copied());
            fail::<B>(function, B::panicked(message.unwrap_or("no message")))
        }
    }
}

#[cold]
#[inline(never)]
fn fail<B: Boundary>(function: &'static str, error: B::Error) -> ur_result_t {
    panic::catch_unwind(AssertUnwindSafe(|| B::failed(function, error)))
        .unwrap_or(ur_result_t::ERROR_UNKNOWN)
}

/// Answers a call that breaks a rule.
#[cold]
#[inline(never)]
pub(crate) fn refuse<B: Boundary>(function: &'static str, code: ur_result_t) -> ur_result_t {
    fail::<B>(function, code.into())
}

/// The body of every table getter.
///
/// # Safety
/// `destination` is null, or a writable `T`.
pub(crate) unsafe fn fill<T>(
    version: ur_api_version_t,
    destination: *mut c_void,
    table: T,
) -> ur_result_t {
    if destination.is_null() {
        return ur_result_t::ERROR_INVALID_NULL_POINTER;
    }
    if version != ur_api_version_t::CURRENT {
        return ur_result_t::ERROR_UNSUPPORTED_VERSION;
    }
    // SAFETY: the caller vouches for a destination that is not null.
    unsafe { destination.cast::<T>().write(table) };
    ur_result_t::SUCCESS
}

#[doc(hidden)]
#[macro_export]
macro_rules! export_getters {
    ($adapter:ty; $($getter:ident)*) => {$(
        /// Fills one dispatch table.
        ///
        /// # Safety
        /// `table` is null, or points to a writable table of this getter's type.
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $getter(
            version: $crate::ur_api_version_t,
            table: *mut ::core::ffi::c_void,
        ) -> $crate::ur_result_t {
            match $crate::entry::getter::<$adapter>(stringify!($getter)) {
                // SAFETY: this function's contract is that of the getter.
                Some(get) => unsafe { get(version, table) },
                None => $crate::ur_result_t::ERROR_UNINITIALIZED,
            }
        }
    )*};
}
