//! Arguments, address spaces, barriers and the work-item functions.

mod arguments;
mod barriers;
mod copies;
mod spaces;
mod work_items;

use urcts_target::Effort;

use crate::fixtures::rig::Rig;

/// The numbers of lanes that a case covers.
fn widths(rig: &Rig) -> Vec<u8> {
    rig.selection.effort.width.map_or(Effort::WIDTHS.into(), |width| vec![width])
}
