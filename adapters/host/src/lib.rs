//! The `host` back end: this machine's processors as one device, with no driver.

mod binary;
mod bindless;
mod context;
mod device;
mod event;
mod image;
mod info;
mod kernel;
mod machine;
mod memory;
mod native;
mod platform;
mod program;
mod queue;
mod sharing;
mod topology;
mod virtual_memory;

pub use context::HostContext;
use urcts_adapter_core::{Backend, Result, State};
use urcts_api::ur_backend_t;

/// The back end.
pub struct Host;

impl Backend for Host {
    const KIND: ur_backend_t = ur_backend_t::NATIVE_CPU;

    type Platform = platform::HostPlatform;
    type Device = device::HostDevice;
    type Context = context::HostContext;

    fn state() -> &'static State<Self> {
        static STATE: State<Host> = State::new();
        &STATE
    }

    fn discover() -> Result<Vec<Self::Platform>> {
        Ok(vec![platform::HostPlatform::new()])
    }
}

/// The table getter `name` of the adapter for [`Host`], for a program that links it in.
pub fn getter(name: &str) -> Option<urcts_api::entry::Getter> {
    urcts_api::entry::getter::<urcts_adapter_core::Adapter<Host>>(name)
}
