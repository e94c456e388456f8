//! Copying USM without a queue.

use super::prelude::*;
use crate::fixtures::rig::{host::peek, standard::racing, usm_kinds};

#[distributed_slice(FEATURES)]
static FEATURE: Feature = Feature {
    callable: All,
    ..Feature::new(
        "exp_usm_context_memcpy",
        &[(queried("copies without a queue", Info::USM_CONTEXT_MEMCPY_SUPPORT_EXP), All)],
    )
};

/// Between any two kinds of USM it copies just the range, and is done when it returns.
#[case(urUSMContextMemcpyExp, Spec)]
fn copies_between_all_kinds(rig: &Rig) -> CaseResult {
    const BYTES: usize = 70_001;
    const WRONG: &str = "a copy without a queue gives other bytes";
    rig.require_for("urUSMContextMemcpyExp")?;
    let (kinds, source, before) = (usm_kinds(rig)?, pattern(1, BYTES), pattern(2, BYTES));
    let model = [&before[..7], &source[3..BYTES - 9], &before[BYTES - 5..]].concat();
    for (&reads, &writes) in
        kinds.iter().flat_map(|reads| kinds.iter().map(move |writes| (reads, writes)))
    {
        let (from, to) = (rig.usm(reads, &source)?, rig.usm(writes, &before)?);
        rig.urUSMContextMemcpyExp(rig.context, to.at(7), from.at(3), BYTES - 12)?.ok()?;
        let actual = match writes {
            UsmKind::Device => rig.read_usm(to)?,
            // SAFETY: the host may read this kind, and no command is running.
            _ => unsafe { peek(to.pointer, BYTES) },
        };
        same_bytes(WRONG, &model, &actual)
            .during(format_args!("from {reads:?} to {writes:?} USM"))?;
    }
    Ok(())
}

/// A copy between device allocations is done when the call returns, even one that takes a while: a command
/// that follows at once sees its last bytes.
#[case(urUSMContextMemcpyExp, Spec)]
fn is_done_on_return(rig: &Rig) -> CaseResult {
    const TAIL: usize = 64;
    rig.require_for("urUSMContextMemcpyExp")?;
    let size =
        (rig.number(rig.device, Info::MAX_MEM_ALLOC_SIZE)? as usize / 4).clamp(TAIL, 32 << 20);
    let [from, to] = [rig.new_usm(UsmKind::Device, size)?, rig.new_usm(UsmKind::Device, size)?];
    (1..=4).try_for_each(|seed| {
        let tail = pattern(seed, TAIL);
        rig.write_at(from.at(size - TAIL), &tail)?;
        rig.urUSMContextMemcpyExp(rig.context, to.pointer, from.pointer, size)?.ok()?;
        racing(rig.holds_at(
            to.at(size - TAIL),
            &tail,
            "a copy without a queue is not done on its return",
        ))
    })
}
