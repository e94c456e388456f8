//! Each kind of kernel argument, and when it is read.

use urcts_target::Word;

use super::fixtures::reads_after_a_slow_kernel;
use crate::fixtures::{
    launches::{LAUNCH, Mirrors, changing_locals, largest_group},
    prelude::*,
    programs::{holds, runs_as_iota},
    rig::{
        kernel::{KernelArg, Launch, words},
        standard::{STANDARD, racing},
    },
    work::{MAY_DEFER, in_each_queue},
};

/// The size and alignment of OpenCL's widest type, `long16`.
const WIDEST: usize = 128;

fn read_u64(rig: &Rig, buffer: ur_mem_handle_t, count: usize) -> Step<Vec<u64>> {
    Ok(rig.read_buffer(buffer, 8 * count)?.chunks(8).map(u64::from_bytes).collect())
}

/// A kernel without parameters needs no arguments, and its event
/// completes as that of a launch.
#[case(urEnqueueKernelLaunchWithArgsExp, Spec)]
fn no_arguments(rig: &Rig) -> CaseResult {
    let event = rig.start(rig.queue, Launch::new(rig.kernel(&STANDARD, c"nothing")?, &[1], &[]))?;
    rig.wait(&[*event])?;
    let command = rig.named(*event, ur_event_info_t::COMMAND_TYPE)?;
    ensure_eq("the event is of another command", ur_command_t::KERNEL_LAUNCH, command)
}

/// Values of 1 to 16 bytes arrive whole, each at its index,
/// whatever the order of the list.
#[case(urEnqueueKernelLaunchWithArgsExp, Spec)]
fn values(rig: &Rig) -> CaseResult {
    let kernel = rig.kernel(&LAUNCH, c"values")?;
    let model = [
        0x81,
        0x8877_6655_4433_2211,
        0x8382,
        0x8786_8584,
        0x88,
        1,
        2,
        3,
        !0u32 as u64,
        0xbfc0_0000,
    ];
    // Earlier revisions have no list.
    let orders = if rig.sets_args_for("urEnqueueKernelLaunchWithArgsExp") { 1 } else { 2 };
    for reversed in [false, true].into_iter().take(orders) {
        let out = rig.buffer(&[0; 80])?;
        let args = [
            out.into(),
            (model[0] as u8).into(),
            model[1].into(),
            (model[2] as u16).into(),
            (model[3] as u32).into(),
            (model[4] as u8).into(),
            KernelArg::Value(words([1, 2, 3, !0])),
            (-1.5f32).into(),
        ];
        let launch = Launch::new(kernel, &[1], &args);
        if reversed {
            let list = Vec::from_iter(rig.describe_args(&args)?.into_iter().rev());
            rig.launch_described(rig.queue, launch, &list, None)?.ok()?;
        } else {
            rig.launch(rig.queue, launch, None)?.ok()?;
        }
        let seen = read_u64(rig, out, model.len())?;
        let wrong = model.iter().zip(&seen).filter(|(model, seen)| model != seen).count();
        ensure_eq("a kernel receives other values", &model[..], &seen)
            .map_err(|stop| stop.wrong_data(wrong as u64))
            .during(if reversed { "with the list reversed" } else { "with the list in order" })?;
    }
    Ok(())
}

/// Values are copied at the call: launches of one kernel that wait
/// in a queue each keep their own, though the caller reuses its memory.
#[case(urEnqueueKernelLaunchWithArgsExp, Spec)]
fn values_are_captured(rig: &Rig) -> CaseResult {
    in_each_queue(rig, &MAY_DEFER, |queue| captures_values(rig, queue))
}

fn captures_values(rig: &Rig, queue: ur_queue_handle_t) -> CaseResult {
    let kernel = rig.kernel(&STANDARD, c"iota")?;
    let outs = [rig.buffer(&[0; 64])?, rig.buffer(&[0; 64])?, rig.buffer(&[0; 64])?];
    let (mut args, mut global) = ([outs[0].into(), 0u32.into()], [0]);
    let slow = rig.slow(queue, rig.new_buffer(4)?, 1, 0, &[])?;
    let mut overwrite = |out: ur_mem_handle_t, first: u32, items| {
        if let [buffer, KernelArg::Value(value)] = &mut args {
            *buffer = out.into();
            value.copy_from_slice(&first.to_le_bytes());
        }
        global[0] = items;
        rig.launch(queue, Launch { wait: &[*slow], ..Launch::new(kernel, &global, &args) }, None)?
            .ok()
    };
    let launches = [(outs[0], 100, 16), (outs[1], 200, 8), (outs[2], 300, 4)];
    launches.iter().try_for_each(|&(out, first, items)| overwrite(out, first, items as usize))?;
    rig.urQueueFinish(queue)?.ok()?;
    launches.iter().try_for_each(|&(out, first, items)| {
        racing(holds(rig, out, (0..16).map(|i| if i < items { first + i } else { 0 })))
    })
}

/// Buffers are read and written under each access flag, and one
/// buffer may be two arguments.
#[case(urEnqueueKernelLaunchWithArgsExp, Spec)]
fn buffers(rig: &Rig) -> CaseResult {
    use ur_mem_flags_t as Access;
    let kernel = rig.kernel(&STANDARD, c"add")?;
    let (input, out) = (rig.buffer(&words(0..64))?, rig.buffer(&[0; 256])?);
    let (write, read) =
        (KernelArg::Buffer(out, Access::WRITE_ONLY), KernelArg::Buffer(input, Access::READ_ONLY));
    rig.run(Launch::new(kernel, &[64], &[write, read, 500u32.into()]))?;
    holds(rig, out, 500..564)?;
    holds(rig, input, 0..64).during("in the input")?;
    rig.run(Launch::new(kernel, &[32], &[out.into(), out.into(), 100u32.into()]))?;
    holds(rig, out, (600..632).chain(532..564)).during("in place")
}

