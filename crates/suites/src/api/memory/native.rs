//! Native handles of buffers and images, and who owns them.

use urcts_target::Owned;

use super::{RELEASED, is_in_context, owned_buffer, release_and_reuse};
use crate::fixtures::{
    prelude::*,
    rig::{
        image::Image,
        lifetime::{self, outlasts},
        opencl::{BUFFER_SIZE, Class},
    },
};

const SIZE: usize = 1000;
const OTHER_DATA: &str = "an object made from a native handle has other data than the original";
const LOST_DATA: &str = "releasing an object that borrows a native handle harms the owner";

/// No properties, and properties that say the same.
const BORROWED: [Option<bool>; 2] = [None, Some(false)];

fn native(cx: &Cx, object: ur_mem_handle_t) -> Step<ur_native_handle_t> {
    let out = Out::new();
    cx.urMemGetNativeHandle(object, cx.device, &out)?.ok_if_supported()?;
    out.get("phNativeMem")
}

/// A new object that borrows the native handle of `original`, which is a buffer unless `image` describes
/// it.
fn wrap(
    cx: &Cx,
    context: ur_context_handle_t,
    original: ur_mem_handle_t,
    image: Option<Image>,
    owned: Option<bool>,
) -> Step<Owned<'static, ur_mem_handle_t>> {
    create(cx, context, native(cx, original)?, image, owned)
}

fn create(
    cx: &Cx,
    context: ur_context_handle_t,
    native: ur_native_handle_t,
    image: Option<Image>,
    owned: Option<bool>,
) -> Step<Owned<'static, ur_mem_handle_t>> {
    let properties = [cx.tagged(ur_mem_native_properties_t {
        isNativeHandleOwned: owned == Some(true),
        ..Default::default()
    })?];
    let (properties, out) = (owned.map(|_| &properties[..]), Out::new());
    match image {
        None => cx.urMemBufferCreateWithNativeHandle(native, context, properties, &out),
        Some(image) => {
            let (format, descriptor) = image.describe(cx, [0; 2])?;
            let (format, descriptor) = (&format[..], &descriptor[..]);
            cx.urMemImageCreateWithNativeHandle(
                native, context, format, descriptor, properties, &out,
            )
        }
    }?
    .ok_if_supported()?;
    cx.made(&out, "phMem")
}

/// A buffer has the same native handle on every call and thread, and
/// another buffer has another.
#[case(urMemGetNativeHandle, Spec)]
fn is_stable(rig: &Rig) -> CaseResult {
    let (cx, first, second) = (rig.cx, rig.new_buffer(SIZE)?, rig.new_buffer(SIZE)?);
    let differ = native(rig, first)? != native(rig, second)?;
    ensure(differ, "two buffers have one native handle", "two handles", "one")?;
    threads::agree(|| native(&cx, first))
}

/// Without a device it gives the same handle, or `INVALID_NULL_HANDLE` if
/// the adapter needs one.
#[case(urMemGetNativeHandle, Spec)]
fn without_a_device(rig: &Rig) -> CaseResult {
    let (buffer, out) = (rig.new_buffer(SIZE)?, Out::new());
    let expected = native(rig, buffer)?;
    let reply = rig.urMemGetNativeHandle(buffer, ur_device_handle_t::NULL, &out)?;
    if reply.code == Code::ERROR_INVALID_NULL_HANDLE {
        return reply.left_outputs_alone();
    }
    reply.ok()?;
    let message = "a buffer has another native handle when its only device is not named";
    listing::same(message, &[expected], &[out.get("phNativeMem")?])
}

