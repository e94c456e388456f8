//! One small command of each kind.

use urcts_target::Reply;

use super::{
    fixtures::{CommandBuffer, Links, append, plain_launch},
    zeros,
};
use crate::fixtures::{
    prelude::*,
    rig::{kernel::Launch, standard::STANDARD},
};

/// Appends one command.
pub(super) type Appender<'a> = Box<dyn Fn(CommandBuffer, Links) -> Step<Reply> + 'a>;

/// All but the launches. They share their memory, so they must not run at once.
#[rustfmt::skip]
pub(super) fn transfers(rig: &Rig) -> Step<[Appender<'_>; 11]> {
    // CUDA has no single command for a fill with a pattern of eight bytes.
    let (a, b, host, unit) = (zeros(rig)?, zeros(rig)?, rig.blank(8).at(0), &[1u8; 8][..]);
    let at = ur_rect_offset_t::default();
    let all = ur_rect_region_t { width: 8, height: 1, depth: 1 };
    let usm = || rig.new_usm(UsmKind::Shared, 8).map(|usm| usm.at(0));
    let (flags, advice) = (ur_usm_migration_flags_t::HOST_TO_DEVICE, ur_usm_advice_flags_t::DEFAULT);
    Ok([
        Box::new(move |it, links| append!(it, urCommandBufferAppendMemBufferCopyExp(a, b, 0, 0, 8), links)),
        Box::new(move |it, links| append!(it, urCommandBufferAppendMemBufferWriteExp(a, 0, 8, host), links)),
        Box::new(move |it, links| append!(it, urCommandBufferAppendMemBufferReadExp(a, 0, 8, host), links)),
        Box::new(move |it, links| append!(it, urCommandBufferAppendMemBufferFillExp(a, unit, 8, 0, 8), links)),
        Box::new(move |it, links| append!(it, urCommandBufferAppendMemBufferCopyRectExp(a, b, at, at, all, 8, 8, 8, 8), links)),
        Box::new(move |it, links| append!(it, urCommandBufferAppendMemBufferWriteRectExp(a, at, at, all, 8, 8, 8, 8, host), links)),
        Box::new(move |it, links| append!(it, urCommandBufferAppendMemBufferReadRectExp(a, at, at, all, 8, 8, 8, 8, host), links)),
        Box::new(move |it, links| append!(it, urCommandBufferAppendUSMMemcpyExp(usm()?, usm()?, 8), links)),
        Box::new(move |it, links| append!(it, urCommandBufferAppendUSMFillExp(usm()?, unit, 1, 8), links)),
        Box::new(move |it, links| append!(it, urCommandBufferAppendUSMPrefetchExp(usm()?, 8, flags), links)),
        Box::new(move |it, links| append!(it, urCommandBufferAppendUSMAdviseExp(usm()?, 8, advice), links)),
    ])
}

/// The transfers, and a launch through each of the two functions.
pub(super) fn all(rig: &Rig) -> Step<Vec<Appender<'_>>> {
    let nothing = rig.kernel(&STANDARD, c"nothing")?;
    let launches: [Appender; 2] = [
        Box::new(plain_launch),
        Box::new(move |it, links| it.launch(Launch::new(nothing, &[1], &[]), &[], links)),
    ];
    Ok(transfers(rig)?.into_iter().chain(launches).collect())
}
