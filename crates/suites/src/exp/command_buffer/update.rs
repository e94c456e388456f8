//! Updates of recorded launches.

use std::ptr;

use urcts_kernel::Type;
use urcts_target::Reply;

use super::{
    WORDS, ends_as,
    fixtures::{CommandBuffer, CommandHandle, Kind, Updates, plain_launch},
    holds, kinds,
    revisions::has_new_dimensions,
    zeros,
};
use crate::fixtures::{
    launches::{LAUNCH, Mirrors, Records, changing_locals, follows_the_model, offset_launch},
    prelude::*,
    rig::{
        kernel::{KernelArg, Launch, unless_empty, words},
        program::SharedProgram,
        standard::STANDARD,
    },
};

type Update = ur_exp_command_buffer_update_kernel_launch_desc_t;

const STALE: &str = "a run does not follow the update";
/// Half of a buffer, so that an update can move the range or widen it.
const HALF: u32 = WORDS as u32 / 2;

fn start<T>(list: &[T]) -> *mut T {
    unless_empty(list).map_or(ptr::null_mut(), |list| list.as_ptr().cast_mut())
}

/// An update of `command` that gives it these arguments, by index, and changes nothing else.
fn giving(rig: &Rig, command: CommandHandle, args: &[(u32, KernelArg)]) -> Step<Update> {
    let (mut buffers, mut pointers, mut values) = (Vec::new(), Vec::new(), Vec::new());
    for (index, arg) in rig.keep(args.to_vec()) {
        match arg {
            KernelArg::Buffer(buffer, _) => {
                buffers.push(rig.tagged(ur_exp_command_buffer_update_memobj_arg_desc_t {
                    argIndex: *index,
                    hNewMemObjArg: *buffer,
                    ..Default::default()
                })?);
            }
            KernelArg::Pointer(pointer) => {
                pointers.push(rig.tagged(ur_exp_command_buffer_update_pointer_arg_desc_t {
                    argIndex: *index,
                    pNewPointerArg: ptr::from_ref(pointer).cast(),
                    ..Default::default()
                })?);
            }
            KernelArg::Value(bytes) => {
                values.push(rig.tagged(ur_exp_command_buffer_update_value_arg_desc_t {
                    argIndex: *index,
                    argSize: bytes.len() as _,
                    pNewValueArg: bytes.as_ptr().cast(),
                    ..Default::default()
                })?);
            }
            KernelArg::Local(size) => {
                values.push(rig.tagged(ur_exp_command_buffer_update_value_arg_desc_t {
                    argIndex: *index,
                    argSize: *size as _,
                    ..Default::default()
                })?);
            }
            KernelArg::Sampler(_) => unreachable!("no case updates a sampler"),
        }
    }
    let (buffers, pointers, values) = rig.keep((buffers, pointers, values));
    rig.tagged(Update {
        hCommand: command,
        newWorkDim: has_new_dimensions(rig).into(),
        numNewMemObjArgs: buffers.len() as u32,
        pNewMemObjArgList: start(buffers),
        numNewPointerArgs: pointers.len() as u32,
        pNewPointerArgList: start(pointers),
        numNewValueArgs: values.len() as u32,
        pNewValueArgList: start(values),
        ..Default::default()
    })
}

impl CommandBuffer<'_> {
    fn update(&self, updates: &[Update]) -> Step<Reply> {
        self.rig.urCommandBufferUpdateKernelLaunchExp(self.handle, updates.len() as u32, updates)
    }

    /// Records `iota(out, 100)` over the first half of `out`.
    fn iota(
        &self,
        out: impl Into<KernelArg>,
        others: &[ur_kernel_handle_t],
    ) -> Step<CommandHandle> {
        let (iota, args) = (self.rig.kernel(&STANDARD, c"iota")?, [out.into(), 100u32.into()]);
        let launch = Launch { local: Some(&[1]), ..Launch::new(iota, &[HALF as usize], &args) };
        self.named(|links| self.launch(launch, others, links))
    }
}

/// What `iota` leaves when it runs over the first half.
fn half_from(first: u32) -> impl Fn(u32) -> u32 {
    move |i| if i < HALF { first + i } else { 0 }
}

/// One call gives several commands new values and buffers.
/// What it leaves out stays, and a later update adds to it.
#[case(urCommandBufferUpdateKernelLaunchExp, Spec)]
fn changes_arguments(rig: &Rig) -> CaseResult {
    let buffer = rig.command_buffer(Kind::Updatable(Updates::KERNEL_ARGUMENTS))?;
    let [first, second, third] = [zeros(rig)?, zeros(rig)?, zeros(rig)?];
    let commands = [buffer.iota(first, &[])?, buffer.iota(second, &[])?];
    buffer.finalize()?;
    let value = giving(rig, commands[0], &[(1, 200u32.into())])?;
    buffer.update(&[value, giving(rig, commands[1], &[(0, third.into())])?])?.ok()?;
    buffer.run()?;
    holds(rig, first, half_from(200), STALE)?;
    holds(rig, second, |_| 0, STALE)?;
    holds(rig, third, half_from(100), STALE)?;
    buffer.update(&[giving(rig, commands[0], &[(0, second.into())])?])?.ok()?;
    buffer.run()?;
    holds(rig, second, half_from(200), STALE)
}

