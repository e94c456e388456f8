//! `urKernelSetArg*` and the launches without a list of arguments, which revisions up to 2026.1 have.

use urcts_target::Arg;

use crate::fixtures::{
    launches::{LAUNCH, Mirrors, changing_locals},
    prelude::*,
    programs::holds,
    rig::{
        kernel::{KernelArg, Launch, words},
        standard::STANDARD,
    },
};

const PLAIN: &str = "urEnqueueKernelLaunch";

fn require_plain_launch(rig: &Rig) -> CaseResult {
    let is_kept = rig.revision.api.functions.contains_key(PLAIN);
    require(is_kept, NotApplicable, &format!("the revision has no {PLAIN}"))
}

/// Launches with the arguments that the kernel has, and waits for the end.
fn run_as_set(rig: &Rig, launch: Launch) -> CaseResult {
    rig.launch_as_set(PLAIN, rig.queue, launch, None)?.ok()?;
    rig.finish()
}

/// On a revision that still has `urKernelSetArg*` and `urEnqueueKernelLaunch`, those launch kernels too.
#[case(urEnqueueKernelLaunchWithArgsExp, Spec)]
fn older_functions_agree(rig: &Rig) -> CaseResult {
    require_plain_launch(rig)?;
    let (kernel, out) = (rig.kernel(&STANDARD, c"iota")?, rig.buffer(&[0; 64])?);
    let args = [out.into(), 9u32.into()];
    let launch =
        Launch { offset: Some(&[4]), local: Some(&[1]), ..Launch::new(kernel, &[8], &args) };
    let event = rig.event(|event| rig.set_args_and_launch(rig.queue, launch, Some(event)))?;
    rig.wait(&[*event])?;
    holds(rig, out, [0; 4].into_iter().chain(13..21).chain([0; 4]))
}

/// On a revision with `urKernelSetArgMemObj`, its properties are optional.
#[case(urEnqueueKernelLaunchWithArgsExp, Spec)]
fn older_buffers_need_no_properties(rig: &Rig) -> CaseResult {
    require_plain_launch(rig)?;
    let (kernel, out) = (rig.kernel(&STANDARD, c"iota")?, rig.buffer(&[0; 64])?);
    let args = [kernel.0 as u64, 0, 0, out.0 as u64].map(Arg::Word);
    rig.call("urKernelSetArgMemObj", &args)?.ok()?;
    rig.set_arg(kernel, 1, &9u32.into())?.ok()?;
    run_as_set(rig, Launch::new(kernel, &[16], &[]))?;
    holds(rig, out, 9..25)
}

/// On a revision with `urKernelSetArg*`, arguments may be set in any order, and each stays until it is set
/// again, as with `clSetKernelArg`. That holds for local memory too.
#[case(urEnqueueKernelLaunchWithArgsExp, Analogue)]
fn older_arguments_stay_set(rig: &Rig) -> CaseResult {
    require_plain_launch(rig)?;
    let kernel = rig.kernel(&LAUNCH, c"locals")?;
    let (group, sizes) = changing_locals(rig, kernel)?;
    let mut former = [0; 2];
    // The first pair comes twice, so that one launch changes only its buffer.
    for sizes in [sizes[0]].into_iter().chain(sizes.into_iter().take(5)) {
        let mirrors = Mirrors::new(rig, group)?;
        let args = mirrors.new_args(sizes, [0, 1].map(|at| former[at] != sizes[at]));
        for (at, arg) in args.iter().rev() {
            rig.set_arg(kernel, (*at).into(), arg)?.ok()?;
        }
        run_as_set(rig, mirrors.launch(kernel, &[]))?;
        mirrors.are_right(rig).during(format_args!("from {former:?} to {sizes:?} local bytes"))?;
        former = sizes;
    }
    Ok(())
}

/// On a revision with a cooperative or a custom launch, each runs a kernel once. An adapter may lack them,
/// and we infer that it says so with `UNSUPPORTED_FEATURE`.
#[case(urEnqueueKernelLaunchWithArgsExp, Spec)]
fn older_special_launches_agree(rig: &Rig) -> CaseResult {
    let names = ["urEnqueueCooperativeKernelLaunchExp", "urEnqueueKernelLaunchCustomExp"];
    let mut has_run = false;
    for name in names.into_iter().filter(|name| rig.declared(name).is_ok()) {
        let (kernel, data) = (rig.kernel(&STANDARD, c"add")?, rig.buffer(&words(0..4))?);
        let args: [KernelArg; 3] = [data.into(), data.into(), 10u32.into()];
        let launch = Launch { local: Some(&[4]), ..Launch::new(kernel, &[4], &args) };
        rig.set_args(launch)?;
        let reply = rig.launch_as_set(name, rig.queue, launch, None)?;
        match reply.code {
            Code::ERROR_UNSUPPORTED_FEATURE => continue,
            Code::SUCCESS => has_run = true,
            _ => return inferred(reply.ok()),
        }
        rig.finish()?;
        holds(rig, data, 10..14).during(format_args!("after {name}"))?;
    }
    require(has_run, NotApplicable, "the adapter has no former cooperative or custom launch")
}
