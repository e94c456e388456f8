//! Reading images in kernels.

use std::ops::Range;

use fastrand::Rng;
use urcts_kernel::{Access, Addressing, Builder, Sampling, Shape, Type};
use urcts_numeric::image::{Content, Picture, Point, Texels};
use urcts_target::outcome::{Ground, Step, mismatch};

use super::{
    Check, Fault, Finding, ImageCase,
    kernels::{Kernels, coordinates, each_index, texel},
    object::Object,
};
use crate::{
    compute::bench::is_full,
    fixtures::rig::{
        Rig,
        kernel::{KernelArg, words},
    },
};

/// What a read without a sampler must agree with.
pub const PLAIN: Sampling =
    Sampling { normalized: false, addressing: Addressing::None, linear: false };

/// The samplers of a case.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Through {
    Nothing,
    Nearest,
    Linear,
    /// Those of both filters.
    Every,
    /// Likewise, halfway between the layers of an array.
    Halfway,
    Constants,
}

/// The points of one launch.
struct Batch {
    settings: Sampling,
    /// Whether the kernel takes them as integers.
    whole: bool,
    indices: Range<usize>,
}

impl Through {
    pub fn description(self) -> &'static str {
        match self {
            Self::Nothing => {
                "A kernel reads pixels without a sampler, converted as OpenCL defines."
            }
            Self::Nearest => {
                "A kernel reads the nearest pixel through each kind of sampler, inside and beyond the edges. \
                 OpenCL leaves the precision of normalized coordinates open; a quarter of a pixel is allowed."
            }
            Self::Linear | Self::Every | Self::Halfway => {
                "A kernel blends pixels through each kind of linear sampler, inside and beyond the edges. \
                 OpenCL leaves the precision open; weights of eight bits and one step of a channel are allowed."
            }
            Self::Constants => {
                "A kernel reads through each kind of sampler that its program defines."
            }
        }
    }

    fn are_arguments(self) -> bool {
        !matches!(self, Self::Nothing | Self::Constants)
    }

    /// The settings of each launch, and whether its coordinates are integers. Normalized ones come last,
    /// so a fault that is reported at those spares the others.
    fn modes(self) -> Vec<(Sampling, bool)> {
        let floats = Sampling::all().map(|it| (it, false));
        let integers = Sampling::all().filter(|it| !it.normalized).map(|it| (it, true));
        match self {
            Self::Nothing => vec![(PLAIN, true)],
            Self::Nearest => integers.chain(floats).filter(|(it, _)| !it.linear).collect(),
            Self::Linear => floats.filter(|(it, _)| it.linear).collect(),
            Self::Every | Self::Halfway | Self::Constants => floats.collect(),
        }
    }

    /// `choice` is 1 for integer coordinates, or the number of a constant sampler.
    fn kernel(self, k: &Builder, shape: Shape, lane: Type) {
        let image = k.image(shape, Access::Read);
        let (points, out) =
            (k.parameter(Type::U32.vector(4).global()), k.parameter(lane.vector(4).global()));
        let choice = k.parameter(Type::U32);
        let sampler = self.are_arguments().then(|| k.sampler());
        each_index(k, |i| {
            let at = |ty| coordinates(k, points.load(i), shape, ty);
            let sample = |sampler, ty| out.store(i, image.sample(sampler, at(ty), lane));
            match (self, sampler) {
                (Self::Nearest, Some(it)) => {
                    k.if_else(choice.eq(1u32), || sample(it, Type::I32), || sample(it, Type::F32));
                }
                (_, Some(it)) => sample(it, Type::F32),
                (Self::Constants, _) => Sampling::all().zip(0u32..).for_each(|(settings, n)| {
                    k.if_then(choice.eq(n), || sample(k.constant_sampler(settings), Type::F32));
                }),
                _ => out.store(i, image.read(at(Type::I32), lane)),
            }
        });
    }

    fn points(self, model: &Picture, is_full: bool, numbers: &mut Rng) -> (Vec<Point>, Vec<Batch>) {
        let most = (8 * model.count()).min(if is_full { 1 << 14 } else { 96 });
        let (mut points, mut batches) = (Vec::new(), Vec::new());
        for (settings, whole) in self.modes() {
            let start = points.len();
            if self == Self::Nothing {
                let places = model.places(if is_full { 1 << 20 } else { 1 << 10 }, numbers);
                points.extend(places.iter().map(|place| place.map(|it| it as f32)));
            } else {
                points.extend(model.points(settings, whole, most, numbers));
            }
            batches.push(Batch { settings, whole, indices: start..points.len() });
        }
        if self == Self::Halfway {
            points.iter_mut().for_each(|point| *point = model.halfway(*point));
        }
        (points, batches)
    }
}

