//! What the cases of data commands share.

use super::{LARGE, SIZE, SPANS, fills};
use crate::fixtures::{
    prelude::*,
    script::{At, Command, Script, Storage, Wait},
};

pub fn fill_with(rig: &Rig, place: Storage, units: &[usize]) -> CaseResult {
    fills(units).try_for_each(|[unit, offset, size]| {
        Script::check(rig, &[place], &[Command::Fill { to: At(0, offset), unit, size }])
    })
}

/// Copies each span, and most of a large place, between places that `from` and `to` give for a size.
pub fn spans(
    rig: &Rig,
    from: impl Fn(usize) -> Storage,
    to: impl Fn(usize) -> Storage,
) -> CaseResult {
    let copy = |[source, target, size]: [usize; 3]| {
        [Command::Copy { from: At(0, source), to: At(1, target), size }]
    };
    SPANS
        .into_iter()
        .try_for_each(|span| Script::check(rig, &[from(SIZE), to(SIZE)], &copy(span)))?;
    let large = [from(LARGE), to(LARGE)];
    // Managed memory is slow to migrate.
    if large.iter().any(|place| matches!(place, Storage::Usm(UsmKind::Shared, _))) {
        return Ok(());
    }
    Script::new(&large, &copy([1, 2, LARGE - 5]), Wait::Event).run_shown(rig)
}

pub fn has_fill_2d(rig: &Rig) -> Step<bool> {
    Ok(rig.number(rig.context, ur_context_info_t::USM_FILL2D_SUPPORT)? != 0)
}

pub fn has_memcpy_2d(rig: &Rig) -> Step<bool> {
    Ok(rig.number(rig.context, ur_context_info_t::USM_MEMCPY2D_SUPPORT)? != 0)
}
