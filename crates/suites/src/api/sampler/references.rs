//! A sampler's reference count.

use super::{ANY, is_reported};
use crate::fixtures::{prelude::*, rig::lifetime};

/// The count goes up by one.
#[case(urSamplerRetain, Spec)]
fn adds_a_reference(rig: &Rig) -> CaseResult {
    lifetime::adds_a_reference(rig, *rig.new_sampler(rig.context, ANY)?)
}

/// The count goes down by one, and the sampler lasts while a reference is left.
#[case(urSamplerRelease, Spec)]
fn removes_a_reference(rig: &Rig) -> CaseResult {
    let sampler = rig.new_sampler(rig.context, ANY)?;
    lifetime::removes_a_reference(rig, sampler, |sampler| is_reported(rig, ANY, sampler))
}

/// A released sampler keeps no reference to its context, which would leak.
#[case(urSamplerRelease, Inference)]
fn lets_go_of_the_context(cx: &Cx) -> CaseResult {
    let context = cx.new_context(&[cx.device])?;
    lifetime::lets_go_of_parent(cx, *context, || cx.new_sampler(*context, ANY))
}

/// Simultaneous threads may retain and release samplers of their own.
#[case(urSamplerRelease, Spec)]
fn simultaneous_calls(rig: &Rig) -> CaseResult {
    lifetime::keeps_own_counts_among_threads(rig, || {
        Ok(**rig.keep(rig.new_sampler(rig.context, ANY)?))
    })
}
