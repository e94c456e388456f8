//! The functions that have one signature in both APIs.

use std::ffi::{c_char, c_int, c_uint, c_void};

use crate::{driver::Driver, status::Status};

/// A driver's function, with its name for messages.
pub struct Entry<F> {
    pub(crate) name: &'static str,
    pub(crate) function: F,
}

/// The [`Entry`] for a function of a loaded library.
macro_rules! entry {
    ($library:ident.$name:ident) => {
        $crate::calls::Entry { name: stringify!($name), function: $library.$name }
    };
}

/// Calls one of a driver's [`Calls`], or an [`Entry`], and turns its status into a `Result`.
macro_rules! call {
    ($driver:expr, $field:ident($($argument:expr),*)) => {
        $crate::calls::call!($driver, [&$driver.calls().$field]($($argument),*))
    };
    ($driver:expr, [$entry:expr]($($argument:expr),*)) => {{
        let entry = $entry;
        $crate::status::check($driver, entry.name, (entry.function)($($argument),*))
    }};
}

/// A constant under CUDA's name, which HIP must number alike.
macro_rules! both {
    ($cuda:ident, $hip:ident) => {
        const {
            assert!($crate::sys::cuda::$cuda == $crate::sys::hip::$hip);
            $crate::sys::cuda::$cuda
        }
    };
}

pub(crate) use {both, call, entry};

macro_rules! table {
    ($($name:ident($($parameter:ty),*),)*) => {
        /// The compiler checks each vendor's declarations against these.
        pub struct Calls<D: Driver> {
            $(pub $name: Entry<unsafe extern "C" fn($($parameter),*) -> Status>,)*
        }
    };
}

table! {
    init(c_uint),
    version(*mut c_int),
    device_count(*mut c_int),
    device(*mut c_int, c_int),
    attribute(*mut c_int, c_uint, c_int),
    name(*mut c_char, c_int, c_int),
    pci_address(*mut c_char, c_int, c_int),
    uuid(*mut D::Uuid, c_int),
    total_memory(*mut usize, c_int),
    memory_info(*mut usize, *mut usize),
    stream_create(*mut *mut D::Stream, c_uint),
    stream_destroy(*mut D::Stream),
    event_create(*mut *mut D::Event, c_uint),
    event_destroy(*mut D::Event),
    event_record(*mut D::Event, *mut D::Stream),
    event_wait(*mut D::Event),
    event_elapsed(*mut f32, *mut D::Event, *mut D::Event),
    event_query(*mut D::Event),
    stream_finish(*mut D::Stream),
    stream_wait(*mut D::Stream, *mut D::Event, c_uint),
    stream_callback(*mut D::Stream, Option<Callback<D>>, *mut c_void, c_uint),
    device_allocate(*mut D::Address, usize),
    managed_allocate(*mut D::Address, usize, c_uint),
    device_free(D::Address),
    host_allocate(*mut *mut c_void, usize, c_uint),
    host_free(*mut c_void),
    address_range(*mut D::Address, *mut usize, D::Address),
    pointer_attribute(*mut c_void, c_uint, D::Address),
    fill_8(D::Address, u8, usize, *mut D::Stream),
    fill_16(D::Address, u16, usize, *mut D::Stream),
    fill_32(D::Address, D::Word, usize, *mut D::Stream),
    prefetch(D::ConstAddress, usize, c_int, *mut D::Stream),
    advise(D::ConstAddress, usize, c_uint, c_int),
    module_load(*mut *mut D::Module, *const c_void, c_uint, *mut c_uint, *mut *mut c_void),
    module_unload(*mut D::Module),
    module_function(*mut *mut D::Function, *mut D::Module, *const c_char),
    module_variable(*mut D::Address, *mut usize, *mut D::Module, *const c_char),
    function_attribute(*mut c_int, c_uint, *mut D::Function),
    launch(
        *mut D::Function, c_uint, c_uint, c_uint, c_uint, c_uint, c_uint, c_uint, *mut D::Stream,
        *mut *mut c_void, *mut *mut c_void
    ),
}

pub type Callback<D> = unsafe extern "C" fn(*mut <D as Driver>::Stream, Status, *mut c_void);

/// A parameter that is a pointer in one API and an integer in the other, or differs in its sign.
pub trait Bits: Copy {
    fn of(bits: usize) -> Self;
    fn bits(self) -> usize;
}

macro_rules! bits {
    ($($type:ty),*) => {$(
        impl Bits for $type {
            fn of(bits: usize) -> Self {
                bits as Self
            }

            fn bits(self) -> usize {
                self as usize
            }
        }
    )*};
}

bits!(u32, i32, u64, *mut c_void, *const c_void);
