//! Making images, and what they report.

use urcts_api::{
    ur_image_channel_order_t as Order, ur_image_channel_type_t as Channel, ur_image_info_t as Info,
    ur_mem_flags_t as Flags, ur_mem_type_t as Type,
};
use urcts_target::{Word, query::QueryCall};

use super::{ACCESS, is_in_context};
use crate::fixtures::{
    prelude::*,
    rig::{
        host,
        image::{CHANNELS, Image, has_images, require_images},
    },
};

fn primary_formats_of(image: Image) -> [Image; 12] {
    CHANNELS.map(|(channel, bytes)| image.with_format(Order::RGBA, channel, 4 * bytes))
}

fn answer(rig: &Rig, image: ur_mem_handle_t, query: Info) -> Step<Vec<u8>> {
    let (handle, number) = (image.as_ptr() as u64, rig.translate(Info::NAME, query.0)?);
    let call = QueryCall {
        target: rig.target,
        function: "urMemImageGetInfo",
        subject: vec![handle],
        query: number,
    };
    call.bytes()
}

fn number(rig: &Rig, image: ur_mem_handle_t, query: Info) -> Step<usize> {
    Ok(usize::from_bytes(&answer(rig, image, query)?))
}

fn holds_data(rig: &Rig, image: Image, handle: ur_mem_handle_t) -> CaseResult {
    let bytes = pattern(1, image.size());
    image.write(rig, handle, rig.host(&bytes))?;
    same_bytes("an image does not hold what was written", &bytes, &image.read(rig, handle)?)
}

/// It succeeds if the device has images, and otherwise gives
/// `UNSUPPORTED_FEATURE`.
#[case(urMemImageCreate, Spec)]
fn agrees_with_image_support(rig: &Rig) -> CaseResult {
    let code = if has_images(rig)? { Code::SUCCESS } else { Code::ERROR_UNSUPPORTED_FEATURE };
    let (reply, _) = Image::PLANE.try_create(rig, Flags::READ_WRITE, None, [0; 2])?;
    reply.returns(code, "the call disagrees with UR_DEVICE_INFO_IMAGE_SUPPORT")
}

/// An image of each type, with each access flag, holds data.
#[case(urMemImageCreate, Spec)]
fn types_and_flags(rig: &Rig) -> CaseResult {
    Image::ALL.into_iter().try_for_each(|image| {
        ACCESS.into_iter().try_for_each(|flags| {
            holds_data(rig, image, image.create(rig, flags)?).during(format_args!("for {image}"))
        })
    })
}

/// Each format that every adapter must have holds data, in one, two and three
/// dimensions.
#[case(urMemImageCreate, Spec)]
fn primary_formats(rig: &Rig) -> CaseResult {
    let mut images =
        [Image::LINE, Image::PLANE, Image::VOLUME].into_iter().flat_map(primary_formats_of);
    images.try_for_each(|image| {
        holds_data(rig, image, image.create(rig, Flags::READ_WRITE)?)
            .during(format_args!("for {image}"))
    })
}

/// Any other format holds data, or gives `UNSUPPORTED_IMAGE_FORMAT`.
#[case(urMemImageCreate, Analogue)]
fn optional_formats(rig: &Rig) -> CaseResult {
    require_images(rig)?;
    let narrow =
        [(Order::R, 1), (Order::A, 1), (Order::RG, 2), (Order::RA, 2)].into_iter().flat_map(
            |(order, channels)| CHANNELS.map(|(channel, bytes)| (order, channel, channels * bytes)),
        );
    let others = [
        (Order::BGRA, Channel::UNORM_INT8, 4),
        (Order::ARGB, Channel::UNORM_INT8, 4),
        (Order::ABGR, Channel::UNORM_INT8, 4),
        (Order::SRGBA, Channel::UNORM_INT8, 4),
        (Order::INTENSITY, Channel::UNORM_INT16, 2),
        (Order::LUMINANCE, Channel::UNORM_INT8, 1),
        (Order::RGB, Channel::UNORM_SHORT_565, 2),
        (Order::RGB, Channel::UNORM_SHORT_555, 2),
        (Order::RGB, Channel::INT_101010, 4),
        (Order::RGBX, Channel::UNORM_SHORT_565, 2),
        (Order::RGBX, Channel::INT_101010, 4),
    ];
    narrow.chain(others).try_for_each(|(order, channel, element)| {
        let image = Image::PLANE.with_format(order, channel, element);
        let (reply, handle) = image.try_create(rig, Flags::READ_ONLY, None, [0; 2])?;
        if reply.code == Code::ERROR_UNSUPPORTED_IMAGE_FORMAT {
            return reply.left_outputs_alone();
        }
        if reply.code != Code::SUCCESS {
            let message = "a format is refused with another code than clCreateImage gives";
            return Err(reply.miscoded(message, Code::ERROR_UNSUPPORTED_IMAGE_FORMAT));
        }
        holds_data(rig, image, handle).during(format_args!("for {image}"))
    })
}

