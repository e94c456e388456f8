//! Owning the driver's objects.

use urcts_adapter_core::{Backend, Error, Foreign, Result};
use urcts_api::{ur_logger_level_t, ur_result_t};

use crate::LevelZero;

type Destroy<T> = Box<dyn FnOnce(*mut T) -> Result<()>>;

/// An object of the driver. If it is the adapter's, dropping it destroys it.
pub struct Handle<T> {
    pub(crate) raw: *mut T,
    destroy: Option<Destroy<T>>,
}

// SAFETY: no Level Zero object is tied to a thread, and `destroy` holds only other handles.
unsafe impl<T> Send for Handle<T> {}
// SAFETY: the calls that threads must not make together, on lists and kernels, are under locks.
unsafe impl<T> Sync for Handle<T> {}

impl<T> Handle<T> {
    pub(crate) fn new(object: Foreign, destroy: Destroy<T>) -> Result<Self> {
        if object.native() == 0 {
            return Err(Error::new(ur_result_t::ERROR_INVALID_VALUE, "the native handle is null"));
        }
        Ok(Self { raw: object.native() as _, destroy: object.is_owned().then_some(destroy) })
    }

    pub(crate) fn native(&self) -> Option<usize> {
        Some(self.raw as usize)
    }
}

impl<T> Drop for Handle<T> {
    fn drop(&mut self) {
        if let Some(Err(error)) = self.destroy.take().map(|destroy| destroy(self.raw)) {
            LevelZero::state().log(ur_logger_level_t::WARN, format_args!("not freed: {error}"));
        }
    }
}

/// Wraps a [`Foreign`] object. `$destroy` may take a context before it. The wrapping is `unsafe`.
macro_rules! adopt {
    ($loader:expr, $object:expr, $destroy:ident $(($context:ident))?) => {{
        let loader: &'static $crate::sys::Loader = $loader;
        let destroy = move |raw| $crate::loader::call!(loader, $destroy($($context,)? raw));
        $crate::handle::Handle::new($object, Box::new(destroy))
    }};
}

/// Calls a function whose last parameter, left out here, receives a new object. It is `unsafe`.
macro_rules! create {
    ($loader:expr, $create:ident($($argument:expr),*), $($destroy:tt)*) => {{
        let mut raw = std::ptr::null_mut();
        $crate::loader::call!($loader, $create($($argument,)* &mut raw)).and_then(|()| {
            let object = urcts_adapter_core::Foreign::new(raw as usize, true);
            $crate::handle::adopt!($loader, object, $($destroy)*)
        })
    }};
}

pub(crate) use {adopt, create};
