//! What a back end provides.
//!
//! Other crates reach a back end's types through these traits, even in private modules. So those
//! types keep their own fields and methods `pub(crate)`.

mod bindless;
mod command;
mod context;
mod objects;
mod recording;
mod sharing;

use std::ffi::CStr;

pub use bindless::*;
pub use command::*;
pub use context::*;
pub use objects::*;
pub use recording::*;
pub use sharing::*;

use urcts_api::{
    entry, ur_backend_t, ur_dditable_t, ur_device_info_t, ur_device_type_t, ur_native_handle_t,
    ur_platform_info_t, ur_result_t,
};

use crate::{Adapter, Answer, Partition, Result, State};

/// One family of drivers.
pub trait Backend: Sized + 'static {
    /// What the adapter and its platforms report.
    const KIND: ur_backend_t;

    /// One driver.
    type Platform: Platform<Device = Self::Device>;
    /// One device or sub-device.
    type Device: Device;
    /// A context, and through it every other kind of object.
    type Context: Context<Device = Self::Device>;

    /// A `static` of this back end's own, since Rust has no generic ones.
    fn state() -> &'static State<Self>;

    /// Opens the driver and lists its platforms, once per process.
    ///
    /// An error means that there are none. The application sees an empty list, and the error's
    /// message goes to its logger.
    fn discover() -> Result<Vec<Self::Platform>>;

    /// What each handle points to. A library whose getters give other functions than [`Adapter`]'s
    /// names those here, or a loader would bypass them.
    fn tables() -> &'static ur_dditable_t {
        &const { entry::tables::<Adapter<Self>>() }
    }
}

/// One driver.
pub trait Platform: Send + Sync + 'static {
    /// Its devices' type.
    type Device;

    /// Its root devices. Called once; an error means that there are none, as in
    /// [`Backend::discover`].
    fn devices(&self) -> Result<Vec<Self::Device>>;

    /// The index of the device that `UR_DEVICE_TYPE_DEFAULT` selects.
    fn default_device(&self) -> usize {
        0
    }

    /// The answer to `query`, or `None` if the driver cannot tell. The core answers `BACKEND` and
    /// `ADAPTER` itself.
    fn info(&self, query: ur_platform_info_t) -> Result<Option<Answer>>;

    /// The driver's handle for it, if the driver has such a thing.
    fn native(&self) -> Option<ur_native_handle_t>;

    /// The compiler's spelling of a front-end option, or `None` if that is not one. The empty
    /// option never gets here.
    fn backend_option(&self, frontend: &str) -> Option<&'static CStr>;

    /// Wraps a sub-device that the application made through the driver itself, taking a reference
    /// of its own. `None` if `native` is not one of this platform's.
    ///
    /// # Safety
    /// `native` is a live device of this back end's driver, and its ancestors are alive too.
    unsafe fn adopt(&self, _native: ur_native_handle_t) -> Result<Option<Adopted<Self::Device>>> {
        Ok(None)
    }
}

/// A sub-device that was made outside the adapter.
pub struct Adopted<D> {
    /// The sub-device.
    pub device: D,
    /// The driver's handle for its parent.
    pub parent: ur_native_handle_t,
    /// How it was made, if the driver says.
    pub partition: Option<Partition>,
}

/// A device or a sub-device. Dropping a sub-device frees it in the driver.
pub trait Device: Sized + Send + Sync + 'static {
    /// Its type; never `ALL` or `DEFAULT`.
    fn kind(&self) -> ur_device_type_t;

    /// The answer to `query`, or `None` if the driver cannot tell.
    ///
    /// The core answers `TYPE`, `PLATFORM`, `REFERENCE_COUNT`, `PARENT_DEVICE` and `PARTITION_TYPE`
    /// itself. For a query that asks whether the adapter has some feature, `None` means "no".
    fn info(&self, query: ur_device_info_t) -> Result<Option<Answer>>;

    /// The driver's handle for it, if the driver has such a thing.
    fn native(&self) -> Option<ur_native_handle_t>;

    /// Drops one reference in the driver, which the application has handed over.
    ///
    /// # Safety
    /// The caller owns that reference, besides the one that `self` holds.
    unsafe fn release_native(&self) {}

    /// The `UR_DEVICE_BINARY_TARGET_*` strings that it can run, best first.
    fn binary_targets(&self) -> Vec<&'static CStr>;

    /// Its clock and the host's, read together.
    fn timestamps(&self) -> Result<Timestamps>;

    /// Splits it. The same request gives the same parts in the same order.
    fn partition(&self, _how: &Partition) -> Result<Vec<Self>> {
        Err(ur_result_t::ERROR_DEVICE_PARTITION_FAILED.into())
    }
}

/// Two clocks at one moment, in nanoseconds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Timestamps {
    /// The device's clock.
    pub device: u64,
    /// The host's clock.
    pub host: u64,
}

/// The host's monotonic clock, in nanoseconds.
pub fn host_time() -> u64 {
    let mut now = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: `now` is writable, and every Linux has this clock.
    unsafe { libc::clock_gettime(libc::CLOCK_MONOTONIC, &mut now) };
    now.tv_sec as u64 * 1_000_000_000 + now.tv_nsec as u64
}
