//! The `level_zero` back end: each GPU driver behind `libze_loader.so.1` is a platform.

mod clock;
mod command;
mod context;
mod device;
mod driver;
mod error;
mod event;
mod handle;
mod image;
mod info;
mod kernel;
mod loader;
mod memory;
mod module;
mod per_device;
mod platform;
mod program;
mod properties;
mod queue;
mod sampler;
mod specialization;
mod sys;
mod sysman;
mod usm;
mod virtual_memory;

use urcts_adapter_core::{Backend, Result, State};
use urcts_api::ur_backend_t;

/// The back end.
pub struct LevelZero;

impl Backend for LevelZero {
    type Context = context::ZeContext;
    const KIND: ur_backend_t = ur_backend_t::LEVEL_ZERO;

    type Platform = platform::ZePlatform;
    type Device = device::ZeDevice;

    fn state() -> &'static State<Self> {
        static STATE: State<LevelZero> = State::new();
        &STATE
    }

    fn discover() -> Result<Vec<Self::Platform>> {
        platform::ALL.clone()
    }
}

/// The table getter `name` of the adapter for [`LevelZero`], for a program that links it in.
pub fn getter(name: &str) -> Option<urcts_api::entry::Getter> {
    urcts_api::entry::getter::<urcts_adapter_core::Adapter<LevelZero>>(name)
}
