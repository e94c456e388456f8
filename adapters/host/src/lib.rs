//! The `host` back end: this machine's processors as one device, with no driver.

mod device;
mod info;
mod machine;
mod platform;
mod topology;

use urcts_adapter_core::{Backend, Result, State};
use urcts_api::ur_backend_t;

/// The back end.
pub struct Host;

impl Backend for Host {
    type Context = urcts_adapter_core::Absent<Self::Device>;
    const KIND: ur_backend_t = ur_backend_t::NATIVE_CPU;

    type Platform = platform::HostPlatform;
    type Device = device::HostDevice;

    fn state() -> &'static State<Self> {
        static STATE: State<Host> = State::new();
        &STATE
    }

    fn discover() -> Result<Vec<Self::Platform>> {
        Ok(vec![platform::HostPlatform::new()])
    }
}
