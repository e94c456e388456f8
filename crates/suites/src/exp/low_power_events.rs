//! The barrier that takes properties.

use super::prelude::*;
use crate::fixtures::work::{Delay, IN_ORDER, LateWrite};

#[distributed_slice(FEATURES)]
static FEATURE: Feature = Feature {
    callable: All,
    ..Feature::new(
        "exp_low_power_events",
        &[(tested("extended barriers", has_extended_barriers), All)],
    )
};

#[distributed_slice(EXPERIMENTAL_COMMANDS)]
static BARRIER: Command = Command {
    function: "urEnqueueEventsWaitWithBarrierExt",
    kind: ur_command_t::EVENTS_WAIT_WITH_BARRIER,
    reads: Memory::Nothing,
    writes: Memory::Nothing,
    enqueue: |s, c| {
        s.rig.urEnqueueEventsWaitWithBarrierExt(c.queue, Null, c.count, c.waits, c.null_event())
    },
};

/// Such a barrier is also what signals a reusable event.
fn has_extended_barriers(cx: &Cx) -> Step<bool> {
    Ok(cx.advertises(Info::LOW_POWER_EVENTS_SUPPORT_EXP)?
        || cx.advertises(Info::REUSABLE_EVENTS_SUPPORT_EXP)?)
}

/// The hint changes nothing that can be seen, whether the barrier or its queue has it: a wait for the
/// barrier's event ends after the earlier commands.
#[case(urEnqueueEventsWaitWithBarrierExt, Spec)]
fn waits_at_low_power(rig: &Rig) -> CaseResult {
    rig.require_feature(Info::LOW_POWER_EVENTS_SUPPORT_EXP, "low-power events")?;
    let hint = ur_exp_enqueue_ext_flags_t::LOW_POWER_EVENTS_SUPPORT;
    let flags =
        ur_exp_enqueue_ext_flags_t(rig.translate(ur_exp_enqueue_ext_flags_t::NAME, hint.0)?);
    let properties = [rig.tagged(ur_exp_enqueue_ext_properties_t { flags, ..Default::default() })?];
    let delay = Delay::new(rig)?;
    let ways =
        [(IN_ORDER, Some(&properties[..])), (ur_queue_flags_t::LOW_POWER_EVENTS_SUPPORT_EXP, None)];
    ways.into_iter().try_for_each(|(mode, properties)| {
        let queue = rig.add_queue(mode)?;
        delay.until_telling(|| {
            let (write, out) = (LateWrite::enqueue(&delay, queue)?, Out::holding(0));
            rig.urEnqueueEventsWaitWithBarrierExt(queue, properties, 0, Null, &out)?.ok()?;
            delay.gauge_now()?;
            rig.wait(&[*rig.made(&out, "phEvent")?])?;
            write.is_done("a low-power event completes before the commands ahead of it")
        })
    })
}