/// A USM argument can be replaced.
#[case(urCommandBufferUpdateKernelLaunchExp, Spec)]
fn changes_pointers(rig: &Rig) -> CaseResult {
    let buffer = rig.command_buffer(Kind::Updatable(Updates::KERNEL_ARGUMENTS))?;
    let blank = [0; 4 * WORDS];
    let [old, new] = [rig.usm(UsmKind::Device, &blank)?, rig.usm(UsmKind::Device, &blank)?];
    let command = buffer.iota(old, &[])?;
    buffer.finalize()?;
    buffer.update(&[giving(rig, command, &[(0, new.into())])?])?.ok()?;
    buffer.run()?;
    same_bytes(STALE, &blank, &rig.read_usm(old)?)?;
    same_bytes(STALE, &words((0..WORDS as u32).map(half_from(100))), &rig.read_usm(new)?)
}

/// `sizes(out, first)`: as `iota`, with the size of the group in the upper half of each word.
static SIZES: SharedProgram = SharedProgram::new(|module, _| {
    module.kernel("sizes", |k| {
        let (out, first) = (k.parameter(Type::U32.global()), k.parameter(Type::U32));
        let own = (k.local_size(0) << 16u64) + k.global_id(0);
        out.store(k.global_id(0), first + own.convert(Type::U32));
    })
});

/// The offset and the global and local sizes can be replaced.
#[case(urCommandBufferUpdateKernelLaunchExp, Spec)]
fn changes_the_range(rig: &Rig) -> CaseResult {
    let needed = Updates::GLOBAL_WORK_OFFSET | Updates::GLOBAL_WORK_SIZE | Updates::LOCAL_WORK_SIZE;
    let (buffer, out) = (rig.command_buffer(Kind::Updatable(needed))?, zeros(rig)?);
    let (kernel, args) = (rig.kernel(&SIZES, c"sizes")?, [out.into(), 100u32.into()]);
    let launch = Launch { local: Some(&[1]), ..Launch::new(kernel, &[HALF as usize], &args) };
    let command = buffer.named(|links| buffer.launch(launch, &[], links))?;
    buffer.finalize()?;
    let [offset, global, local] = rig.keep([[12usize], [40], [2]]).each_ref().map(|it| start(it));
    let update = Update {
        newWorkDim: 1,
        pNewGlobalWorkOffset: offset,
        pNewGlobalWorkSize: global,
        pNewLocalWorkSize: local,
        ..giving(rig, command, &[])?
    };
    buffer.update(&[update])?.ok()?;
    buffer.run()?;
    holds(rig, out, |i| if (12..52).contains(&i) { (2 << 16) + 100 + i } else { 0 }, STALE)
}

/// With a new global size and no local size, the adapter chooses the groups anew. The former size would
/// not divide this range.
#[case(urCommandBufferUpdateKernelLaunchExp, Spec)]
fn chooses_new_groups(rig: &Rig) -> CaseResult {
    let reason = format!("in revision {}, a local size must stay given", rig.revision.name);
    require(has_new_dimensions(rig), NotApplicable, &reason)?;
    let needed = Updates::GLOBAL_WORK_SIZE | Updates::LOCAL_WORK_SIZE | Updates::KERNEL_ARGUMENTS;
    let (buffer, ids) =
        (rig.command_buffer(Kind::Updatable(needed))?, rig.kernel(&LAUNCH, c"ids")?);
    let args = Records::new(rig, &[8])?.args();
    let first = Launch { local: Some(&[2]), ..Launch::new(ids, &[8], &args) };
    let command = buffer.named(|links| buffer.launch(first, &[], links))?;
    buffer.finalize()?;
    let launch = Launch::new(ids, &[21], &[]);
    let records = Records::new(rig, launch.global)?;
    let update = Update {
        newWorkDim: 1,
        pNewGlobalWorkSize: start(launch.global),
        ..giving(rig, command, &Vec::from_iter((0..).zip(records.args())))?
    };
    buffer.update(&[update])?.ok()?;
    buffer.run()?;
    follows_the_model(launch, &records.read(rig)?)
}

