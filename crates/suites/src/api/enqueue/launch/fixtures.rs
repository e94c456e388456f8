//! What the cases of launches share.

use crate::fixtures::{
    launches::attempt,
    prelude::*,
    programs::holds,
    rig::{
        kernel::{KernelArg, Launch},
        standard::{STANDARD, racing},
    },
};

/// Sees that the launch gives `code`, and runs nothing.
pub fn is_refused(rig: &Rig, launch: Launch, code: Code, message: &str) -> CaseResult {
    let (reply, records) = attempt(rig, launch)?;
    if ![code, Code::SUCCESS].contains(&reply.code) {
        let mut failure = reply.miscoded("a bad launch is refused with the wrong code", code);
        failure.cause.alias = Some(message.to_owned());
        return Err(failure);
    }
    reply.returns(code, message)?;
    ensure(records.iter().all(|&word| word == 0), "a refused launch runs", "no writes", "writes")
        .harming(Harm::WrongData)
}

/// Sees that a launch reads what a slow kernel in its wait list writes, and has ended when its event has.
pub fn reads_after_a_slow_kernel(
    rig: &Rig,
    properties: Option<&ur_kernel_launch_ext_properties_t>,
) -> CaseResult {
    let kernel = rig.kernel(&STANDARD, c"add")?;
    let [first, second] =
        [rig.add_queue(ur_queue_flags_t(0))?, rig.add_queue(ur_queue_flags_t(0))?];
    // Some drivers order the users of a buffer by themselves, which would hide a missing wait.
    let input: KernelArg = match rig.usm(UsmKind::Device, &[0; 64]).unless_skipped()? {
        Some(usm) => usm.into(),
        None => rig.buffer(&[0; 64])?.into(),
    };
    let out = rig.buffer(&[0; 64])?;
    let args = [out.into(), input.clone(), 2u32.into()];
    let launch = Launch { properties, ..Launch::new(kernel, &[16], &args) };
    // Whatever is slow the first time comes before the slow kernel.
    rig.slow_rounds()?;
    let done = rig.start(second, launch)?;
    rig.wait(&[*done])?;

    let slow = rig.slow(first, input, 16, 40, &[])?;
    let event = rig.start(second, Launch { wait: &[*done, *slow], ..launch })?;
    // Not earlier, since a flush may wait.
    rig.urQueueFlush(first)?.ok()?;
    rig.wait(&[*event])?;
    racing(holds(rig, out, [42; 16]))
}
