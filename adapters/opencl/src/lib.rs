//! The `opencl` back end: every driver that the system's OpenCL loader finds.

mod abilities;
mod command;
mod context;
mod convert;
mod device;
mod driver;
mod error;
mod event;
mod extensions;
mod handle;
mod image;
mod info;
mod kernel;
mod loader;
mod memory;
mod partition;
mod pinned;
mod platform;
mod program;
mod query;
mod queue;
mod recording;
mod sampler;
mod spirv;
mod sys;
mod usm;

use urcts_adapter_core::{Backend, Result, State};
use urcts_api::ur_backend_t;

/// The back end.
pub struct OpenCl;

impl Backend for OpenCl {
    const KIND: ur_backend_t = ur_backend_t::OPENCL;

    type Platform = platform::OpenClPlatform;
    type Device = device::OpenClDevice;
    type Context = context::OpenClContext;

    fn state() -> &'static State<Self> {
        static STATE: State<OpenCl> = State::new();
        &STATE
    }

    fn discover() -> Result<Vec<Self::Platform>> {
        Ok(driver::platforms()?.into_iter().map(platform::OpenClPlatform::new).collect())
    }
}

/// The table getter `name` of the adapter for [`OpenCl`], for a program that links it in.
pub fn getter(name: &str) -> Option<urcts_api::entry::Getter> {
    urcts_api::entry::getter::<urcts_adapter_core::Adapter<OpenCl>>(name)
}
