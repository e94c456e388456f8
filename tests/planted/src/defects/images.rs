//! Images that are almost right. `tests/images.rs` plants these.

use ur_image_channel_order_t as Order;
use ur_image_channel_type_t as Channel;
use ur_sampler_addressing_mode_t as Addressing;

use super::{
    compiler::{confuses, drops, mistranslates},
    prelude::*,
};

// SPIR-V's opcodes.
const CONSTANT_SAMPLER: u32 = 45;
const COMPOSITE_EXTRACT: u32 = 81;
const IMAGE_WRITE: u32 = 99;
const IMAGE_QUERY_FORMAT: u32 = 101;
const IMAGE_QUERY_ORDER: u32 = 102;

fn format(name: &str, change: fn(&mut ur_image_format_t)) -> Defect {
    defect("urMemImageCreate", name, move |c| c.edited("pImageFormat", change)).bare()
}

fn sampler(name: &str, change: fn(&mut ur_sampler_desc_t)) -> Defect {
    defect("urSamplerCreate", name, move |c| c.edited("pDesc", change)).bare()
}

fn replace<T: PartialEq>(value: &mut T, old: T, new: T) {
    if *value == old {
        *value = new;
    }
}

/// Passes on the command with another region.
fn region(name: &str, function: &'static str, change: fn(&mut ur_rect_region_t)) -> Defect {
    defect(function, name, move |c| c.edited("region", change)).bare()
}

pub fn all() -> Vec<Defect> {
    vec![
        format("abgr-is-argb", |it| replace(&mut it.channelOrder, Order::ABGR, Order::ARGB)),
        format("srgb-is-linear", |it| replace(&mut it.channelOrder, Order::SRGBA, Order::RGBA)),
        format("rgbx-is-rgb", |it| replace(&mut it.channelOrder, Order::RGBX, Order::RGB)),
        format("555-is-565", |it| {
            replace(&mut it.channelType, Channel::UNORM_SHORT_555, Channel::UNORM_SHORT_565);
        }),
        format("loses-the-sign", |it| {
            replace(&mut it.channelType, Channel::SIGNED_INT16, Channel::UNSIGNED_INT16);
            replace(&mut it.channelType, Channel::SNORM_INT16, Channel::UNORM_INT16);
        }),
        sampler("never-blends", |it| it.filterMode = ur_sampler_filter_mode_t::NEAREST),
        sampler("never-mirrors", |it| {
            replace(&mut it.addressingMode, Addressing::MIRRORED_REPEAT, Addressing::REPEAT);
        }),
        sampler("has-no-border", |it| {
            replace(&mut it.addressingMode, Addressing::CLAMP, Addressing::CLAMP_TO_EDGE);
        }),
        mistranslates("constant-samplers-never-blend", CONSTANT_SAMPLER, |words| words[5] = 0),
        drops("writes-nothing", IMAGE_WRITE),
        mistranslates("takes-the-first-lane", COMPOSITE_EXTRACT, |words| words[4] = 0),
        confuses("order-for-type", IMAGE_QUERY_FORMAT, IMAGE_QUERY_ORDER),
        defect("urMemImageCreate", "ignores-the-slice-pitch", |c| {
            c.edited("pImageDesc", |it: &mut ur_image_desc_t| it.slicePitch = 0)
        })
        .bare(),
        region("copies-2047-pixels", "urEnqueueMemImageCopy", |it| it.width = it.width.min(2047)),
        region("writes-2047-pixels", "urEnqueueMemImageWrite", |it| it.width = it.width.min(2047)),
        region("copies-one-row-of-a-thin-image", "urEnqueueMemImageCopy", |it| {
            it.height = if it.width == 1 { 1 } else { it.height };
        }),
    ]
}
