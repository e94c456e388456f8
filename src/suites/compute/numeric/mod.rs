//! Runs a battery of `urcts-numeric` on the device.

mod pinned;
mod pipeline;

use urcts_api::{ur_device_fp_capability_flags_t as Fp, ur_device_info_t as Info};
use urcts_kernel::Scalar;
use urcts_numeric::{Battery, Mode, Modes, Schedule};

use super::{
    Row, bench,
    features::{is_embedded, opencl_version},
};
use crate::{
    outcome::{Accuracy, Ground, NotApplicable, Optional, Step, StepExt, Untested, require, skip},
    suites::{
        Cx, Seeded,
        rig::{Rig, program::Language},
    },
    target::{Depth, Extent},
};

fn battery(id: &str, modes: Modes) -> Option<Battery> {
    urcts_numeric::battery(id.trim_start_matches("compute/"), modes)
}

pub(super) fn row(id: &str) -> Option<Row> {
    let (battery, id) = (battery(id, Modes::IEEE)?, id.to_owned());
    Some(Row {
        description: battery.description(),
        ground: if battery.infers_its_bound { Ground::Inference } else { Ground::Language },
        run: Box::new(move |cx| run(cx, &id).map(Some)),
    })
}

fn run(cx: &Cx, id: &str) -> Step<Accuracy> {
    // A refused query is for its own case to judge.
    let config = |query| Ok(cx.named(cx.device, query).unless_skipped()?.unwrap_or(Fp(0)));
    let [halves, floats, doubles]: [Step<Fp>; 3] =
        [Info::HALF_FP_CONFIG, Info::SINGLE_FP_CONFIG, Info::DOUBLE_FP_CONFIG].map(config);
    let (halves, floats, doubles) = (halves?, floats?, doubles?);
    // With no language, lowering the kernel ends the case below.
    let (opencl_c, embedded) = (matches!(cx.language(), Ok(Language::OpenClC)), is_embedded(cx)?);
    let battery = battery(id, Modes { f16: mode(halves), f32: mode(floats), opencl_c, embedded })
        .expect("modes change no battery's name");
    require(halves.0 != 0 || !battery.needs(Scalar::F16), Optional, "the device has no f16")?;
    require(doubles.0 != 0 || !battery.needs(Scalar::F64), Optional, "the device has no f64")?;
    if id.starts_with("compute/math/") || id.starts_with("compute/geometric/") {
        require(!embedded, Untested, "the suite has no bounds for the embedded profile")?;
    }

    let Extent { depth, width } = cx.selection.extent;
    let (is_full, seed) = (depth == Depth::Full, Seeded::new(cx, id).numbers().u64(..));
    let schedule = Schedule::new(&battery, is_full, width, seed)
        .ok_or_else(|| skip(NotApplicable, "the function has no such width"))?;
    let rig = Rig::new(cx)?;
    // It came with OpenCL C 2.0. The rest are built as 1.2, which every device has.
    let program = if id.starts_with("compute/integer/ctz/") {
        require(opencl_version(&rig)?.is_none_or(|it| it >= 2), Optional, "the device has no ctz")?;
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
