//! Suggested work-group sizes and counts.

use std::ffi::CStr;

use urcts_target::os::Edge;

use crate::fixtures::{
    launches::{LAUNCH, Mirrors, REQUIRED, advertises, attempt, group_count, largest_group},
    prelude::*,
    rig::{
        kernel::{KernelArg, Launch, words},
        standard::STANDARD,
    },
    sampling::Border,
};

/// The sizes have few common factors, so that a suggestion fits only its own place.
const RANGES: [&[usize]; 4] = [&[1024], &[97], &[64, 27], &[25, 16, 9]];

/// Asks for a kernel's local size, with its arguments if there are any.
fn suggest(
    cx: &Cx,
    (queue, kernel): (ur_queue_handle_t, ur_kernel_handle_t),
    global: &[usize],
    args: Option<&[KernelArg]>,
) -> Step<Vec<usize>> {
    let (dimensions, local) = (global.len() as u32, Out::array(global.len()));
    let (offset, global) = (&*Edge::holding(&[0; 3][..global.len()])?, &*Edge::holding(global)?);
    match args {
        None => {
            cx.urKernelGetSuggestedLocalWorkSize(kernel, queue, dimensions, offset, global, &local)
        }
        Some(args) => cx.urKernelGetSuggestedLocalWorkSizeWithArgs(
            kernel,
            queue,
            dimensions,
            offset,
            global,
            args.len() as u32,
            &cx.describe_args(args)?[..],
            &local,
        ),
    }?
    .ok_if_supported()?;
    let unwritten = || fail("the call succeeds without writing all of `pSuggestedLocalWorkSize`");
    local.elements().into_iter().collect::<Option<_>>().ok_or_else(unwritten)
}

/// Sees that every suggestion is a size that a launch may have.
fn suggests_legal_sizes(rig: &Rig, with_args: bool) -> CaseResult {
    let args = [rig.new_buffer(4)?.into(), 0u32.into()];
    let ask = |name: &CStr, global| {
        let kernel = rig.kernel(&LAUNCH, name)?;
        if !with_args {
            // The suggestion may depend on the arguments, and only a launch sets them.
            attempt(rig, Launch::new(kernel, &REQUIRED, &[]))?.0.ok()?;
        }
        let local = suggest(rig, (rig.queue, kernel), global, with_args.then_some(&args[..]))?;
        largest_group(rig, kernel).map(|largest| (local, largest))
    };
    let widths: Vec<usize> = rig.array(rig.device, ur_device_info_t::MAX_WORK_ITEM_SIZES)?;
    for global in RANGES {
        let (local, largest) = ask(c"ids", global)?;
        let is_within =
            local.iter().zip(&widths).all(|(local, &width)| (1..=width).contains(local))
                && local
                    .iter()
                    .try_fold(1, |all: usize, &size| all.checked_mul(size))
                    .is_some_and(|all| all <= largest);
        let divides =
            global.iter().zip(&local).all(|(global, &local)| global.is_multiple_of(local));
        let expected = format_args!("divisors of {global:?}, of at most {largest} work-items");
        let message = "the suggested size is not one that every launch may have";
        ensure(is_within, message, expected, &local)?;
        inferred(ensure(divides, message, expected, &local))?;
    }
    let (local, _) = ask(c"fixed", &[16, 12, 6])?;
    inferred(ensure_eq(
        "the suggested size is not the one that the kernel requires",
        &REQUIRED[..],
        &local,
    ))
}

/// In 1 to 3 dimensions the size is within the limits. We infer that it divides the range, and is the
/// one that a kernel requires, since a launch may refuse any other.
#[case(urKernelGetSuggestedLocalWorkSize, Spec)]
fn is_legal(rig: &Rig) -> CaseResult {
    suggests_legal_sizes(rig, false)
}

/// In 1 to 3 dimensions the size is within the limits. We infer that it divides the range, and is the
/// one that a kernel requires, since a launch may refuse any other.
#[case(urKernelGetSuggestedLocalWorkSizeWithArgs, Spec)]
fn is_legal_with_args(rig: &Rig) -> CaseResult {
    suggests_legal_sizes(rig, true)
}

/// It takes local memory, pointers and samplers among the arguments, and the kernel then runs with them in
/// groups of the size that it suggests. We infer that this size divides the range.
#[case(urKernelGetSuggestedLocalWorkSizeWithArgs, Spec)]
fn takes_every_kind_of_argument(rig: &Rig) -> CaseResult {
    let suggested = |launch: Launch| {
        let local = suggest(rig, (rig.queue, launch.kernel), launch.global, Some(launch.args))?[0];
        let divides = launch.global[0].is_multiple_of(local);
        inferred(ensure(
            divides,
            "the suggested size does not divide the range",
            "a divisor",
            local,
        ))?;
        Step::Ok(if divides { local } else { 1 })
    };
    let runs = |launch: Launch| rig.run(Launch { local: Some(&[suggested(launch)?]), ..launch });
    let (locals, any) = (rig.kernel(&LAUNCH, c"locals")?, Mirrors::of(rig, 32, 1)?);
    let group = suggested(any.launch(locals, &any.args([128; 2])))?;
    Mirrors::of(rig, 32, group)?.run(rig, locals, [128; 2])?;
    if let Some(usm) = rig.usm(UsmKind::Device, &[0; 64]).unless_skipped()? {
        let (iota, args) = (rig.kernel(&STANDARD, c"iota")?, [usm.into(), 5u32.into()]);
        runs(Launch::new(iota, &[16], &args)).during("with a pointer")?;
        same_bytes("a kernel's result is wrong", &words(5..21), &rig.read_usm(usm)?)?;
    }
    Border::both(rig).unless_skipped()?.iter().flatten().try_for_each(|border| {
        runs(border.launch()).during("with a sampler")?;
        border.is_right(rig)
    })
}

/// It may be called from simultaneous threads.
#[case(urKernelGetSuggestedLocalWorkSize, Spec)]
fn simultaneous_calls(rig: &Rig) -> CaseResult {
    let (cx, subject) = (rig.cx, (rig.queue, rig.kernel(&STANDARD, c"nothing")?));
    threads::agree(|| suggest(&cx, subject, RANGES[2], None))
}

/// It is refused unless the device has cooperative
/// launches. If it has, some groups fit, and we infer that no more do when each needs more.
#[case(urKernelSuggestMaxCooperativeGroupCount, Spec)]
fn agrees_with_the_capability(rig: &Rig) -> CaseResult {
    let kernel = rig.kernel(&LAUNCH, c"ids")?;
    if !advertises(rig, ur_kernel_launch_properties_flags_t::COOPERATIVE)? {
        let message = "a device that does not advertise the function does not refuse it";
        return group_count(rig, kernel, &[1], 0)?
            .0
            .returns(Code::ERROR_UNSUPPORTED_FEATURE, message);
    }
    let (wide, mut most) = (largest_group(rig, kernel)?.min(64), u32::MAX);
    for (local, bytes) in [(&[1][..], 0), (&[wide, 1], 0), (&[wide, 1, 1], 1024)] {
        let (reply, count) = group_count(rig, kernel, local, bytes)?;
        reply.ok()?;
        let count = count.get("pGroupCountRet")?;
        let message = "the number of groups is zero, or grows with their needs";
        let checked =
            ensure((1..=most).contains(&count), message, format_args!("1 to {most}"), count);
        if count == 0 { checked } else { inferred(checked) }?;
        most = count;
    }
    Ok(())
}