/// A buffer argument can become null, and a buffer again. As in OpenCL, the kernel then sees a null pointer.
#[case(urCommandBufferUpdateKernelLaunchExp, Spec)]
fn takes_a_null_buffer(rig: &Rig) -> CaseResult {
    let buffer = rig.command_buffer(Kind::Updatable(Updates::KERNEL_ARGUMENTS))?;
    let (out, other) = (zeros(rig)?, zeros(rig)?);
    let args = [out.into(), other.into(), KernelArg::Local(128), KernelArg::Local(128)];
    let launch = Launch::new(rig.kernel(&LAUNCH, c"addresses")?, &[1], &args);
    let command = buffer.named(|links| buffer.launch(launch, &[], links))?;
    buffer.finalize()?;
    [ur_mem_handle_t::NULL, other].into_iter().try_for_each(|given| {
        buffer.update(&[giving(rig, command, &[(1, given.into())])?])?.ok()?;
        buffer.run()?;
        let is_null = rig.read_buffer(out, 8)? == [0; 8];
        let words = |is_null| if is_null { "a null pointer" } else { "a buffer" };
        ensure_eq(STALE, words(given == ur_mem_handle_t::NULL), words(is_null))
            .harming(Harm::WrongData)
    })
}

/// With a new offset and new sizes, a command can have more dimensions or fewer.
#[case(urCommandBufferUpdateKernelLaunchExp, Spec)]
fn changes_the_dimensions(rig: &Rig) -> CaseResult {
    let reason = format!("in revision {}, an update keeps the dimensions", rig.revision.name);
    require(has_new_dimensions(rig), NotApplicable, &reason)?;
    let range = Updates::GLOBAL_WORK_OFFSET | Updates::GLOBAL_WORK_SIZE | Updates::LOCAL_WORK_SIZE;
    let buffer = rig.command_buffer(Kind::Updatable(range | Updates::KERNEL_ARGUMENTS))?;
    let ids = rig.kernel(&LAUNCH, c"ids")?;
    let launch = |count| offset_launch(ids, count);
    let args = Records::new(rig, launch(2).global)?.args();
    let command =
        buffer.named(|links| buffer.launch(Launch { args: &args, ..launch(2) }, &[], links))?;
    buffer.finalize()?;
    [3, 1, 2].map(launch).into_iter().try_for_each(|launch| {
        let records = Records::new(rig, launch.global)?;
        let update = Update {
            newWorkDim: launch.global.len() as u32,
            pNewGlobalWorkOffset: start(launch.offset.unwrap_or_default()),
            pNewGlobalWorkSize: start(launch.global),
            pNewLocalWorkSize: start(launch.local.unwrap_or_default()),
            ..giving(rig, command, &Vec::from_iter((0..).zip(records.args())))?
        };
        buffer.update(&[update])?.ok()?;
        buffer.run()?;
        follows_the_model(launch, &records.read(rig)?)
            .during(format_args!("after an update to {:?}", launch.global))
    })
}

/// A local argument can grow and shrink again and again, while the other stays as it is. We infer that a
/// value argument with a size and no value is local memory, as it is for `clSetKernelArg`.
#[case(urCommandBufferUpdateKernelLaunchExp, Inference)]
fn changes_local_memory(rig: &Rig) -> CaseResult {
    updates_local_memory(rig, |old, new| old != new)
}

/// Both local arguments can be given again and again, in their order. We infer that a value argument with a
/// size and no value is local memory, as it is for `clSetKernelArg`.
#[case(urCommandBufferUpdateKernelLaunchExp, Inference)]
fn renews_all_local_memory(rig: &Rig) -> CaseResult {
    updates_local_memory(rig, |_, _| true)
}

/// `is_given` tells from a local argument's old and new size whether an update names it.
fn updates_local_memory(rig: &Rig, is_given: fn(usize, usize) -> bool) -> CaseResult {
    let buffer = rig.command_buffer(Kind::Updatable(Updates::KERNEL_ARGUMENTS))?;
    let kernel = rig.kernel(&LAUNCH, c"locals")?;
    let (group, sizes) = changing_locals(rig, kernel)?;
    let first = Mirrors::new(rig, group)?;
    let args = first.args(sizes[0]);
    let command = buffer.named(|links| buffer.launch(first.launch(kernel, &args), &[], links))?;
    buffer.finalize()?;
    for pair in sizes.windows(2) {
        let mirrors = Mirrors::new(rig, group)?;
        let args = mirrors.new_args(pair[1], [0, 1].map(|at| is_given(pair[0][at], pair[1][at])));
        if let Err(refusal) = buffer.update(&[giving(rig, command, &args)?])?.ok() {
            return inferred(Err(refusal));
        }
        buffer.run()?;
        mirrors.are_right(rig)?;
    }
    Ok(())
}