/// The new buffer has room for the data, that data and the native
/// handle of the original, which sees what is written to it.
#[case(urMemBufferCreateWithNativeHandle, Spec)]
fn shares_the_memory(rig: &Rig) -> CaseResult {
    BORROWED.into_iter().try_for_each(|owned| {
        let (first, second) = (pattern(1, SIZE), pattern(2, SIZE));
        let original = rig.buffer(&first)?;
        let new = **rig.keep(wrap(rig, rig.context, original, None, owned)?);
        // A native handle may be an address, of which the driver knows only the whole block.
        let size: usize = rig.get(new, ur_mem_info_t::SIZE)?;
        ensure(
            size >= SIZE,
            "the new buffer is smaller than the original",
            format_args!("at least {SIZE}"),
            size,
        )?;
        is_in_context(rig, new)?;
        let handles = [native(rig, original)?, native(rig, new)?];
        listing::same("the new buffer has another native handle", &handles[..1], &handles[1..])?;
        same_bytes(OTHER_DATA, &first, &rig.read_buffer(new, SIZE)?)?;
        let source = rig.buffer(&second)?;
        rig.urEnqueueMemBufferCopy(rig.queue, source, new, 0, 0, SIZE, 0, Null, Null)?.ok()?;
        same_bytes(OTHER_DATA, &second, &rig.read_buffer(original, SIZE)?)
    })
}

/// Releasing a buffer that borrows the handle leaves the owner
/// and its data.
#[case(urMemBufferCreateWithNativeHandle, Spec)]
fn release_spares_the_owner(rig: &Rig) -> CaseResult {
    let bytes = pattern(1, RELEASED);
    let original = owned_buffer(rig, &bytes)?;
    for owned in BORROWED.repeat(2) {
        let wrapper = wrap(rig, rig.context, *original, None, owned)?;
        release_and_reuse(rig, RELEASED, || wrapper.release())?;
        outlasts(LOST_DATA, &bytes, &rig.read_buffer(*original, RELEASED)?)?;
    }
    original.release()
}

/// A buffer that is given ownership holds data, and releases the native handle with itself. The
/// handle must not be another buffer's, so it comes from OpenCL.
#[case(urMemBufferCreateWithNativeHandle, Spec)]
fn takes_ownership(rig: &Rig) -> CaseResult {
    let (class, model) = (Class("MemObject", 0x1105), native(rig, rig.new_buffer(SIZE)?)?);
    lifetime::require_opencl(rig)?;
    let own = |given| create(rig, rig.context, given, None, Some(true));
    lifetime::releases_what_it_owns(class, model, |given| own(given)?.release())?;

    let (new, bytes) = (**rig.keep(own(class.create_like(model)?)?), pattern(1, BUFFER_SIZE));
    let source = rig.buffer(&bytes)?;
    rig.urEnqueueMemBufferCopy(rig.queue, source, new, 0, 0, bytes.len(), 0, Null, Null)?.ok()?;
    same_bytes(OTHER_DATA, &bytes, &rig.read_buffer(new, bytes.len())?)
}

/// It may be called from simultaneous threads.
#[case(urMemBufferCreateWithNativeHandle, Spec)]
fn simultaneous_calls(rig: &Rig) -> CaseResult {
    let bytes = pattern(1, SIZE);
    let (cx, context, original) = (rig.cx, rig.context, rig.buffer(&bytes)?);
    threads::agree(|| native(&cx, *wrap(&cx, context, original, None, None)?))?;
    outlasts(LOST_DATA, &bytes, &rig.read_buffer(original, SIZE)?)
}

/// The new image has the data of the original, which sees what
/// is written to it, and keeps that once the new image is released.
#[case(urMemImageCreateWithNativeHandle, Spec)]
fn borrows_the_image(rig: &Rig) -> CaseResult {
    for image in [Image::PLANE, Image::VOLUME] {
        for owned in BORROWED {
            let (first, second) = (pattern(1, image.size()), pattern(2, image.size()));
            let original = image.holding(rig, &first)?;
            let new = wrap(rig, rig.context, original, Some(image), owned)?;
            is_in_context(rig, *new)?;
            same_bytes(OTHER_DATA, &first, &image.read(rig, *new)?)?;
            image.write(rig, *new, rig.host(&second))?;
            same_bytes(OTHER_DATA, &second, &image.read(rig, original)?)?;
            new.release()?;
            image.holding(rig, &first)?;
            outlasts(LOST_DATA, &second, &image.read(rig, original)?)?;
        }
    }
    Ok(())
}
