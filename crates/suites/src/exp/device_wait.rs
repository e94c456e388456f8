//! Waiting for all of a device's work.

use super::prelude::*;
use crate::fixtures::work::{Delay, IN_ORDER, LateWrite, OUT_OF_ORDER};

#[distributed_slice(FEATURES)]
static FEATURE: Feature = Feature {
    callable: All,
    ..Feature::new(
        "exp_device_wait",
        &[(queried("device-wide wait", Info::DEVICE_WAIT_SUPPORT_EXP), All)],
    )
};

/// It waits for slow work in each kind of queue and in another context, none of which was flushed.
#[case(urDeviceWaitExp, Spec)]
fn waits_for_every_queue(rig: &Rig) -> CaseResult {
    rig.require_for("urDeviceWaitExp")?;
    let context = rig.new_context(&[rig.device])?;
    let other = Rig::in_context(rig, *context)?;
    let (own, foreign) = (Delay::new(rig)?, Delay::of_copies(&other)?);
    let places = [
        (&own, IN_ORDER, "in order"),
        (&own, OUT_OF_ORDER, "out of order"),
        (&foreign, IN_ORDER, "of another context"),
    ];
    places.into_iter().try_for_each(|(delay, mode, which)| {
        let Some(queue) = delay.rig.add_queue(mode).unless_skipped()? else { return Ok(()) };
        let waited = delay.until_telling(|| {
            let write = LateWrite::enqueue(delay, queue)?;
            delay.gauge_now()?;
            rig.urDeviceWaitExp(rig.device)?.ok()?;
            write.is_done("a wait for the device returns before a command has ended")
        });
        waited.during(format_args!("in a queue {which}"))
    })
}