/// A fault unless the texels at `indices` of `read` are what sampling `model` at those `points` gives.
pub fn judge(
    model: &Picture,
    texels: Texels,
    settings: Sampling,
    (points, indices): (&[Point], Range<usize>),
    read: &[u8],
) -> Option<Fault> {
    let mut wrong = indices.clone().filter_map(|index| {
        let accepted = model.sample(texels, settings, points[index]).expect("the point is defined");
        let values = texel(texels, read, index).map(|bits| texels.value(bits));
        let lane = (0..4).find(|&lane| !accepted[lane].holds(values[lane]))?;
        Some((index, lane, accepted[lane], values[lane]))
    });
    let ((index, lane, accepted, value), others) = (wrong.next()?, wrong.count());
    let message = match settings.linear {
        true => {
            "a kernel reads another blend of pixels than OpenCL defines, with weights of eight bits"
        }
        false => "a kernel reads another value from an image than OpenCL defines",
    };
    let at = if settings.normalized { " at normalized coordinates" } else { "" };
    let mut stop = mismatch(
        message,
        format_args!(
            "{accepted} in lane {lane} at {:?}",
            &points[index][..model.shape.axes().into()]
        ),
        format_args!(
            "{}; {} of {} texels differ{at}",
            accepted.show(value),
            others + 1,
            indices.len()
        ),
    )
    .wrong_data(others as u64 + 1);
    // OpenCL leaves the precision of these open, so the bound is ours.
    stop.cause.ground = (settings.linear || settings.normalized).then_some(Ground::Inference);
    let start = (4 * index + lane) * texels.lane.size();
    Some(Fault { stop, read: read.to_vec(), wrong: start..start + texels.lane.size() })
}

pub fn check(rig: &Rig, case: ImageCase, through: Through) -> Step<Check<'_>> {
    let mut kernels = Kernels::new(rig, case, move |k, lane| through.kernel(k, case.shape, lane))?;
    let mut samplers = Vec::new();
    if through.are_arguments() {
        for (settings, _) in through.modes() {
            samplers.push(KernelArg::Sampler(**rig.keep(rig.new_sampler(rig.context, settings)?)));
        }
    }
    let blends = through.modes().iter().any(|(it, _)| it.linear);
    let content = if blends { Content::Tame } else { Content::Wild };
    Ok(Box::new(move |rig, subject, numbers| {
        let Some(texels) = kernels.texels(subject.format) else { return Ok(Finding::NoFormat) };
        let Some(image) = Object::new(rig, subject, Access::Read, content, numbers)? else {
            return Ok(Finding::NoFormat);
        };
        let (points, batches) = through.points(&image.model, is_full(rig), numbers);
        let bits = batches.iter().flat_map(|Batch { whole, indices, .. }| {
            let lane =
                move |it: f32| if *whole { (it as i32).cast_unsigned() } else { it.to_bits() };
            points[indices.clone()]
                .iter()
                .flat_map(move |&[x, y, z]| [lane(x), lane(y), lane(z), 0])
        });
        let size = 4 * texels.lane.size() * points.len();
        let (given, out) =
            (rig.buffer(&words(bits))?, rig.buffer(&vec![urcts_numeric::FILL; size])?);
        for (batch, n) in batches.iter().zip(0u32..).filter(|(it, _)| !it.indices.is_empty()) {
            let choice = if through == Through::Constants { n } else { batch.whole.into() };
            let mut args = vec![image.arg(), given.into(), out.into(), choice.into()];
            args.extend(samplers.get(n as usize).cloned());
            kernels.run(rig, texels.lane, &args, batch.indices.clone())?;
        }
        let read = rig.read_buffer(out, size)?;
        let faults = batches.into_iter().filter_map(|Batch { settings, whole, indices }| {
            let fault = judge(&image.model, texels, settings, (&points, indices), &read)?;
            let coordinates = if whole { "integer" } else { "float" };
            Some(match through {
                Through::Nothing => fault,
                _ => fault.during(format_args!("with {settings:?} and {coordinates} coordinates")),
            })
        });
        Ok(Finding::Checked(faults.reduce(Fault::and)))
    }))
}
