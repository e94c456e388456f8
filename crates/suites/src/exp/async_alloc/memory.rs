//! The memory that enqueued allocations give, and when a free takes it back.

use urcts_target::outcome::Ground;

use super::fixtures::Pool;
use crate::{
    declare::{Catalogue, Heading, Setting},
    exp::prelude::*,
    fixtures::{
        rig::{host::peek, lifetime::after_release},
        work::{DATA, Delay, IN_ORDER, SIZE, STALE, has_arrived},
    },
};

fn gives_usable_memory(rig: &Rig, kind: UsmKind) -> CaseResult {
    // Nothing waits between an allocation and the write that follows it in the queue.
    let filled = |size: usize| {
        let (start, bytes) =
            (*rig.allocate_in(rig.queue, (kind, Pool::NULL, size))?, pattern(size as u64, size));
        rig.urEnqueueUSMMemcpy(rig.queue, false, start, rig.host(&bytes), size, 0, Null, Null)?
            .ok()?;
        Ok((start, bytes))
    };
    let all =
        [1, 255, SIZE, SIZE, 4099, 70_001].into_iter().map(filled).collect::<Step<Vec<_>>>()?;
    listing::distinct(
        "two allocations have one address",
        &Vec::from_iter(all.iter().map(|it| it.0)),
    )?;
    for (start, bytes) in &all {
        rig.holds_at(*start, bytes, "an enqueued allocation does not keep its data")?;
    }
    let (start, bytes) = &all[2];
    let expected = match kind {
        UsmKind::Host => ur_usm_type_t::HOST,
        UsmKind::Device => ur_usm_type_t::DEVICE,
        UsmKind::Shared => ur_usm_type_t::SHARED,
    };
    ensure_eq("an enqueued allocation is of another kind", expected, rig.usm_type(*start)?)?;
    if kind != UsmKind::Device {
        // SAFETY: the host may use this kind, and the queue has finished.
        same_bytes("the host sees other data", bytes, &unsafe { peek(*start, SIZE) })?;
    }
    rig.kernel_reaches(*start, "a kernel cannot use an enqueued allocation")
        .unless_skipped()
        .map(drop)
}

#[cases]
fn allocations(catalogue: &mut Catalogue<'_>) {
    let description = "Allocations of several sizes are of their kind, and apart from one another. The next \
        command of the queue can use each, as can a kernel and, unless it is the device's, the host.";
    for kind in UsmKind::ALL {
        let heading = Heading { name: "gives_usable_memory", description, ground: Ground::Spec };
        let body = Rig::body(Box::new(move |rig| gives_usable_memory(rig, kind)));
        catalogue.add_api(&format!("urEnqueueUSM{kind:?}AllocExp"), heading, body);
    }
}

/// The commands before a free still have the memory, while another queue allocates and writes as much.
#[case(urEnqueueUSMFreeExp, Spec)]
fn spares_earlier_commands(rig: &Rig) -> CaseResult {
    rig.require_for("urEnqueueUSMFreeExp")?;
    let (delay, queue, wanted) =
        (Delay::new(rig)?, rig.add_queue(IN_ORDER)?, (UsmKind::Device, Pool::NULL, SIZE));
    delay.until_telling(|| {
        let (start, copy) =
            (rig.allocate_in(rig.queue, wanted)?, rig.new_usm(UsmKind::Device, SIZE)?);
        rig.write_at(*start, &DATA)?;
        delay.enqueue(queue)?;
        rig.urEnqueueUSMMemcpy(queue, false, copy.pointer, *start, SIZE, 0, Null, Null)?.ok()?;
        rig.urEnqueueUSMFreeExp(queue, Pool::NULL, start.take(), 0, Null, Null)?.ok()?;
        rig.urQueueFlush(queue)?.ok()?;
        rig.write_at(*rig.allocate_in(rig.queue, wanted)?, &STALE)?;
        delay.gauge_now()?;
        rig.urQueueFinish(queue)?.ok()?;
        has_arrived("memory is given out again before its free has run", &rig.read_usm(copy)?)
            .map_err(after_release)
    })
}

/// In one queue, allocations that follow frees may take their memory. Each still has its own data for the
/// commands between its allocation and its free.
#[case(urEnqueueUSMFreeExp, Spec)]
fn may_be_followed_by_reuse(rig: &Rig) -> CaseResult {
    const ROUNDS: usize = 16;
    rig.require_for("urEnqueueUSMFreeExp")?;
    let (queue, bytes) = (rig.add_queue(IN_ORDER)?, pattern(1, ROUNDS * SIZE));
    let (from, to) =
        (rig.usm(UsmKind::Device, &bytes)?, rig.usm(UsmKind::Device, &[0; ROUNDS * SIZE])?);
    let copy = |to, from| rig.urEnqueueUSMMemcpy(queue, false, to, from, SIZE, 0, Null, Null)?.ok();
    Delay::new(rig)?.enqueue(queue)?;
    for at in (0..ROUNDS).map(|round| round * SIZE) {
        let start = rig.allocate_in(queue, (UsmKind::Device, Pool::NULL, SIZE))?;
        copy(*start, from.at(at))?;
        copy(to.at(at), *start)?;
        rig.urEnqueueUSMFreeExp(queue, Pool::NULL, start.take(), 0, Null, Null)?.ok()?;
    }
    rig.urQueueFinish(queue)?.ok()?;
    rig.holds_at(to.pointer, &bytes, "an allocation loses its data before its free")
        .map_err(after_release)
}