/// Makes each type of image from host memory with tight and padded pitches.
fn from_host_memory(rig: &Rig, storage: Flags) -> CaseResult {
    require_images(rig)?;
    for image in Image::ALL {
        let [width, height, depth] = image.extent;
        for (pitches, spare) in [([0; 2], [0; 2]), (image.pitches(image.extent, [3, 2]), [3, 2])] {
            let (row, rows) = ((width + spare[0]) * image.element, height + spare[1]);
            let bytes = pattern(1, row * rows * depth);
            let slices = bytes.chunks(row * rows).flat_map(|slice| slice.chunks(row).take(height));
            let pixels: Vec<_> =
                slices.flat_map(|row| &row[..width * image.element]).copied().collect();

            let (source, flags) = (rig.host(&bytes), Flags(Flags::READ_WRITE.0 | storage.0));
            let (reply, handle) = image.try_create(rig, flags, Some(source), pitches)?;
            reply.ok()?;
            if storage == Flags::ALLOC_COPY_HOST_POINTER {
                // SAFETY: this is the case's own memory, and the call has returned.
                unsafe { host::poke(source.at(0), &pattern(2, bytes.len())) };
            }
            let message = "the new object does not hold what the host memory did during the call";
            same_bytes(message, &pixels, &image.read(rig, handle)?)
                .during(format_args!("for {image} with pitches {pitches:?}"))?;
        }
    }
    Ok(())
}

/// An image of each type copies host memory during the call, by the pitches in
/// its descriptor.
#[case(urMemImageCreate, Analogue)]
fn copies_host_memory(rig: &Rig) -> CaseResult {
    from_host_memory(rig, Flags::ALLOC_COPY_HOST_POINTER)
}

/// An image of each type can use host memory, by the pitches in its descriptor.
#[case(urMemImageCreate, Analogue)]
fn uses_host_memory(rig: &Rig) -> CaseResult {
    from_host_memory(rig, Flags::USE_HOST_POINTER)
}

/// An image may be as long as the device says in each dimension, and one pixel
/// more gives `INVALID_IMAGE_SIZE`, as with `clCreateImage`.
#[case(urMemImageCreate, Analogue)]
fn keeps_to_the_limits(rig: &Rig) -> CaseResult {
    require_images(rig)?;
    let limits = [
        (Image::PLANE, 0, ur_device_info_t::IMAGE2D_MAX_WIDTH),
        (Image::PLANE, 1, ur_device_info_t::IMAGE2D_MAX_HEIGHT),
        (Image::VOLUME, 0, ur_device_info_t::IMAGE3D_MAX_WIDTH),
        (Image::VOLUME, 1, ur_device_info_t::IMAGE3D_MAX_HEIGHT),
        (Image::VOLUME, 2, ur_device_info_t::IMAGE3D_MAX_DEPTH),
    ];
    for (image, axis, query) in limits {
        let limit = rig.number(rig.device, query)? as usize;
        let attempt = |length| {
            let mut extent = image.extent.map(|length| length.min(2));
            extent[axis] = length;
            Step::Ok(Image { extent, ..image }.try_create(rig, Flags::READ_WRITE, None, [0; 2])?.0)
        };
        attempt(limit.min(1 << 17))?.ok()?;
        let message = "an image past the device's limit is not refused as by clCreateImage";
        attempt(limit.saturating_add(1))?.returns(Code::ERROR_INVALID_IMAGE_SIZE, message)?;
    }
    Ok(())
}