/// A command can become one of its alternative kernels, with
/// new arguments. Any other kernel gives `INVALID_VALUE`.
#[case(urCommandBufferUpdateKernelLaunchExp, Spec)]
fn changes_the_kernel(rig: &Rig) -> CaseResult {
    let needed = Updates::KERNEL_HANDLE | Updates::KERNEL_ARGUMENTS;
    let (buffer, out) = (rig.command_buffer(Kind::Updatable(needed))?, zeros(rig)?);
    let add = rig.kernel(&STANDARD, c"add")?;
    let command = buffer.iota(out, &[add])?;
    buffer.finalize()?;
    buffer.run()?;
    let args = giving(rig, command, &[(0, out.into()), (1, out.into()), (2, 50u32.into())])?;
    buffer.update(&[Update { hNewKernel: add, ..args }])?.ok()?;
    buffer.run()?;
    holds(rig, out, half_from(150), STALE)?;
    let reply = buffer.update(&[Update { hNewKernel: rig.kernel(&STANDARD, c"add")?, ..args }])?;
    reply.returns(Code::ERROR_INVALID_VALUE, "a kernel that is no alternative is not refused")
}

/// A run that is already enqueued keeps the old arguments.
#[case(urCommandBufferUpdateKernelLaunchExp, Spec)]
fn spares_earlier_runs(rig: &Rig) -> CaseResult {
    let buffer = rig.command_buffer(Kind::Updatable(Updates::KERNEL_ARGUMENTS))?;
    let [old, new, idle] = [zeros(rig)?, zeros(rig)?, zeros(rig)?];
    buffer.slow(idle, 0, &[])?;
    let command = buffer.iota(old, &[])?;
    buffer.finalize()?;
    buffer.enqueue(rig.queue)?;
    buffer.update(&[giving(rig, command, &[(0, new.into()), (1, 200u32.into())])?])?.ok()?;
    buffer.run()?;
    ends_as(rig, old, half_from(100), "an update changes a run that was enqueued before it")?;
    holds(rig, new, half_from(200), STALE)
}

/// Before finalization it gives `INVALID_OPERATION`. Other
/// dimensions without a new size and offset give `INVALID_VALUE`, and a command of another command
/// buffer `INVALID_COMMAND_BUFFER_COMMAND_HANDLE_EXP`.
#[case(urCommandBufferUpdateKernelLaunchExp, Spec)]
fn refuses_misuse(rig: &Rig) -> CaseResult {
    let kind = Kind::Updatable(Updates::KERNEL_ARGUMENTS);
    let (own, other, out) = (rig.command_buffer(kind)?, rig.command_buffer(kind)?, zeros(rig)?);
    let update = giving(rig, own.iota(out, &[])?, &[(1, 200u32.into())])?;
    let foreign = Update { hCommand: other.iota(out, &[])?, ..update };
    own.update(&[update])?.returns(
        Code::ERROR_INVALID_OPERATION,
        "an update before finalization is not refused as the spec says",
    )?;
    own.finalize()?;
    other.finalize()?;
    let reply = own.update(&[Update { newWorkDim: 2, ..update }])?;
    reply.returns(
        if has_new_dimensions(rig) {
            Code::ERROR_INVALID_VALUE
        } else {
            Code::ERROR_INVALID_OPERATION
        },
        "other dimensions without a range are not refused as the spec says",
    )?;
    // Where the function takes no command buffer, no command is another's.
    if rig.declared(reply.function)?.0.position("hCommandBuffer").is_none() {
        return Ok(());
    }
    own.update(&[foreign])?
        .returns(NO_LAUNCH, "another command buffer's command is not refused as the spec says")
}

const NO_LAUNCH: Code = Code::ERROR_INVALID_COMMAND_BUFFER_COMMAND_HANDLE_EXP;

/// Every kind of command has a handle, and one that is no
/// launch gives `INVALID_COMMAND_BUFFER_COMMAND_HANDLE_EXP`.
#[case(urCommandBufferUpdateKernelLaunchExp, Spec)]
fn takes_only_launches(rig: &Rig) -> CaseResult {
    let it = rig.command_buffer(Kind::Updatable(Updates::KERNEL_ARGUMENTS))?;
    let others = kinds::transfers(rig)?;
    it.named(|links| plain_launch(it, links))?;
    let handles = others.map(|append| it.named(|links| append(it, links)).unless_skipped());
    let handles = handles.into_iter().collect::<Step<Vec<_>>>()?;
    require(handles.iter().any(Option::is_some), NotApplicable, "no other command has a handle")?;
    it.finalize()?;
    handles.into_iter().flatten().try_for_each(|handle| {
        let reply = it.update(&[giving(rig, handle, &[])?])?;
        reply.returns(NO_LAUNCH, "an update of what is no launch is not refused as the spec says")
    })
}
