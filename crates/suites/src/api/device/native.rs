//! A device's native handle.

use std::mem::ManuallyDrop;

use urcts_target::Owned;

use crate::fixtures::{partition::sub_devices, prelude::*};

impl Cx {
    /// A skip if the adapter has no native handles.
    fn native_device(&self, device: ur_device_handle_t) -> Step<ur_native_handle_t> {
        let native = Out::new();
        self.urDeviceGetNativeHandle(device, &native)?.ok_if_supported()?;
        native.get("phNativeDevice")
    }
}

/// The device for the native handle of `device`, which stays its owner.
fn wrap(
    cx: &Cx,
    device: ur_device_handle_t,
    with_properties: bool,
) -> Step<Owned<'_, ur_device_handle_t>> {
    let (native, wrapped) = (cx.native_device(device)?, Out::<ur_device_handle_t>::new());
    let properties = [cx.tagged(ur_device_native_properties_t::default())?];
    let properties = with_properties.then_some(&properties[..]);
    cx.urDeviceCreateWithNativeHandle(native, cx.adapter, properties, &wrapped)?
        .ok_if_supported()?;
    let wrapped = wrapped.get("phDevice")?;
    ensure(!wrapped.0.is_null(), "the call succeeds with a null handle", "a handle", wrapped)
        .showing(Symptom::NoOutput)?;
    Ok(cx.own(wrapped))
}

/// Every call gives the same native handle, from any thread.
#[case(urDeviceGetNativeHandle, Spec)]
fn is_stable(cx: &Cx) -> CaseResult {
    threads::agree(|| cx.native_device(cx.device))
}

/// With or without properties, a root device's native handle
/// gives the handle that `urDeviceGet` gave.
#[case(urDeviceCreateWithNativeHandle, Spec)]
fn root_round_trip(cx: &Cx) -> CaseResult {
    [false, true].into_iter().try_for_each(|with_properties| {
        let wrapped = wrap(cx, cx.device, with_properties)?;
        listing::same(
            "a root device's native handle gives another device",
            &[cx.device],
            &[*wrapped],
        )
    })
}

/// A sub-device's native handle gives the same handle each time,
/// with a further reference (`[alloc]`), and that handle has the same native handle.
#[case(urDeviceCreateWithNativeHandle, Spec)]
fn sub_device_round_trip(cx: &Cx) -> CaseResult {
    let parts = sub_devices(cx, cx.device)?;
    // Nothing is released before the counts show that it can be, or freed memory would be touched.
    let first = ManuallyDrop::new(wrap(cx, *parts[0], false)?);
    let before = cx.number(**first, ur_device_info_t::REFERENCE_COUNT)?;
    let second = ManuallyDrop::new(wrap(cx, *parts[0], true)?);
    listing::same("one native handle gives two devices", &[**first], &[**second])?;
    let after = cx.number(**first, ur_device_info_t::REFERENCE_COUNT)?;
    ensure_eq("the call gives out a device without a reference of its own", before + 1, after)
        .harming(Harm::Memory)?;
    let [first, _second] = [first, second].map(ManuallyDrop::into_inner);
    let (expected, actual) = (cx.native_device(*parts[0])?, cx.native_device(*first)?);
    listing::same("the new device has another native handle", &[expected], &[actual])
}

/// The result is a reference of its own (`[alloc]`), so releasing
/// it leaves the sub-device that owns the native handle as it was.
#[case(urDeviceCreateWithNativeHandle, Spec)]
fn release_spares_the_owner(cx: &Cx) -> CaseResult {
    let parts = sub_devices(cx, cx.device)?;
    let references = || cx.number(*parts[0], ur_device_info_t::REFERENCE_COUNT);
    // With a spare reference, a missing one shows as a count and not as a use after free.
    cx.urDeviceRetain(*parts[0])?.ok()?;
    let before = references()?;
    wrap(cx, *parts[0], true)?.release()?;
    ensure_eq("creating and releasing a device changes its owner's count", before, references()?)
        .harming(Harm::Memory)?;
    cx.urDeviceRelease(*parts[0])?.ok()
}

/// It may be called from simultaneous threads.
#[case(urDeviceCreateWithNativeHandle, Spec)]
fn simultaneous_calls(cx: &Cx) -> CaseResult {
    threads::agree(|| Ok(*wrap(cx, cx.device, false)?))
}
