//! Values worked out from the specification's formulas.

use spirv::{
    ImageChannelDataType as Channel, ImageChannelOrder as Order, SamplerAddressingMode as Mode,
};

use super::*;

#[test]
fn pixels_are_read_and_written_back() {
    let rows: [(_, _, &[u8], _); 8] = [
        (Order::ARGB, Channel::UnsignedInt8, &[1, 2, 3, 4], [2.0, 3.0, 4.0, 1.0]),
        (Order::RA, Channel::SignedInt16, &[0xfe, 0xff, 5, 0], [-2.0, 0.0, 0.0, 5.0]),
        (Order::Luminance, Channel::HalfFloat, &[0, 0x38], [0.5, 0.5, 0.5, 1.0]),
        (Order::Intensity, Channel::SnormInt8, &[0x81], [-1.0; 4]),
        (Order::RGB, Channel::UnormShort565, &[0xa0, 0xfa], [1.0, 1.0 / 3.0, 0.0, 1.0]),
        (Order::RGBx, Channel::UnormShort555, &[0x1f, 0x7c], [1.0, 0.0, 1.0, 1.0]),
        (Order::RGB, Channel::UnormInt101010, &[0x55, 1, 0xf0, 0x3f], [1.0, 0.0, 1.0 / 3.0, 1.0]),
        (Order::sRGBA, Channel::UnormInt8, &[0, 188, 255, 51], [0.0, 0.502_886_5, 1.0, 0.2]),
    ];
    for (order, channel, bytes, colour) in rows {
        let (format, mut written) = (Format::new(order, channel).unwrap(), vec![9; bytes.len()]);
        assert_eq!(format.size(), bytes.len());
        // SAFETY: both hold one pixel.
        let read = unsafe {
            format.write(written.as_mut_ptr(), colour);
            format.read(bytes.as_ptr())
        };
        assert!(read.iter().zip(colour).all(|(a, b)| (a - b).abs() < 1e-7), "{order:?}: {read:?}");
        assert_eq!(written, bytes, "{order:?}");
    }
}

#[test]
fn formats_without_a_meaning_are_refused() {
    assert!(Format::new(Order::RGBA, Channel::UnormShort565).is_none());
    assert!(Format::new(Order::sRGBA, Channel::Float).is_none());
    assert!(Format::new(Order::Luminance, Channel::SignedInt8).is_none());
}

#[test]
fn each_addressing_mode_has_its_own_edge() {
    let pixels = [1f32, 2.0, 4.0, 8.0];
    let image = Image {
        shape: Shape { dimensions: 1, layered: false },
        format: Format::new(Order::R, Channel::Float).unwrap(),
        extent: [4, 1, 1],
        start: pixels.as_ptr().expose_provenance(),
        pitches: [16; 2],
    };
    for (addressing, beyond, across) in [
        (Mode::ClampToEdge, 8.0, 1.0),
        (Mode::Clamp, 0.0, 0.75),
        (Mode::Repeat, 2.0, 2.75),
        (Mode::RepeatMirrored, 4.0, 1.0),
    ] {
        let sample = |linear, x| {
            // SAFETY: the pixels outlive the image.
            unsafe { Sampler { addressing, normalized: true, linear }.sample(&image, [x; 3]) }
        };
        assert_eq!(sample(false, 1.375), [beyond, 0.0, 0.0, 1.0], "{addressing:?}");
        assert_eq!(sample(true, 0.0625), [across, 0.0, 0.0, 1.0], "{addressing:?}");
    }
}
