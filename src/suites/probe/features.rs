//! Whether the suite can make a valid call of a function on this device.

use urcts_spec::Function;

use crate::{
    outcome::{Untested, Verdict, require},
    suites::{Cx, support},
};

/// A part of a function's name, and what its valid call would need.
const BEYOND_THE_SUITE: [(&str, &str); 2] = [
    ("HostPipe", "the suite's programs have no pipe"),
    ("AppendNativeCommand", "the suite has no native command to append"),
];

/// A part of the name of each experimental function that has a valid call.
const CALLABLE: [&str; 17] = [
    "CommandBuffer",
    "urBindlessImagesMipmap",
    "urBindlessImagesImage",
    "urBindlessImagesGetImage",
    // Sampled and unsampled.
    "ampledImage",
    "urDeviceWaitExp",
    "urEnqueueHostTaskExp",
    "urEnqueueNativeCommandExp",
    "urEnqueueTimestamp",
    "urEnqueueEventsWaitWithBarrierExt",
    "urEventCreateExp",
    "urProgramBuildExp",
    "urProgramCompileExp",
    "urProgramLinkExp",
    "urUSMContextMemcpyExp",
    "PeerAccessGetInfo",
    "urEnqueueKernelLaunchWithArgsExp",
];

/// A skip, with the reason, if no valid call of `function` can be made on this device.
pub(super) fn check(cx: &Cx, function: &Function) -> Verdict {
    support::require_features(cx, function)?;
    for (part, reason) in BEYOND_THE_SUITE {
        require(!function.name.contains(part), Untested, reason)?;
    }
    let is_known =
        support::is_core(function) || CALLABLE.iter().any(|part| function.name.contains(part));
    require(is_known, Untested, "the suite has no valid call of this experimental function")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::target::built;

    #[test]
    fn the_tables_name_only_what_the_spec_has() {
        for part in CALLABLE.into_iter().chain(BEYOND_THE_SUITE.map(|row| row.0)) {
            assert!(built().functions.keys().any(|name| name.contains(part)), "{part}");
        }
    }
}