/// An image that is to copy host memory, and is too wide, gives `INVALID_IMAGE_SIZE` too. An
/// adapter that allocates at the first use must do so within this call.
#[case(urMemImageCreate, Analogue)]
fn copies_only_within_the_limits(rig: &Rig) -> CaseResult {
    require_images(rig)?;
    let limit = rig.number(rig.device, ur_device_info_t::IMAGE2D_MAX_WIDTH)? as usize;
    require(limit < 1 << 22, NotApplicable, "the device has no limit on images")?;
    // Twice the limit, since a driver may take more than its adapter advertises.
    let image = Image { extent: [2 * limit + 1, 2, 1], ..Image::PLANE };
    let (source, flags) =
        (rig.blank(image.size()), Flags::READ_WRITE | Flags::ALLOC_COPY_HOST_POINTER);
    let (reply, _) = image.try_create(rig, flags, Some(source), [0; 2])?;
    let message = "an image past the device's limit is not refused as by clCreateImage";
    reply.returns(Code::ERROR_INVALID_IMAGE_SIZE, message)
}

/// An image reports its format, and the size of a pixel in it.
#[case(urMemImageGetInfo, Spec)]
fn describes_the_format(rig: &Rig) -> CaseResult {
    let images = primary_formats_of(Image::PLANE);
    let has_its_format = |image: Image| {
        let handle = image.create(rig, Flags::READ_WRITE)?;
        let format = answer(rig, handle, Info::FORMAT)?;
        has_the_size(8, format.len())?;
        let order = rig.understand(Order::from_bytes(&format[..4]));
        let channel = rig.understand(Channel::from_bytes(&format[4..]));
        let expected = (image.format.channelOrder, image.format.channelType);
        ensure_eq(
            "an image reports another format than it was made with",
            expected,
            (order, channel),
        )?;
        let element = number(rig, handle, Info::ELEMENT_SIZE)?;
        ensure_eq("the element size is not that of the format", image.element, element)
    };
    // All are asked, so that a wrong answer for one does not hide a crash for another.
    images.map(has_its_format).into_iter().collect()
}

/// An image reports each dimension that its type has, no levels or samples,
/// and pitches that have room for a row and a slice.
#[case(urMemImageGetInfo, Spec)]
fn describes_the_shape(rig: &Rig) -> CaseResult {
    for image in Image::ALL {
        let handle = image.create(rig, Flags::READ_WRITE)?;
        let number = |query| number(rig, handle, query).during(format_args!("for {image}"));
        let dimensions: &[_] = match image.kind {
            Type::IMAGE1D => &[Info::WIDTH],
            Type::IMAGE2D => &[Info::WIDTH, Info::HEIGHT],
            Type::IMAGE3D => &[Info::WIDTH, Info::HEIGHT, Info::DEPTH],
            Type::IMAGE1D_ARRAY => &[Info::WIDTH, Info::ARRAY_SIZE],
            _ => &[Info::WIDTH, Info::HEIGHT, Info::ARRAY_SIZE],
        };
        let none = [(Info::NUM_MIP_LEVELS, 0), (Info::NUM_SAMPLES, 0)];
        let answers = dimensions.iter().copied().zip(image.extent).chain(none);
        for (query, expected) in answers.filter(|it| rig.knows(it.0)) {
            ensure_eq(
                "an image reports another shape than it was made with",
                expected,
                number(query)?,
            )
            .during(format_args!("for {image}"))?;
        }
        let row = image.extent[0] * image.element;
        let slice = (image.extent[2] > 1).then_some((Info::SLICE_PITCH, row * image.extent[1]));
        for (query, least) in [(Info::ROW_PITCH, row)].into_iter().chain(slice) {
            let pitch = number(query)?;
            ensure(
                pitch >= least,
                "a pitch is too small for the image",
                format_args!("at least {least}"),
                pitch,
            )
            .during(format_args!("for {image}"))?;
        }
    }
    Ok(())
}

/// An image reports its context, and a size that has room for its pixels.
#[case(urMemGetInfo, Spec)]
fn describes_an_image(rig: &Rig) -> CaseResult {
    Image::ALL.into_iter().try_for_each(|image| {
        let handle = image.create(rig, Flags::READ_WRITE)?;
        let (least, size) = (image.size(), rig.get::<_, usize>(handle, ur_mem_info_t::SIZE)?);
        ensure(
            size >= least,
            "an image's size is too small for it",
            format_args!("at least {least}"),
            size,
        )?;
        is_in_context(rig, handle)
    })
}

/// The handle starts with a pointer to the adapter's `ur_dditable_t`. No text says so, but
/// upstream's loader dispatches through it.
#[case(urMemImageCreate, Inference)]
fn can_be_dispatched(rig: &Rig) -> CaseResult {
    rig.can_dispatch(Image::PLANE.create(rig, Flags::READ_WRITE)?)
}
