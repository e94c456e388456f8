//! Images and samplers, from a kernel's parameters to its results.

use urcts_kernel::{self as kernel, Access, Addressing, Builder, Sampling, Type};
use urcts_spirv_interpreter::{
    Argument, Bindless, Error, Format, Image, ImageChannelDataType, ImageChannelOrder, Mipmap,
    Module, Program, Range, Sampler, SamplerAddressingMode, Shape,
};

/// Runs one work-item on its results, a sampler, and two layers of 2 by 2 bytes in rows of 3.
fn run(body: impl FnOnce(&Builder)) -> Result<([f32; 8], [u8; 12]), Error> {
    let mut source = kernel::Module::new();
    source.kernel("k", body).unwrap();
    let (mut out, mut pixels) = ([0f32; 8], [0, 0, 9, 0, 0, 9, 0, 255, 9, 255, 255, 9]);
    let image = Image {
        shape: Shape { dimensions: 2, layered: true },
        format: Format::new(ImageChannelOrder::A, ImageChannelDataType::UnormInt8).unwrap(),
        extent: [2; 3],
        start: pixels.as_mut_ptr().expose_provenance(),
        pitches: [3, 6],
    };
    let addressing = SamplerAddressingMode::Clamp;
    let sampler = Argument::Sampler(Sampler { addressing, normalized: true, linear: true });
    let arguments = [Argument::Pointer(out.as_mut_ptr().cast()), sampler, Argument::Image(&image)];
    let range = Range { dimensions: 1, offset: [0; 3], global: [1; 3], local: [1; 3] };
    let program = Program::link(&[&Module::parse(&source.spirv())?])?;
    // SAFETY: the kernels keep within the results, and the image within its pixels.
    unsafe { program.kernel("k").unwrap().run(&range, &arguments, 1) }?;
    Ok((out, pixels))
}

#[test]
fn a_kernel_samples_reads_and_queries() {
    let results = run(|k| {
        let (out, given) = (k.parameter(Type::F32.global()), k.sampler());
        let image = k.image(kernel::Shape::Planes, Access::Read);
        let addressing = Addressing::ClampToEdge;
        let own = k.constant_sampler(Sampling { normalized: false, addressing, linear: false });
        let values = [
            image
                .sample(
                    given,
                    k.vector(&[0.5f32, 0.5, 0.6, 0.0].map(|it| k.constant(it))),
                    Type::F32,
                )
                .lane(3),
            image.sample(own, k.constant(7), Type::F16).lane(3),
            image.read(1, Type::F32).lane(3),
            image.size(2),
            image.channel_order(),
            image.channel_type(),
        ];
        values.into_iter().zip(0..).for_each(|(it, at)| out.store(at, it.convert(Type::F32)));
    });
    assert_eq!(results.unwrap().0[..6], [0.75, 1.0, 1.0, 2.0, 1.0, 2.0]);
}

#[test]
fn a_kernel_writes_one_pixel_or_is_stopped() {
    let write = |shape, at: i32, lane| {
        run(|k| {
            _ = (k.parameter(Type::F32.global()), k.sampler());
            k.image(shape, Access::Write).write(at, k.constant(0.2f32).convert(lane).splat(4));
        })
        .map(|it| it.1)
    };
    let planes = kernel::Shape::Planes;
    assert_eq!(write(planes, 1, Type::F32), Ok([0, 0, 9, 0, 0, 9, 0, 255, 9, 255, 51, 9]));
    assert_eq!(write(planes, 2, Type::F32), Err(Error::Fault("a write outside an image")));
    assert!(matches!(write(planes, 1, Type::U32), Err(Error::Fault(_))));
    assert!(matches!(write(kernel::Shape::Volume, 1, Type::F32), Err(Error::Arguments(_))));
}

/// Samples at level 0.25, through the handle that `choose` takes of a sampled and an unsampled one.
fn through_a_handle(shape: kernel::Shape, choose: fn([usize; 2]) -> usize) -> Result<f32, Error> {
    let pixels = [1f32, 5.0];
    let levels = pixels.each_ref().map(|pixel| Image {
        shape: Shape { dimensions: 1, layered: false },
        format: Format::new(ImageChannelOrder::R, ImageChannelDataType::Float).unwrap(),
        extent: [1; 3],
        start: std::ptr::from_ref(pixel).expose_provenance(),
        pitches: [4; 2],
    });
    let addressing = SamplerAddressingMode::Repeat;
    let sampler = Sampler { addressing, normalized: true, linear: false };
    let mipmap = Mipmap { levels: levels.into(), sampler, clamps: [0.0, 1.0], linear: true };
    let images = [Bindless::Sampled(mipmap), Bindless::Unsampled(levels[0])];
    let handle = choose(images.each_ref().map(Bindless::handle)) as u64;
    let results = run(|k| {
        let out = k.parameter(Type::F32.global());
        _ = (k.sampler(), k.image(kernel::Shape::Planes, Access::Read));
        out.store(0, k.bindless(handle, shape).sample(0.5f32, 0.25f32, Type::F32).lane(0));
    });
    results.map(|it| it.0[0])
}

#[test]
fn a_handle_must_be_of_the_kernels_kind_and_shape() {
    use kernel::Shape::{Line, Plane};
    assert_eq!(through_a_handle(Line, |it| it[0]), Ok(2.0));
    let other = Err(Error::Fault("an image handle that is null, or of the other kind"));
    assert_eq!(through_a_handle(Line, |it| it[1]), other);
    assert_eq!(through_a_handle(Line, |_| 0), other);
    let flat = Err(Error::Fault("an image handle of other dimensions"));
    assert_eq!(through_a_handle(Plane, |it| it[0]), flat);
}
