//! What our adapters do with reusable events where the spec is silent, so that no case can ask.

use std::ptr::{null, null_mut};

use urcts_adapter_core::Adapter;
use urcts_api::{ur_result_t as Code, *};

static UR: ur_dditable_t = entry::tables::<Adapter<urcts_host::Host>>();

macro_rules! ur {
    ($table:ident.$function:ident($($argument:expr),*)) => {
        // SAFETY: the tests pass live handles, and pointers to their own variables.
        unsafe { UR.$table.$function.unwrap()($($argument),*) }
    };
}

/// A context and a queue, which are never released.
struct Setting {
    device: ur_device_handle_t,
    context: ur_context_handle_t,
    queue: ur_queue_handle_t,
}

/// The handle that a call stores.
fn made<H: Handle>(call: impl FnOnce(*mut H) -> Code) -> H {
    let mut handle = H::from_ptr(null_mut());
    assert_eq!(call(&mut handle), Code::SUCCESS);
    handle
}

impl Setting {
    fn new() -> Self {
        let adapter = made(|out| ur!(Adapter.pfnGet(1, out, null_mut())));
        let platform = made(|out| ur!(Platform.pfnGet(adapter, 1, out, null_mut())));
        let all = ur_device_type_t::ALL;
        let device = made(|out| ur!(Device.pfnGet(platform, all, 1, out, null_mut())));
        let context = made(|out| ur!(Context.pfnCreate(1, &device, null(), out)));
        let queue = made(|out| ur!(Queue.pfnCreate(context, device, null(), out)));
        Self { device, context, queue }
    }

    fn create(&self, flags: ur_exp_event_flags_t, out: *mut ur_event_handle_t) -> Code {
        let description = ur_exp_event_desc_t { flags, ..Default::default() };
        ur!(EventExp.pfnCreateExp(self.context, self.device, &description, out))
    }

    fn reusable(&self) -> ur_event_handle_t {
        made(|out| self.create(ur_exp_event_flags_t(0), out))
    }

    fn signal(&self, event: &mut ur_event_handle_t) -> Code {
        ur!(Enqueue.pfnEventsWaitWithBarrierExt(self.queue, null(), 0, null(), event))
    }
}

#[test]
fn a_new_event_is_complete() {
    let setting = Setting::new();
    let (event, mut status) = (setting.reusable(), ur_event_status_t::ERROR);
    let (query, value) = (ur_event_info_t::COMMAND_EXECUTION_STATUS, (&raw mut status).cast());
    assert_eq!(ur!(Event.pfnGetInfo(event, query, 4, value, null_mut())), Code::SUCCESS);
    assert_eq!(status, ur_event_status_t::COMPLETE);
    let waiting = made(|out| ur!(Enqueue.pfnEventsWait(setting.queue, 1, &event, out)));
    assert_eq!(ur!(Event.pfnWait(2, [event, waiting].as_ptr())), Code::SUCCESS);
}

#[test]
fn anything_but_a_reusable_event_is_overwritten() {
    let setting = Setting::new();
    let ordinary = made(|out| ur!(Enqueue.pfnEventsWait(setting.queue, 0, null(), out)));
    for given in [ordinary, ur_event_handle_t::from_ptr(0xa5a5 as _)] {
        let mut event = given;
        assert_eq!(setting.signal(&mut event), Code::SUCCESS);
        assert_ne!(event, given);
        assert_eq!(ur!(Event.pfnWait(1, &event)), Code::SUCCESS);
    }
}

#[test]
fn another_context_cannot_signal_it() {
    assert_eq!(Setting::new().signal(&mut Setting::new().reusable()), Code::ERROR_INVALID_EVENT);
}

#[test]
fn it_has_no_native_handle_and_is_not_both_shared_and_profiled() {
    let (setting, mut other, mut native) = (Setting::new(), ur_event_handle_t::NULL, 0);
    let mut event = setting.reusable();
    assert_eq!(setting.signal(&mut event), Code::SUCCESS);
    let both = ur_exp_event_flags_t::IPC_EXP | ur_exp_event_flags_t::ENABLE_PROFILING;
    let refusals =
        [ur!(Event.pfnGetNativeHandle(event, &mut native)), setting.create(both, &mut other)];
    assert_eq!(refusals, [Code::ERROR_UNSUPPORTED_FEATURE, Code::ERROR_INVALID_VALUE]);
}
