//! What the cases of work-groups and sub-groups share.

use urcts_kernel::Group;

use super::{check, require_collectives};
use crate::compute::execution::prelude::*;

pub fn votes(rig: &Rig, group: Group) -> CaseResult {
    require_collectives(rig, group)?;
    let mut numbers = numbers(rig);
    check(
        rig,
        (group, Type::U32),
        "a vote is wrong",
        // Work-groups in which none, all, few, most and half agree.
        |work_group| (numbers.u8(..32) < [0, 32, 1, 31, 16][work_group % 5]).into(),
        |_, value| {
            let holds = value.ne(0u32);
            [holds.any(group), holds.all(group)].map(|it| it.convert(Type::U32))
        },
        |values, _| [values.contains(&1), !values.contains(&0)].map(u64::from),
    )
}
