//! Freeing USM.

use std::mem::ManuallyDrop;

use super::allocate::{Request, write};
use crate::fixtures::{
    prelude::*,
    rig::{Usm, each_usm_kind, lifetime::outlasts},
    script::backlog,
};

const SIZE: usize = 4096;

fn free(rig: &Rig, usm: Usm) -> CaseResult {
    rig.urUSMFree(rig.context, ManuallyDrop::new(usm).pointer)?.ok()
}

/// Each kind can be freed, and the allocations around it keep their data.
#[case(urUSMFree, Spec)]
fn frees_only_its_allocation(rig: &Rig) -> CaseResult {
    each_usm_kind(rig, |kind| {
        let bytes = pattern(1, SIZE);
        let before = rig.usm(kind, &bytes)?;
        let middle = Request::new(kind, SIZE).owned(rig)?;
        let after = rig.usm(kind, &bytes)?;
        free(rig, middle)?;
        rig.usm(kind, &pattern(2, SIZE))?;
        [before, after].into_iter().try_for_each(|usm| {
            outlasts("freeing one allocation changes another", &bytes, &rig.read_usm(usm)?)
        })
    })
}

/// It waits for a command that reads the memory and is still in its queue.
#[case(urUSMFree, Spec)]
fn waits_for_commands(rig: &Rig) -> CaseResult {
    each_usm_kind(rig, |kind| {
        let (bytes, target) = (pattern(1, SIZE), rig.blank(SIZE));
        let usm = Request::new(kind, SIZE).owned(rig)?;
        write(rig, usm.pointer, &bytes)?;
        backlog(rig)?;
        rig.urEnqueueUSMMemcpy(rig.queue, false, target, usm.pointer, SIZE, 0, Null, Null)?.ok()?;
        rig.urQueueFlush(rig.queue)?.ok()?;
        free(rig, usm)?;
        let message = "the call returns before a command that uses the memory has finished";
        same_bytes(message, &bytes, &target.checked_bytes()?).map_err(|mut stop| {
            // How far the command has come is a matter of chance.
            stop.cause.extent = None;
            stop
        })
    })
}
