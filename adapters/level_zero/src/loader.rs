//! Opening the loader, and the conventions of its calls.

use std::{ffi::c_char, ptr};

use urcts_adapter_core::{Error, Result};
use urcts_api::ur_result_t;

use crate::{
    error::explained,
    sys::{Loader, ZE_INIT_FLAG_GPU_ONLY},
};

const SONAME: &str = "libze_loader.so.1";

/// Calls a function, if the loader has it, and checks its result. The call is `unsafe`.
macro_rules! call {
    ($loader:expr, $function:ident($($argument:expr),*)) => {
        match &$loader.$function {
            Ok(function) => $crate::error::check(stringify!($function), function($($argument),*)),
            Err(_) => Err($crate::error::missing(stringify!($function))),
        }
    };
}

/// A struct for the driver to fill: zero, but for its tag.
macro_rules! blank {
    ($type:ident, $tag:expr) => {
        $type { stype: $tag, ..Default::default() }
    };
}

pub(crate) use {blank, call};

/// Loads and starts the loader. It is never unloaded, since drivers keep threads and exit handlers.
pub fn open() -> Result<&'static Loader> {
    // SAFETY: the library of this name is the Level Zero loader, which `sys` describes.
    let loader = unsafe { Loader::new(SONAME) }.map_err(|error| {
        let cause = std::error::Error::source(&error).unwrap_or(&error);
        Error::new(ur_result_t::ERROR_UNINITIALIZED, format!("cannot load {SONAME}: {cause}"))
    })?;
    let loader = Box::leak(Box::new(loader));
    // SAFETY: the call has no precondition.
    unsafe { call!(loader, zeInit(ZE_INIT_FLAG_GPU_ONLY)) }
        .map_err(|error| explained("found no Level Zero driver with a usable GPU", error))?;
    Ok(loader)
}

/// What `get` writes over `blank`.
pub fn filled<T>(mut blank: T, get: impl FnOnce(&mut T) -> Result<()>) -> Result<T> {
    get(&mut blank).map(|()| blank)
}

/// Calls `get` for a count, with a null array, and then with that many copies of `blank`.
pub fn list<T: Clone>(blank: T, get: impl Fn(&mut u32, *mut T) -> Result<()>) -> Result<Vec<T>> {
    let mut count = 0;
    get(&mut count, ptr::null_mut())?;
    let mut items = vec![blank; count as usize];
    if count > 0 {
        get(&mut count, items.as_mut_ptr())?;
    }
    items.truncate(count as usize);
    Ok(items)
}

/// Calls `get` for a size, with a null array, and then with room for that many bytes.
pub fn bytes(get: impl Fn(&mut usize, *mut u8) -> Result<()>) -> Result<Vec<u8>> {
    let mut size = filled(0, |size| get(size, ptr::null_mut()))?;
    let mut bytes = vec![0; size];
    if size > 0 {
        get(&mut size, bytes.as_mut_ptr())?;
    }
    Ok(bytes)
}

/// As [`bytes`], for a string.
pub fn string(get: impl Fn(&mut usize, *mut c_char) -> Result<()>) -> Result<String> {
    let bytes = bytes(|size, out| get(size, out.cast()))?;
    Ok(String::from_utf8_lossy(&bytes).trim_end_matches('\0').to_owned())
}

/// The string in a fixed array, which need not be terminated.
pub fn text(array: &[c_char]) -> String {
    let bytes: Vec<_> = array.iter().map(|&c| c as u8).take_while(|&byte| byte != 0).collect();
    String::from_utf8_lossy(&bytes).into_owned()
}

/// A `ZE_MAKE_VERSION` number as `major.minor`.
pub fn version(packed: u32) -> String {
    format!("{}.{}", packed >> 16, packed & 0xffff)
}
