//! What the core and the host refuse, where the spec leaves a mistake undefined and no case can ask.

use std::ptr::{null, null_mut};

use urcts_adapter_core::Adapter;
use urcts_api::{ur_result_t as Code, *};
use urcts_host::Host;

const UR: ur_dditable_t = entry::tables::<Adapter<Host>>();

macro_rules! ur {
    ($table:ident.$slot:ident($($argument:expr),*)) => {
        // SAFETY: the handles that the core does not look up are its own, and the pointers are good.
        unsafe { UR.$table.$slot.unwrap()($($argument),*) }
    };
}

mod bindless;
mod launch;
mod virtual_memory;

fn made<T>(mut value: T, call: impl FnOnce(&mut T) -> Code) -> Result<T, Code> {
    let code = call(&mut value);
    (code == Code::SUCCESS).then_some(value).ok_or(code)
}

fn handle<H: Handle>(create: impl FnOnce(&mut H) -> Code) -> H {
    made(H::from_ptr(null_mut()), create).unwrap()
}

struct Scene {
    context: ur_context_handle_t,
    device: ur_device_handle_t,
}

impl Scene {
    fn new() -> Self {
        let adapter = handle(|it| ur!(Adapter.pfnGet(1, it, null_mut())));
        let platform = handle(|it| ur!(Platform.pfnGet(adapter, 1, it, null_mut())));
        let all = ur_device_type_t::ALL;
        let device = handle(|it| ur!(Device.pfnGet(platform, all, 1, it, null_mut())));
        Self { context: handle(|it| ur!(Context.pfnCreate(1, &device, null(), it))), device }
    }

    fn queue(&self) -> ur_queue_handle_t {
        handle(|it| ur!(Queue.pfnCreate(self.context, self.device, null(), it)))
    }
}
