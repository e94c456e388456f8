//! Recorded launches.

use super::{
    WORDS,
    fixtures::{Kind, Links, Updates, plain_launch},
    holds, zeros,
};
use crate::fixtures::{
    launches::{
        LAUNCH, Mirrors, Records, changing_locals, follows_the_model, offset_launch,
        refuses_oversized_groups,
    },
    prelude::*,
    rig::{kernel::Launch, standard::STANDARD},
    sampling::Border,
};

/// The kernel runs once in each run, and not before.
#[case(urCommandBufferAppendKernelLaunchWithArgsExp, Spec)]
fn runs_each_time(rig: &Rig) -> CaseResult {
    let (buffer, data) = (rig.command_buffer(Kind::InOrder)?, zeros(rig)?);
    buffer.add(data, 5, &[])?;
    buffer.finalize()?;
    (0..3).try_for_each(|runs| {
        holds(rig, data, |_| 5 * runs, "a recorded kernel does not run once in each run")?;
        buffer.run()
    })
}

/// Each launch of one kernel keeps the arguments and
/// the range that it was recorded with, whatever the kernel is launched with afterwards.
#[case(urCommandBufferAppendKernelLaunchWithArgsExp, Spec)]
fn keeps_its_arguments(rig: &Rig) -> CaseResult {
    let (buffer, iota) = (rig.command_buffer(Kind::Graph)?, rig.kernel(&STANDARD, c"iota")?);
    let outs = [(zeros(rig)?, 100u32, 0, WORDS), (zeros(rig)?, 200, 8, 24)];
    for (out, first, offset, size) in outs {
        let (args, offset, size) = ([out.into(), first.into()], [offset], [size]);
        let launch = Launch { offset: Some(&offset), ..Launch::new(iota, &size, &args) };
        buffer.record(&[], |links| buffer.launch(launch, &[], links))?;
    }
    buffer.finalize()?;
    rig.run(Launch::new(iota, &[WORDS], &[zeros(rig)?.into(), 300u32.into()]))?;
    buffer.run()?;
    outs.into_iter().try_for_each(|(out, first, offset, size)| {
        let model = |i| if (offset..offset + size).contains(&(i as usize)) { first + i } else { 0 };
        holds(rig, out, model, "a recorded launch has other arguments or another range")
    })
}

/// In one to three dimensions, with and without an offset, each work-item sees what it would in a plain launch.
#[case(urCommandBufferAppendKernelLaunchWithArgsExp, Spec)]
fn records_its_range(rig: &Rig) -> CaseResult {
    let (buffer, ids) = (rig.command_buffer(Kind::InOrder)?, rig.kernel(&LAUNCH, c"ids")?);
    let ranges = (1..=3).flat_map(|count| {
        let with_offset = offset_launch(ids, count);
        [Launch::new(ids, with_offset.global, &[]), with_offset]
    });
    let record = |launch: Launch<'static>| {
        let records = Records::new(rig, launch.global)?;
        let args = records.args();
        buffer.record(&[], |links| buffer.launch(Launch { args: &args, ..launch }, &[], links))?;
        Ok((launch, records))
    };
    let recorded = ranges.map(record).collect::<Step<Vec<_>>>()?;
    buffer.finalize()?;
    buffer.run()?;
    recorded.into_iter().try_for_each(|(launch, records)| {
        follows_the_model(launch, &records.read(rig)?)
            .during(format_args!("over {:?} from {:?}", launch.global, launch.offset))
    })
}

/// Each launch of one kernel has local arguments of its own sizes.
#[case(urCommandBufferAppendKernelLaunchWithArgsExp, Spec)]
fn records_local_memory(rig: &Rig) -> CaseResult {
    let (buffer, kernel) = (rig.command_buffer(Kind::InOrder)?, rig.kernel(&LAUNCH, c"locals")?);
    let (group, sizes) = changing_locals(rig, kernel)?;
    let record = |sizes| {
        let mirrors = Mirrors::new(rig, group)?;
        let args = mirrors.args(sizes);
        buffer.record(&[], |links| buffer.launch(mirrors.launch(kernel, &args), &[], links))?;
        Ok(mirrors)
    };
    let recorded = sizes.into_iter().map(record).collect::<Step<Vec<_>>>()?;
    buffer.finalize()?;
    buffer.run()?;
    recorded.iter().try_for_each(|mirrors| mirrors.are_right(rig))
}

/// Each launch of one kernel has its own sampler, which addresses an image as OpenCL's does.
#[case(urCommandBufferAppendKernelLaunchWithArgsExp, Analogue)]
fn records_samplers(rig: &Rig) -> CaseResult {
    let (buffer, borders) = (rig.command_buffer(Kind::InOrder)?, Border::both(rig)?);
    for border in &borders {
        buffer.record(&[], |links| buffer.launch(border.launch(), &[], links))?;
    }
    buffer.finalize()?;
    buffer.run()?;
    borders.iter().try_for_each(|border| border.is_right(rig))
}

/// A work-group beyond the device's limits, in all or in one dimension, is refused. The spec lists the code
/// without a condition, so we infer this from a plain launch and from `clCommandNDRangeKernelKHR`.
#[case(urCommandBufferAppendKernelLaunchWithArgsExp, Inference)]
fn oversized_group(rig: &Rig) -> CaseResult {
    let buffer = rig.command_buffer(Kind::InOrder)?;
    inferred(refuses_oversized_groups(rig, |launch| buffer.launch(launch, &[], Links::default())))
}

/// A kernel without arguments can be recorded and run, and
/// another command can wait for it.
#[case(urCommandBufferAppendKernelLaunchExp, Spec)]
fn can_be_waited_for(rig: &Rig) -> CaseResult {
    let (buffer, data) = (rig.command_buffer(Kind::Graph)?, zeros(rig)?);
    let point = buffer.record(&[], |links| plain_launch(buffer, links))?;
    buffer.add(data, 5, &[point])?;
    buffer.finalize()?;
    buffer.run()?;
    holds(rig, data, |_| 5, "a command that waits for a launch does not run")
}

/// Asking for the command's handle gives
/// `INVALID_OPERATION` unless the command buffer is updatable.
#[case(urCommandBufferAppendKernelLaunchWithArgsExp, Spec)]
fn handle_needs_updates(rig: &Rig) -> CaseResult {
    let has_the_rule =
        rig.lists("urCommandBufferAppendKernelLaunchExp", Code::ERROR_INVALID_OPERATION);
    require(
        has_the_rule,
        NotApplicable,
        &format!("revision {} has no such rule", rig.revision.name),
    )?;
    let (buffer, command) = (rig.command_buffer(Kind::InOrder)?, Out::new());
    let launch = Launch::new(rig.kernel(&STANDARD, c"nothing")?, &[1], &[]);
    let reply =
        buffer.launch(launch, &[], Links { command: Some(&command), ..Links::default() })?;
    reply.returns(Code::ERROR_INVALID_OPERATION, "a command that cannot be updated gets a handle")
}

/// A kernel among its own alternatives gives
/// `INVALID_VALUE`.
#[case(urCommandBufferAppendKernelLaunchWithArgsExp, Spec)]
fn is_no_alternative(rig: &Rig) -> CaseResult {
    let buffer = rig.command_buffer(Kind::Updatable(Updates::KERNEL_HANDLE))?;
    let kernel = rig.kernel(&STANDARD, c"nothing")?;
    let reply = buffer.launch(Launch::new(kernel, &[1], &[]), &[kernel], Links::default())?;
    reply.returns(Code::ERROR_INVALID_VALUE, "a kernel is accepted as its own alternative")
}
