//! Arguments, address spaces, barriers and the work-item functions.

pub mod arguments;
pub mod barriers;
mod copies;
pub mod spaces;
pub mod work_items;

use super::Check;
use crate::{suites::rig::Rig, target::Extent};

/// The numbers of lanes that a case covers.
fn widths(rig: &Rig) -> Vec<u8> {
    rig.selection.extent.width.map_or(Extent::WIDTHS.into(), |width| vec![width])
}

pub(super) fn row(function: &str) -> Option<(String, Check)> {
    let (description, check): (_, Check) = match function {
        "argument" => (
            "Scalars and vectors of each width arrive whole by value.",
            Box::new(arguments::values),
        ),
        "async_copy" => (
            "Each work-group copies vectors of each width to local memory, and others back.",
            Box::new(|rig, ty| copies::check(rig, ty, None)),
        ),
        "async_strided_copy" => (
            "Each work-group gathers every third vector to local memory, and scatters others back.",
            Box::new(|rig, ty| copies::check(rig, ty, Some(3))),
        ),
        _ => return None,
    };
    Some((description.into(), check))
}
