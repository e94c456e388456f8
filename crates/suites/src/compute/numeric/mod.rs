//! Runs a battery of `urcts-numeric` on the device.

mod pinned;
mod pipeline;

use urcts_api::{ur_device_fp_capability_flags_t as Fp, ur_device_info_t as Info};
use urcts_kernel::{Scalar, Type};
use urcts_numeric::{Function, Mode, Modes, Schedule};
use urcts_target::{
    Depth, Effort, KernelSource,
    outcome::{Accuracy, Ground, NotApplicable, Optional, Step, StepExt, Untested, require, skip},
};

use super::{
    bench,
    features::{is_embedded, opencl_version},
};
use crate::{
    case::Body,
    declare::{Catalogue, Compute, Heading},
    fixtures::{
        Seeded,
        rig::{Rig, program::Language},
    },
};

#[cases]
fn each_function(catalogue: &mut Catalogue<'_>) {
    let chosen = catalogue.chosen;
    for function in urcts_numeric::functions().into_iter().filter(|it| chosen(&it.name)) {
        let (battery, subject) = (function.battery(Modes::IEEE), function.clone());
        let heading = Heading {
            name: &Type::of(function.scalar).to_string(),
            description: &battery.description(),
            ground: if battery.infers_its_bound { Ground::Inference } else { Ground::Language },
        };
        let body = Body::Measuring(Box::new(move |seeded| run(seeded, &subject)));
        catalogue.add_compute(Compute(function.family, &function.name), heading, body);
    }
}

fn run(seeded: &Seeded, function: &Function) -> Step<Accuracy> {
    let cx = &seeded.cx;
    cx.require_device_code()?;
    // A refused query is for its own case to judge.
    let config = |query| Ok(cx.named(cx.device, query).unless_skipped()?.unwrap_or(Fp(0)));
    let [halves, floats, doubles]: [Step<Fp>; 3] =
        [Info::HALF_FP_CONFIG, Info::SINGLE_FP_CONFIG, Info::DOUBLE_FP_CONFIG].map(config);
    let (halves, floats, doubles) = (halves?, floats?, doubles?);
    // With no language, lowering the kernel ends the case below.
    let opencl_c =
        matches!(cx.language(), Ok(Language::OpenClC | Language::Custom(KernelSource::OpenClC)));
    let embedded = is_embedded(cx)?;
    let battery =
        function.battery(Modes { f16: mode(halves), f32: mode(floats), opencl_c, embedded });
    require(halves.0 != 0 || !battery.needs(Scalar::F16), Optional, "the device has no f16")?;
    require(doubles.0 != 0 || !battery.needs(Scalar::F64), Optional, "the device has no f64")?;
    let has_bounds = !(embedded && battery.needs_full_profile);
    require(has_bounds, Untested, "the suite has no bounds for the embedded profile")?;

    let Effort { depth, width } = cx.selection.effort;
    let (is_full, seed) = (depth == Depth::Full, seeded.numbers().u64(..));
    let schedule = Schedule::new(&battery, is_full, width, seed)
        .ok_or_else(|| skip(NotApplicable, "the function has no such width"))?;
    let rig = Rig::new(cx)?;
    // The rest are built as OpenCL C 1.2, which every device has.
    let program = if battery.needs_opencl_c_2 {
        let has_it = opencl_version(&rig)?.is_none_or(|it| it >= 2);
        require(has_it, Optional, &format!("the device has no {}", function.name))?;
        bench::program(&rig, |module| schedule.describe(module))?
    } else {
        let lowered = rig.lower(|module, _| schedule.describe(module))?;
        **rig.keep(rig.built_program(rig.context, &lowered)?)
    };
    pipeline::run(&rig, program, &battery, &schedule, is_full)
}

fn mode(config: Fp) -> Mode {
    let has = |flag: Fp| config.0 & flag.0 != 0;
    Mode {
        denormals: has(Fp::DENORM),
        rounds_to_nearest: has(Fp::ROUND_TO_NEAREST) || !has(Fp::ROUND_TO_ZERO),
    }
}
