//! USM whose rows are laid out for an image.

use crate::exp::prelude::*;

/// The pitch covers the width and is aligned as the device says. The allocation covers every row, and
/// holds data.
#[case(urUSMPitchedAllocExp, Spec)]
fn holds_its_rows(rig: &Rig) -> CaseResult {
    let filled = |([width, height], element): ([usize; 2], usize)| {
        let (start, pitch) = rig.pitched([width, height], element)?;
        let unit =
            rig.optional(rig.device, Info::IMAGE_PITCH_ALIGN_EXP)?.unwrap_or(1).max(1) as usize;
        ensure(
            pitch % unit == 0,
            "the pitch is not aligned as the device says",
            format_args!("a multiple of {unit}"),
            pitch,
        )?;
        let (size, query) = (Out::<usize>::new(), ur_usm_alloc_info_t::SIZE);
        rig.urUSMGetMemAllocInfo(rig.context, start, query, size.len(), &*size, Null)?.ok()?;
        let (least, size) = (pitch * (height - 1) + width, size.get("pPropValue")?);
        ensure(size >= least, "the allocation is smaller than its rows", least, size)
            .harming(Harm::Memory)?;
        let bytes = pattern(width as u64, least);
        rig.write_at(start, &bytes).map(|()| (start, bytes))
    };
    let all = [([4, 1], 4), ([132, 7], 4), ([1040, 33], 16)]
        .into_iter()
        .map(filled)
        .collect::<Step<Vec<_>>>()?;
    all.iter().try_for_each(|(start, bytes)| {
        rig.holds_at(*start, bytes, "pitched memory does not keep its data")
    })
}
