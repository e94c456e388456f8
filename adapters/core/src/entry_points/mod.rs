//! The entry points: each finds its objects, calls one method and stores the outputs.

#![allow(non_snake_case, reason = "the functions keep their C names")]

mod adapter;
mod async_alloc;
mod bindless;
mod command_buffer;
mod context;
mod device;
mod enqueue;
mod event;
mod experimental;
mod graph;
mod host_memory;
mod ipc;
mod kernel;
mod memory;
mod memory_export;
mod multi_device;
mod platform;
mod program;
mod queue;
mod sampler;
mod steps;
mod usm;
mod virtual_memory;

use std::{
    ffi::{CStr, c_char, c_void},
    marker::PhantomData,
    sync::Arc,
};

use urcts_api::{
    entry::{self, *},
    ur_result_t as Code, *,
};

use crate::{
    Answer, Backend, Error, Partition, Result,
    adapter::AdapterState,
    answer::Reply,
    backend::*,
    context::{ContextObject, ContextState},
    device::DeviceObject,
    error,
    event::{EventObject, EventState, Signal},
    memory::{MemoryObject, MemoryState},
    object::{Exposed, Object},
    platform::PlatformState,
    program::{KernelObject, KernelState, ProgramObject, ProgramState},
    queue::{Order, QueueObject, QueueState, unwanted},
};

/// The Unified Runtime adapter over the back end `B`.
///
/// `CHECKS` is false only to measure what the generated checks cost.
pub struct Adapter<B, const CHECKS: bool = true>(PhantomData<B>);

impl<B: Backend, const CHECKS: bool> Boundary for Adapter<B, CHECKS> {
    type Error = Error;

    const CHECKS: bool = CHECKS;

    fn failed(function: &'static str, error: Error) -> ur_result_t {
        let level = match error.code {
            ur_result_t::ERROR_UNSUPPORTED_ENUMERATION => ur_logger_level_t::INFO,
            _ => ur_logger_level_t::ERROR,
        };
        // The callback runs first, so that its own calls cannot displace this error.
        B::state().log(level, format_args!("{function}: {error}"));
        error.remember();
        error.code
    }

    fn panicked(message: &str) -> Error {
        Error::new(ur_result_t::ERROR_ADAPTER_SPECIFIC, format!("the adapter panicked: {message}"))
    }
}

type AdapterObject<B> = Object<AdapterState<B>>;
type PlatformObject<B> = Object<PlatformState<B>>;
type AdapterHandle<'a> = Given<'a, ur_adapter_handle_t>;
type PlatformHandle<'a> = Given<'a, ur_platform_handle_t>;
type DeviceHandle<'a> = Given<'a, ur_device_handle_t>;

/// The protocol of the listing functions: as many handles as fit, and the count of all.
fn list<H>(
    all: impl ExactSizeIterator<Item = H>,
    handles: OutSlice<'_, H>,
    count: Out<'_, u32>,
) -> Result<()> {
    count.set(all.len() as u32);
    handles.fill(all);
    Ok(())
}

fn native(handle: Option<ur_native_handle_t>, out: Out<'_, ur_native_handle_t>) -> Result<()> {
    out.set(handle.ok_or(ur_result_t::ERROR_UNSUPPORTED_FEATURE)?);
    Ok(())
}

/// The native handle of an object that the core provides, on a back end that has no driver beneath it.
fn own_address<T: Exposed>(object: &Object<T>, out: NativeOut<'_>) -> Result<()> {
    native(Some(std::ptr::from_ref::<T>(object).addr()), out)
}

type ContextHandle<'a> = Given<'a, ur_context_handle_t>;
type QueueHandle<'a> = Given<'a, ur_queue_handle_t>;
type EventHandle<'a> = Given<'a, ur_event_handle_t>;
type MemoryHandle<'a> = Given<'a, ur_mem_handle_t>;
type ProgramHandle<'a> = Given<'a, ur_program_handle_t>;
type KernelHandle<'a> = Given<'a, ur_kernel_handle_t>;
type WaitList<'a> = &'a [Option<EventHandle<'a>>];
type EventOut<'a> = Out<'a, ur_event_handle_t>;
type Bytes<'a> = OutSlice<'a, u8>;
type Size<'a> = Out<'a, usize>;
type PointerOut<'a> = Out<'a, *mut c_void>;
type PoolHandle<'a> = Given<'a, ur_usm_pool_handle_t>;
type NativeOut<'a> = Out<'a, ur_native_handle_t>;

/// Makes an object, and gives the application its first reference.
fn create<T: Exposed>(state: T, out: Out<'_, T::Handle>) -> Result<()> {
    out.set(Object::new(state).retain());
    Ok(())
}

fn retain<T: Exposed>(handle: Given<'_, T::Handle>) -> Result<()> {
    Object::<T>::of(handle).retain();
    Ok(())
}

fn release<T: Exposed>(handle: Given<'_, T::Handle>) -> Result<()> {
    let spent = || Error::new(Code::ERROR_INVALID_VALUE, "the handle has no reference left");
    Object::<T>::release(handle).then_some(()).ok_or_else(spent)
}

/// The objects behind an array of handles, in which a null one gives `code`.
fn each<'a, T: Exposed>(
    handles: &[Option<Given<'a, T::Handle>>],
    code: Code,
) -> Result<Vec<&'a Object<T>>> {
    handles.iter().map(|handle| Ok(Object::of(handle.ok_or(code)?))).collect()
}

/// `properties` is the application's, which say whether it keeps the driver's object.
///
/// # Safety
/// As for [`Foreign::new`].
unsafe fn foreign<P>(
    native: ur_native_handle_t,
    properties: Option<&P>,
    owned: impl Fn(&P) -> bool,
) -> Foreign {
    // SAFETY: this function's contract is that one's.
    unsafe { Foreign::new(native, properties.is_some_and(owned)) }
}

fn handles<T: Exposed>(objects: &[Arc<Object<T>>]) -> Answer {
    Answer::list(objects.iter().map(|object| object.handle().as_ptr() as u64))
}

/// # Safety
/// `value` is null, or has room for one element of the query's type.
unsafe fn unsized_answer<'a>(value: *mut c_void, query: impl InfoQuery) -> Bytes<'a> {
    // SAFETY: the caller vouches for that much.
    unsafe { OutSlice::new(value.cast(), query.declared().map_or(0, |it| it.element_size)) }
}

/// The context, if all its devices have the feature.
fn having<B: Backend>(
    context: ContextHandle<'_>,
    feature: ur_device_info_t,
) -> Result<&ContextObject<B>> {
    let context = ContextObject::<B>::of(context);
    context.require(feature).map(|()| context)
}
