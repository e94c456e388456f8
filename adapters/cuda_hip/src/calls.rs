//! The functions that have one signature in both APIs.

use std::ffi::{c_char, c_int, c_uint};

use crate::{driver::Driver, status::Status};

/// A driver's function, with its name for messages.
pub struct Entry<F> {
    pub name: &'static str,
    pub function: F,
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

pub(crate) use {call, entry};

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
}
