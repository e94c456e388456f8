//! Programs in a context of two devices.

use super::runs_iota;
use crate::fixtures::{
    binaries::binaries,
    pair::Pair,
    prelude::*,
    programs::{executable, linked, object},
    rig::standard,
};

fn pair(cx: &Cx) -> Step<Pair<'_>> {
    let pair = Pair::new(cx)?;
    let [first, second] = [pair.rigs[0].language()?, pair.rigs[1].language()?];
    let serves_both = first == second && !first.is_binary();
    require(serves_both, NotApplicable, "urcts gives each of these devices a program of its own")?;
    Ok(pair)
}

/// It leaves an executable for each device of the context.
#[case(urProgramLink, Spec)]
fn for_each_device(cx: &Cx) -> CaseResult {
    let pair = pair(cx)?;
    let rig = &pair.rigs[0];
    let program = linked(rig, rig.context, &[*object(rig, standard::iota)?])?;
    pair.on_each(|rig| runs_iota(rig, *program))
}

/// A program has a binary for each of its devices, and those give a program that runs on each.
#[case(urProgramCreateWithBinary, Spec)]
fn takes_a_binary_for_each_device(cx: &Cx) -> CaseResult {
    let pair = pair(cx)?;
    let (rig, out) = (&pair.rigs[0], Out::new());
    let original = executable(rig)?;
    let devices: Vec<ur_device_handle_t> = rig.array(*original, ur_program_info_t::DEVICES)?;
    let all = binaries(rig, *original, 0)?;
    ensure_eq("the program has another number of devices", [2, 2], [devices.len(), all.len()])?;
    let (lengths, starts): (Vec<_>, Vec<_>) = all.iter().map(|it| (it.len(), it.as_ptr())).unzip();
    rig.urProgramCreateWithBinary(
        rig.context,
        2,
        &devices[..],
        &lengths[..],
        &starts[..],
        Null,
        &out,
    )?
    .ok()?;
    let program = rig.made(&out, "phProgram")?;
    rig.urProgramBuild(rig.context, *program, Null)?.ok()?;
    pair.on_each(|rig| runs_iota(rig, *program))
}
