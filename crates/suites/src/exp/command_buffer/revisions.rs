//! What earlier revisions promise of command buffers, where that is less than today.

use urcts_target::{
    Target,
    outcome::{CaseResult, NotApplicable, require},
};

/// Whether the revision is from March 2025 or later, by the name of the function that enqueues. Until then
/// `isInOrder` is only a hint, and what happens while a run is pending is left to the adapter.
pub(super) fn promises_order(target: &Target) -> bool {
    !target.revision.api.functions.contains_key("urCommandBufferEnqueueExp")
}

/// A skip unless the revision [`promises_order`].
pub(super) fn require_order(target: &Target) -> CaseResult {
    let reason = format!("revision {} does not promise this order", target.revision.name);
    require(promises_order(target), NotApplicable, &reason)
}

/// Whether an update may change a launch's dimensions. That came with new kernels, in September 2024.
/// Until then `newWorkDim` is zero in an update that keeps the range.
pub(super) fn has_new_dimensions(target: &Target) -> bool {
    target.has_member("ur_exp_command_buffer_update_kernel_launch_desc_t", "hNewKernel")
}
