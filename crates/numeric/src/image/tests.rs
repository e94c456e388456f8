//! The model against values worked out from the specification.

use fastrand::Rng;
use urcts_kernel::{Addressing, Sampling, Scalar, Shape};

use super::{Channel::*, Order::*, *};

fn texels(order: Order, channel: Channel) -> Texels {
    Texels { format: PixelFormat { order, channel }, lane: channel.lane(), embedded: false }
}

fn accepts(accepted: [Accepted; 4], values: [f32; 4]) -> bool {
    accepted.iter().zip(values).all(|(it, value)| it.holds(value.into()))
}

#[test]
fn channels_reach_their_lanes() {
    let read = [
        (Bgra, Unorm8, 0x0000_00ff, [0.0, 0.0, 1.0, 0.0]),
        (Argb, Unsigned8, 0x0403_0201, [2.0, 3.0, 4.0, 1.0]),
        (Abgr, Signed8, 0x0403_02ff, [4.0, 3.0, 2.0, -1.0]),
        (Ra, Snorm16, 0x8000_7fff, [1.0, 0.0, 0.0, -1.0]),
        (A, Half, 0x3800, [0.0, 0.0, 0.0, 0.5]),
        (Luminance, Unorm8, 51, [0.2, 0.2, 0.2, 1.0]),
        (Intensity, Unorm8, 51, [0.2; 4]),
        (Rgb, Unorm565, 0x07e0, [0.0, 1.0, 0.0, 1.0]),
        (Rgb, Unorm555, 0xfc00, [1.0, 0.0, 0.0, 1.0]),
        (Rgbx, Unorm101010, 0xc000_03ff, [0.0, 0.0, 1.0, 1.0]),
        (Srgba, Unorm8, 0x33ff_00bc, [0.503, 0.0, 1.0, 0.2]),
    ];
    for (order, channel, pixel, values) in read {
        assert!(accepts(texels(order, channel).read(pixel), values), "{order:?} {channel:?}");
    }
    assert_eq!(PixelFormat::all().count(), 91);
}

#[test]
fn a_read_keeps_to_its_bound() {
    let red = |channel, pixel| texels(R, channel).read(pixel)[0];
    let holds = |it: Accepted, values: [f32; 3]| values.map(|value| it.holds(value.into()));
    let near = 0.2f32.next_up();
    assert_eq!(holds(red(Unorm8, 51), [0.2, near, near.next_up()]), [true, true, false]);
    assert_eq!(holds(red(Unorm8, 255), [1.0, 1f32.next_down(), f32::NAN]), [true, false, false]);
    assert_eq!(holds(red(Float, 1 << 31), [-0.0, 0.0, f32::NAN]), [true, false, false]);
    assert_eq!(holds(red(Float, 1), [1e-45, 0.0, 3e-45]), [true, true, false]);
    assert_eq!(holds(red(Half, 1), [5.9604645e-8, 0.0, 1e-7]), [true, false, false]);
    assert_eq!(holds(red(Half, 0x7fff), [f32::NAN, 0.0, f32::INFINITY]), [true, false, false]);
}

/// Hardware may widen five bits to eight by repeating them.
#[test]
fn a_short_word_need_only_read_as_its_own_code() {
    let blue = |code| texels(Rgb, Unorm565).read(code)[2];
    for code in 0..32u8 {
        let widened = f64::from(code << 3 | code >> 2) / 255.0;
        assert_eq!(Vec::from_iter((0..32).filter(|&it| blue(it).holds(widened))), [code.into()]);
    }
    assert!(!blue(31).holds(0.999) && !texels(Rgb, Unorm101010).read(3)[2].holds(3.01 / 1023.0));
}

#[test]
fn a_write_rounds_and_saturates() {
    let codes = |channel, bits: u32| {
        let (texels, size) = (texels(R, channel), PixelFormat { order: R, channel }.size());
        let is_right =
            |&code: &u128| texels.written([bits; 4], code).all(|(_, it, seen)| it.holds(seen));
        Vec::from_iter((0..1 << (8 * size)).filter(is_right))
    };
    let of = |channel, value: f32| codes(channel, value.to_bits());
    assert_eq!(of(Unorm8, 7.38 / 255.0), [7]);
    assert_eq!(of(Unorm8, 7.5 / 255.0), [7, 8]);
    assert_eq!(of(Unorm8, -3.0), [0]);
    assert_eq!(of(Snorm8, -3.0), [0x80, 0x81]);
    assert_eq!(of(Half, 1.0 + 0.75 / 1024.0), [0x3c00, 0x3c01]);
    assert_eq!(of(Half, 1.0 + 0.25 / 1024.0), [0x3c00]);
    assert_eq!(of(Half, -1e6), [0xfbff, 0xfc00]);
    assert_eq!(of(Half, f32::INFINITY), [0x7c00]);
    assert_eq!(codes(Unsigned8, u32::MAX), [255]);
    assert_eq!(codes(Signed16, (-40000i32).cast_unsigned()), [0x8000]);
}

/// Two layers of one row, 0.0 0.25 0.5 and their negatives.
fn rows() -> Picture {
    let bytes = [0.0, 0.25, 0.5, -0.0, -0.25, -0.5].map(f32::to_le_bytes).concat();
    Picture { format: texels(R, Float).format, shape: Shape::Lines, extent: [3, 2, 1], bytes }
}

#[test]
fn a_sampler_follows_its_settings() {
    use Addressing::*;
    let red = |normalized, addressing, linear, x, layer| {
        let settings = Sampling { normalized, addressing, linear };
        rows().sample(texels(R, Float), settings, [x, layer, 0.0]).map(|texel| texel[0])
    };
    let samples = [
        (red(false, ClampToEdge, false, 9.0, 0.5), 0.5),
        (red(false, ClampToEdge, false, 1.0, 1.5), -0.25),
        (red(false, Clamp, false, 3.0, 0.0), 0.0),
        (red(true, Repeat, false, -0.1, 0.0), 0.5),
        (red(true, MirroredRepeat, false, 1.5, 0.0), 0.25),
        (red(true, MirroredRepeat, false, -0.9, 0.0), 0.5),
        (red(false, None, true, 1.75, 0.0), 0.3125),
        (red(false, Clamp, true, 3.25, 0.0), 0.125),
        (red(true, Repeat, true, 0.0, 0.0), 0.25),
        (red(true, MirroredRepeat, true, 1.0, 0.0), 0.5),
    ];
    for (index, (accepted, value)) in samples.into_iter().enumerate() {
        let accepted = accepted.unwrap();
        assert!(accepted.holds(value) && !accepted.holds(value + 0.01), "{index}: {accepted}");
    }
    assert_eq!(red(false, None, true, 0.25, 0.0), Option::None);
}

#[test]
fn points_are_defined_and_lie_on_both_sides_of_the_edges() {
    let (picture, texels) = (rows(), Texels { lane: Scalar::F32, ..texels(R, Float) });
    for settings in Sampling::all() {
        let points = picture.points(settings, false, 200, &mut Rng::with_seed(1));
        assert!(points.iter().all(|&it| picture.sample(texels, settings, it).is_some()));
        let end = if settings.normalized { 1.0 } else { 3.0 };
        let outside = [points.iter().any(|it| it[0] < 0.0), points.iter().any(|it| it[0] > end)];
        assert_eq!((points.len(), outside), (200, [settings.addressing != Addressing::None; 2]));
    }
}
