//! Status codes, starting the driver, and what every exported function does first.

use std::{
    collections::HashMap,
    ffi::{CString, c_char, c_int, c_uint},
    ptr,
    sync::{
        LazyLock,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
};

use crate::cards::{self, CARDS};

pub type Result<T = ()> = std::result::Result<T, c_uint>;

pub const INVALID_VALUE: c_uint = 1;
pub const OUT_OF_MEMORY: c_uint = 2;
pub const NOT_INITIALIZED: c_uint = 3;
pub const DEVICE_UNAVAILABLE: c_uint = 46;
pub const NO_DEVICE: c_uint = 100;
pub const INVALID_DEVICE: c_uint = 101;
pub const INVALID_CONTEXT: c_uint = 201;
pub const INVALID_HANDLE: c_uint = 400;
pub const NOT_FOUND: c_uint = 500;
pub const NOT_READY: c_uint = 600;
pub const NOT_SUPPORTED: c_uint = 801;

/// Exports functions whose bodies give a [`Result`], each behind its injected fault.
macro_rules! export {
    ($(fn $name:ident($($parameter:ident: $type:ty),*) $body:block)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($parameter: $type),*) -> std::ffi::c_uint {
            fn body($($parameter: $type),*) -> $crate::status::Result $body
            $crate::settings::fault(stringify!($name))
                .unwrap_or_else(|| body($($parameter),*).err().unwrap_or(0))
        }
    )*};
}

pub(crate) use export;

/// A pointer for a result: null, or writable.
pub type Out<'a, T> = Option<&'a mut std::mem::MaybeUninit<T>>;

pub fn put<T>(out: Out<'_, T>, value: T) -> Result {
    out.ok_or(INVALID_VALUE)?.write(value);
    Ok(())
}

pub fn require(condition: bool, otherwise: c_uint) -> Result {
    if condition { Ok(()) } else { Err(otherwise) }
}

static STARTED: AtomicBool = AtomicBool::new(false);

pub fn started() -> Result {
    require(STARTED.load(SeqCst), NOT_INITIALIZED)
}

export! {
    fn cuInit(flags: c_uint) {
        require(flags == 0, INVALID_VALUE)?;
        require(!CARDS.is_empty(), NO_DEVICE)?;
        STARTED.store(true, SeqCst);
        Ok(())
    }

    fn cuDriverGetVersion(version: Out<c_int>) {
        let recorded = cards::answer("before cuInit", "cuDriverGetVersion");
        put(version, recorded.parse().expect("a number"))
    }

    fn cuGetErrorName(status: c_uint, name: Out<*const c_char>) {
        static NAMES: LazyLock<HashMap<c_uint, CString>> = LazyLock::new(|| {
            cards::recorded("error")
                .filter_map(|(code, name)| Some((code.parse().ok()?, CString::new(name).ok()?)))
                .collect()
        });
        put(name, NAMES.get(&status).map_or(ptr::null(), |name| name.as_ptr()))?;
        require(NAMES.contains_key(&status), INVALID_VALUE)
    }
}
