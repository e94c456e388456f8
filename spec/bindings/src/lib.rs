//! oneAPI Unified Runtime for Rust, generated from the spec at build time.
//!
//! Names are C's, except that an enumerator is a constant of its type:
//! `UR_DEVICE_TYPE_GPU` is [`ur_device_type_t::GPU`].

#[cfg(not(all(target_pointer_width = "64", target_endian = "little")))]
compile_error!("urcts supports 64-bit little-endian targets only");

/// Includes a generated file, whose names are C's and whose `unsafe` is justified where the
/// generator's caller states its contract.
macro_rules! generated {
    ($(#[$doc:meta])* $visibility:vis mod $name:ident { $($imports:item)* }) => {
        $(#[$doc])*
        #[allow(missing_docs, nonstandard_style, unused, clippy::all)]
        #[allow(clippy::undocumented_unsafe_blocks)]
        $visibility mod $name {
            $($imports)*
            include!(concat!(env!("OUT_DIR"), "/", stringify!($name), ".rs"));
        }
    };
}

pub mod call;
pub mod entry;

generated!(
    mod bindings {}
);
generated!(
    /// For each function, the check that returns the code of the first rule that its arguments break.
    pub mod checks {}
);
generated!(
    mod entry_points {
        use crate::{bindings::*, checks, entry::*};
        use core::ffi::*;
    }
);
generated!(
    mod thunks {
        use crate::{bindings::*, call::*};
    }
);

pub use bindings::*;

/// The spec that this crate was generated from, as a profile file.
pub const PROFILE: &str = include_str!(concat!(env!("OUT_DIR"), "/profile.json"));