/// Pointers into each kind of USM are read and written, at the
/// start of an allocation and inside it.
#[case(urEnqueueKernelLaunchWithArgsExp, Spec)]
fn pointers(rig: &Rig) -> CaseResult {
    let (kernel, mut tried) = (rig.kernel(&STANDARD, c"add")?, false);
    for kind in UsmKind::ALL {
        let Some(input) = rig.usm(kind, &words(0..32)).unless_skipped()? else { continue };
        let out = rig.usm(kind, &[0; 128])?;
        let args = [KernelArg::Pointer(out.at(20)), input.into(), 70u32.into()];
        rig.run(Launch::new(kernel, &[16], &args))?;
        let model = words([0; 5].into_iter().chain(70..86).chain([0; 11]));
        same_bytes("a kernel's result is wrong", &model, &rig.read_usm(out)?)
            .during(format_args!("in {kind:?} USM"))?;
        tried = true;
    }
    require(tried, Optional, "the device has no USM")
}

/// Two local arguments and the kernel's own array are separate,
/// shared within a work-group, and may grow between launches.
#[case(urEnqueueKernelLaunchWithArgsExp, Spec)]
fn local_memory(rig: &Rig) -> CaseResult {
    let kernel = rig.kernel(&LAUNCH, c"locals")?;
    let largest = largest_group(rig, kernel)?.max(1);
    [3.min(largest), 64.min(largest)]
        .into_iter()
        .try_for_each(|group| Mirrors::new(rig, group)?.run(rig, kernel, [4 * group; 2]))?;
    // An adapter may share out groups of one in another way, once they outnumber its threads.
    Mirrors::of(rig, 1024, 1)?.run(rig, kernel, [4; 2])
}

/// Each local argument may be larger or smaller than in the kernel's last launch. The sizes of earlier
/// launches do not add up.
#[case(urEnqueueKernelLaunchWithArgsExp, Spec)]
fn local_sizes_change(rig: &Rig) -> CaseResult {
    let kernel = rig.kernel(&LAUNCH, c"locals")?;
    let (group, sizes) = changing_locals(rig, kernel)?;
    sizes.into_iter().try_for_each(|sizes| Mirrors::new(rig, group)?.run(rig, kernel, sizes))
}

/// As in OpenCL, buffers and local memory are aligned for the type
/// that the kernel sees in them, up to the widest.
#[case(urEnqueueKernelLaunchWithArgsExp, Language)]
fn alignment(rig: &Rig) -> CaseResult {
    let (kernel, out) = (rig.kernel(&LAUNCH, c"addresses")?, rig.new_buffer(24)?);
    // Several, so that chance does not align them all.
    for odd in [1, 3, 17, 40, 65, 100] {
        let locals = [odd, WIDEST].map(KernelArg::Local);
        rig.new_buffer(odd)?;
        let args = [[out.into(), rig.buffer(&vec![0; WIDEST * odd])?.into()], locals].concat();
        rig.run(Launch::new(kernel, &[1], &args))?;
        for (address, what) in read_u64(rig, out, 2)?.into_iter().zip(["a buffer", "local memory"])
        {
            let message = format!("{what} is not aligned for its type, as OpenCL has it");
            let expected = format_args!("a multiple of {WIDEST}");
            ensure(address.is_multiple_of(WIDEST as u64), &message, expected, "another address")?;
        }
    }
    Ok(())
}

/// A launch reads its memory only after every event of its wait
/// list, and its own event completes only after its writes.
#[case(urEnqueueKernelLaunchWithArgsExp, Spec)]
fn reads_after_its_wait_list(rig: &Rig) -> CaseResult {
    reads_after_a_slow_kernel(rig, None)
}

/// A value that is far larger than `MAX_PARAMETER_SIZE` is refused, with any code, and the kernel still runs
/// afterwards. No layer can know that limit, so we infer that the adapter keeps to it.
#[case(urEnqueueKernelLaunchWithArgsExp, Inference)]
fn refuses_an_excessive_argument(rig: &Rig) -> CaseResult {
    let limit = rig.number(rig.device, ur_device_info_t::MAX_PARAMETER_SIZE)? as usize;
    require(limit < 1 << 20, NotApplicable, "the device has no limit on arguments")?;
    // No device has a kernel with such a parameter, so `iota` gets it in place of its word.
    let (kernel, value) = (rig.kernel(&STANDARD, c"iota")?, vec![0x5a; limit + (64 << 10)]);
    let args = [rig.new_buffer(4)?.into(), KernelArg::Value(value)];
    let reply = match rig.sets_args_for("urEnqueueKernelLaunchWithArgsExp") {
        true => rig.set_arg(kernel, 1, &args[1]),
        false => rig.launch(rig.queue, Launch::new(kernel, &[1], &args), None),
    }?;
    rig.finish()?;
    runs_as_iota(rig, kernel).during("after an excessive argument")?;
    match reply.code {
        Code::SUCCESS => {
            inferred(Err(reply.miscoded("an excessive argument is accepted", "an error")))
        }
        _ => Ok(()),
    }
}
