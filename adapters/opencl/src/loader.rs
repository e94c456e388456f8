//! The OpenCL loader, and the shapes of the calls into it.

use std::{ptr, sync::LazyLock};

use urcts_adapter_core::{Error, Result};
use urcts_api::ur_result_t;

use crate::sys::*;

const SONAME: &str = "libOpenCL.so.1";

/// The loader. It stays open for good, since drivers keep threads running.
pub fn library() -> Result<&'static Library> {
    static LIBRARY: LazyLock<Result<Library>> = LazyLock::new(|| {
        // SAFETY: the library of this name is an OpenCL loader, which is harmless to initialise.
        unsafe { Library::new(SONAME) }.map_err(|error| {
            let cause = std::error::Error::source(&error).unwrap_or(&error);
            let message = format!("cannot open the OpenCL loader: {cause}");
            Error::new(ur_result_t::ERROR_UNINITIALIZED, message)
        })
    });
    LIBRARY.as_ref().map_err(Error::clone)
}

pub fn lacking(function: &str) -> Error {
    Error::new(ur_result_t::ERROR_UNSUPPORTED_FEATURE, format!("OpenCL has no {function} here"))
}

/// The function of that name, of the loader or else of a context's extensions. Either may lack it.
macro_rules! function {
    ($name:ident) => {
        $crate::loader::library().and_then(|library| {
            library.$name.as_ref().map_err(|_| $crate::loader::lacking(stringify!($name)))
        })
    };
    ($extensions:expr, $name:ident) => {
        $extensions.$name.ok_or_else(|| $crate::loader::lacking(stringify!($name)))
    };
}

/// Calls a function that returns a status.
macro_rules! call {
    ($name:ident($($argument:expr),* $(,)?) $(in $extensions:expr)?) => {
        $crate::loader::function!($($extensions,)? $name)
            .and_then(|f| $crate::error::check(stringify!($name), f($($argument),*)))
    };
}

/// Calls a function that returns what it makes, and whose last parameter takes its status.
macro_rules! create {
    ($name:ident($($argument:expr),* $(,)?) $(in $extensions:expr)?) => {
        $crate::loader::function!($($extensions,)? $name).and_then(|f| {
            let mut status = 0;
            let made = f($($argument,)* &mut status);
            $crate::error::check(stringify!($name), status).map(|()| made)
        })
    };
}

/// Calls a `clGet*Info` function as [`crate::query::Query::read`] does, into the bytes `$value`.
macro_rules! get_info {
    ($name:ident($($argument:expr),*), $value:expr) => {{
        let (capacity, mut size) = ($value.len(), 0);
        let value = if capacity == 0 { std::ptr::null_mut() } else { $value.as_mut_ptr().cast() };
        $crate::loader::call!($name($($argument,)* capacity, value, &mut size)).map(|()| size)
    }};
}

pub(crate) use {call, create, function, get_info};

/// The count-then-entries protocol. `get` takes a capacity, an array of that many or null, and a
/// place for the count.
pub fn list<T: Clone>(
    blank: T,
    get: impl Fn(cl_uint, *mut T, *mut cl_uint) -> Result<()>,
) -> Result<Vec<T>> {
    let mut count = 0;
    get(0, ptr::null_mut(), &mut count)?;
    let mut all = vec![blank; count as usize];
    if count > 0 {
        get(count, all.as_mut_ptr(), &mut count)?;
    }
    all.truncate(count as usize);
    Ok(all)
}

/// A list as OpenCL takes it: a count, and an array that is null if the count is 0.
pub fn counted<T>(all: &[T]) -> (cl_uint, *const T) {
    (all.len() as cl_uint, if all.is_empty() { ptr::null() } else { all.as_ptr() })
}
