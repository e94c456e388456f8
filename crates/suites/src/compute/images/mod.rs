//! `compute/images/OPERATION/SWEEP/SHAPE`: images in kernels and in commands, against the model in
//! `urcts_numeric::image`.

mod commands;
mod findings;
mod kernels;
mod object;
mod queries;
mod reads;
mod sweep;
mod writes;

use fastrand::Rng;
use urcts_kernel::{Access, Scalar, Shape};
use urcts_numeric::image::{Order, PixelFormat};
use urcts_target::outcome::{CaseResult, Ground, Step};

use self::{
    findings::{Fault, Finding, Findings},
    sweep::{ImageSpec, Kind, Sweep},
};
use crate::{
    declare::{Catalogue, Compute, Heading, Setting},
    fixtures::{
        Seeded,
        rig::{Rig, image::require_images},
    },
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Operation {
    Read(reads::Through),
    Write(Access),
    QuerySize,
    QueryFormat,
    Copy,
    Transfer,
}

/// A case of the family.
#[derive(Debug, Clone, Copy)]
pub struct ImageCase {
    operation: Operation,
    /// Whether its texels are of `f16`.
    halves: bool,
    sweep: Sweep,
    shape: Shape,
}

/// Checks one image.
type Check<'r> = Box<dyn FnMut(&Rig, ImageSpec, &mut Rng) -> Step<Finding> + 'r>;

#[cases]
fn each_operation(catalogue: &mut Catalogue<'_>) {
    use Operation::*;
    use reads::Through::*;
    let kinds = |kinds: &[Kind]| Vec::from_iter(kinds.iter().copied().map(Sweep::Kind));
    let sizes = vec![Sweep::Small, Sweep::Pitched, Sweep::Largest];
    let reals =
        [kinds(&[Kind::Normalized, Kind::Packed, Kind::Half, Kind::Float]), sizes.clone()].concat();
    let (srgb, integers) = (kinds(&[Kind::Srgb]), kinds(&[Kind::Signed, Kind::Unsigned]));
    let readable = [&reals[..], &srgb, &integers].concat();
    let formats = vec![Sweep::Formats];
    let copyable = [&formats[..], &sizes].concat();
    let table = [
        ("nearest", Read(Nearest), false, readable.clone()),
        ("samplerless", Read(Nothing), false, readable),
        ("samplerless_f16", Read(Nothing), true, formats.clone()),
        ("linear", Read(Linear), false, [&reals[..], &srgb].concat()),
        ("constant_sampler", Read(Constants), false, kinds(&[Kind::Float])),
        ("write", Write(Access::Write), false, [reals, integers].concat()),
        ("write_f16", Write(Access::Write), true, formats.clone()),
        ("read_write", Write(Access::ReadWrite), false, formats.clone()),
        ("query_format", QueryFormat, false, formats),
        ("query_size", QuerySize, false, vec![Sweep::Small, Sweep::Largest]),
        ("copy", Copy, false, copyable.clone()),
        ("transfer", Transfer, false, copyable),
    ];
    let chosen = catalogue.chosen;
    for (function, operation, halves, sweeps) in table.into_iter().filter(|row| chosen(row.0)) {
        let ground = match operation {
            Copy | Transfer => Ground::Spec,
            // OpenCL defines the blend, and leaves its precision open.
            Read(Linear) => Ground::Inference,
            _ => Ground::Language,
        };
        for (sweep, shape) in sweeps.into_iter().flat_map(|it| Shape::ALL.map(|shape| (it, shape)))
        {
            let case = ImageCase { operation, halves, sweep, shape };
            let name = &format!("{}/{}", sweep.name(), names(shape).0);
            let heading = Heading { name, description: &case.description(), ground };
            let body = Rig::body(Box::new(move |rig| case.run(rig)));
            catalogue.add_compute(Compute("images", function), heading, body);
        }
    }
}

impl ImageCase {
    /// Each sampler as an argument, on one image.
    pub const EVERY_SAMPLER: Self = Self {
        operation: Operation::Read(reads::Through::Every),
        halves: false,
        sweep: Sweep::One,
        shape: Shape::Plane,
    };

    fn description(self) -> String {
        let what = match self.operation {
            Operation::Read(through) => through.description(),
            Operation::Write(Access::ReadWrite) => {
                "A kernel reads pixels and then writes them through one argument, in the formats that \
                 OpenCL requires for that. No other pixel changes."
            }
            Operation::Write(_) => {
                "A kernel's writes are rounded and saturated as OpenCL defines, and no other pixel changes."
            }
            Operation::QuerySize => "A kernel sees each dimension, whether it may read or write.",
            Operation::QueryFormat => "A kernel sees the order and the type of the channels.",
            Operation::Copy => "`urEnqueueMemImageCopy` changes just its region.",
            Operation::Transfer => {
                "`urEnqueueMemImageWrite` and `urEnqueueMemImageRead` move just their regions."
            }
        };
        let halves = if self.halves { " Texels are of `f16`." } else { "" };
        format!(
            "{what}{halves} The images are {}, {}.",
            names(self.shape).1,
            self.sweep.description()
        )
    }

    pub fn run(self, rig: &Rig) -> CaseResult {
        require_images(rig)?;
        let mut check = match self.operation {
            Operation::Read(through) => reads::check(rig, self, through),
            Operation::Write(access) => writes::check(rig, self, access),
            Operation::QuerySize | Operation::QueryFormat => queries::check(rig, self),
            Operation::Copy => Ok(Box::new(commands::copy) as Check),
            Operation::Transfer => Ok(Box::new(commands::transfer) as Check),
        }?;
        let mut numbers = Seeded::new(rig, "compute/images").numbers();
        let subjects = self.sweep.subjects(rig, self.shape, |it| self.takes(it), &mut numbers)?;
        let mut findings = Findings::default();
        let ended = subjects.iter().zip(1..).try_for_each(|(&subject, done)| {
            // A rig of its own releases the image before the next is made.
            let checked = check(&Rig::new(rig)?, subject, &mut numbers.fork());
            rig.crash_log.advance(done, subjects.len() as u64);
            findings.add(subject, checked)
        });
        findings.outcome(ended)
    }

    /// The type of a texel's lanes.
    fn lane(self, format: PixelFormat) -> Scalar {
        if self.halves { Scalar::F16 } else { format.channel.lane() }
    }

    /// Whether OpenCL defines the operation for a format.
    fn takes(self, PixelFormat { order, channel }: PixelFormat) -> bool {
        use urcts_numeric::image::Channel::*;
        let is_real = channel.lane() == Scalar::F32;
        let fits_halves =
            is_real && channel != Float && !channel.is_packed() && order != Order::Srgba;
        (!self.halves || fits_halves)
            && match self.operation {
                Operation::Read(reads::Through::Linear | reads::Through::Constants) => is_real,
                Operation::Write(Access::ReadWrite) => {
                    [Order::R, Order::Rgba].contains(&order)
                        && ![Unorm16, Snorm8, Snorm16].contains(&channel)
                }
                // Writing sRGB is an extension.
                Operation::Write(_) => order != Order::Srgba,
                _ => true,
            }
    }
}

/// Halfway between two layers of a 1D or a 2D array, each kind of sampler reads the even one.
#[case(Compute("images", "layers"), Language)]
fn halfway(rig: &Rig) -> CaseResult {
    let operation = Operation::Read(reads::Through::Halfway);
    [Shape::Lines, Shape::Planes]
        .into_iter()
        .try_for_each(|shape| ImageCase { operation, shape, ..ImageCase::EVERY_SAMPLER }.run(rig))
}

/// A shape in an ID, and in words.
fn names(shape: Shape) -> (&'static str, &'static str) {
    match shape {
        Shape::Line => ("image1d", "1D"),
        Shape::Plane => ("image2d", "2D"),
        Shape::Volume => ("image3d", "3D"),
        Shape::Lines => ("image1d_array", "1D arrays"),
        Shape::Planes => ("image2d_array", "2D arrays"),
    }
}

/// A sampler of each mode reads an image as OpenCL defines,
/// inside it and beyond its edges.
#[case(urEnqueueKernelLaunchWithArgsExp, Language)]
fn samplers(rig: &Rig) -> CaseResult {
    ImageCase::EVERY_SAMPLER.run(rig)
}
