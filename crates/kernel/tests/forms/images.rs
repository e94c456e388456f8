//! A module for each use of an image, over every shape and type of texel.

use urcts_kernel::{Access, Builder, Module, Sampling, Shape, Type};

const LANES: [Type; 3] = [Type::F32, Type::I32, Type::U32];

fn sampling(k: &Builder, shape: Shape) {
    let (image, sampler) = (k.image(shape, Access::Read), k.sampler());
    let [exact, free] = [Type::I32, Type::F32].map(|it| k.parameter(it.vector(shape.lanes())));
    for lane in LANES {
        let texel = image.sample(sampler, exact, lane) + image.sample(sampler, free, lane);
        k.parameter(texel.ty().global()).store(0, texel);
    }
    let out = k.parameter(Type::F32.vector(4).global());
    for (settings, index) in Sampling::all().zip(0..) {
        out.store(index, image.sample(k.constant_sampler(settings), free, Type::F32));
    }
}

fn moving(k: &Builder, shape: Shape, [from, to]: [Access; 2], lanes: &[Type]) {
    let at = k.parameter(Type::I32.vector(shape.lanes()));
    lanes.iter().for_each(|&it| k.image(shape, to).write(at, k.image(shape, from).read(at, it)));
}

/// Each module's name, and the module.
pub fn all() -> Vec<(&'static str, Module)> {
    type Body = fn(&Builder, Shape);
    let bodies: [(_, Body); 6] = [
        ("sampling", sampling),
        ("texels", |k, shape| moving(k, shape, [Access::Read, Access::Write], &LANES)),
        ("half texels", |k, shape| moving(k, shape, [Access::Read, Access::Write], &[Type::F16])),
        ("read-write images", |k, shape| moving(k, shape, [Access::ReadWrite; 2], &LANES)),
        ("image sizes", |k, shape| {
            let (image, out) = (k.image(shape, Access::Read), k.parameter(Type::I32.global()));
            (0..shape.axes()).for_each(|axis| out.store(axis, image.size(axis)));
        }),
        ("image formats", |k, shape| {
            let image = k.image(shape, Access::Write);
            k.parameter(Type::I32.global()).store(image.channel_order(), image.channel_type());
        }),
    ];
    let module = |(name, body): (_, Body)| {
        let mut module = Module::new();
        for shape in Shape::ALL {
            module.kernel(&format!("k_{shape:?}"), |k| body(k, shape)).unwrap();
        }
        (name, module)
    };
    bodies.map(module).into()
}

/// Each use of a bindless image.
pub fn bindless() -> Module {
    let mut module = Module::new();
    for shape in [Shape::Line, Shape::Plane, Shape::Volume] {
        let body = |k: &Builder| {
            let [from, to] = [(); 2].map(|()| k.bindless(k.parameter(Type::U64), shape));
            LANES
                .into_iter()
                .for_each(|it| to.write(1, from.sample(0.5f32, 2f32, it) + to.fetch(0, it)));
        };
        module.kernel(&format!("k_{shape:?}"), body).unwrap();
    }
    module
}
