//! USM allocations and pools.

mod allocate;
pub mod device;
pub mod free;
pub mod host;
pub mod info;
pub mod pool;
pub mod shared;

use super::prelude::*;

/// The kinds that the device has; a skip if it has none.
pub fn kinds(cx: &Cx) -> Step<Vec<UsmKind>> {
    let mut kinds = Vec::new();
    for kind in UsmKind::ALL {
        kinds.extend(kind.is_supported(cx)?.then_some(kind));
    }
    require(!kinds.is_empty(), Optional, "the device has no USM").map(|()| kinds)
}

pub fn each_kind(cx: &Cx, check: impl Fn(UsmKind) -> Verdict) -> Verdict {
    kinds(cx)?.into_iter().try_for_each(|kind| check(kind).during(format_args!("for {kind:?} USM")))
}
