//! Runs a battery of `urcts-numeric` on the device.

mod pinned;
mod pipeline;
mod program;

use urcts_api::{ur_device_fp_capability_flags_t as Fp, ur_device_info_t as Info};
use urcts_kernel::{Scalar, Type};
use urcts_numeric::{Feature, Function, Mode, Modes, Schedule};
use urcts_target::{
    Depth, Effort, KernelSource,
    outcome::{Accuracy, Ground, NotApplicable, Optional, Step, StepExt, Untested, require, skip},
};

use super::features::is_embedded;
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
    program::require_applicable(cx, &battery)?;
    require(halves.0 != 0 || !battery.needs(Scalar::F16), Optional, "the device has no f16")?;
    let needs_doubles = battery.needs(Scalar::F64) || function.scalar == Scalar::F64;
    require(doubles.0 != 0 || !needs_doubles, Optional, "the device has no f64")?;
    let rounds = floats.0 & Fp::CORRECTLY_ROUNDED_DIVIDE_SQRT.0 != 0;
    let can_round = rounds || battery.feature != Some(Feature::CorrectRounding);
    require(can_round, Optional, "the device has no correctly rounded division and root")?;
    let has_bounds = !(embedded && battery.needs_full_profile);
    require(has_bounds, Untested, "the suite has no bounds for the embedded profile")?;

    let Effort { depth, width } = cx.selection.effort;
    let battery = if depth == Depth::Full { battery.deepened() } else { battery };
    let (is_full, seed) = (depth == Depth::Full && !battery.is_small, seeded.numbers().u64(..));
    let schedule = Schedule::new(&battery, is_full, width, seed)
        .ok_or_else(|| skip(NotApplicable, "the function has no such width"))?;
    let rig = Rig::new(cx)?;
    let program = program::build(&rig, &function.name, &battery, &schedule)?;
    pipeline::run(&rig, program, &battery, &schedule, is_full)
}

fn mode(config: Fp) -> Mode {
    let has = |flag: Fp| config.0 & flag.0 != 0;
    Mode {
        denormals: has(Fp::DENORM),
        rounds_to_nearest: has(Fp::ROUND_TO_NEAREST) || !has(Fp::ROUND_TO_ZERO),
    }
}
