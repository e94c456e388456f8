//! The `opencl` back end: every driver that the system's OpenCL loader finds.

mod abilities;
mod convert;
mod device;
mod driver;
mod error;
mod info;
mod partition;
mod platform;
mod query;
mod sys;

use urcts_adapter_core::{Backend, Result, State};
use urcts_api::ur_backend_t;

/// The back end.
pub struct OpenCl;

impl Backend for OpenCl {
    type Context = urcts_adapter_core::Absent<Self::Device>;
    const KIND: ur_backend_t = ur_backend_t::OPENCL;

    type Platform = platform::OpenClPlatform;
    type Device = device::OpenClDevice;

    fn state() -> &'static State<Self> {
        static STATE: State<OpenCl> = State::new();
        &STATE
    }

    fn discover() -> Result<Vec<Self::Platform>> {
        Ok(driver::platforms()?.into_iter().map(platform::OpenClPlatform::new).collect())
    }
}
