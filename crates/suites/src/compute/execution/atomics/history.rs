//! Whether some order of atomic operations explains what they returned.

use urcts_kernel::{Atomic, Type};

use crate::compute::execution::prelude::*;

/// What `op` leaves in a cell that held `old`.
pub fn apply(op: Atomic, ty: Type, old: u64, [first, second]: [u64; 2]) -> u64 {
    let value = |bits: &u64| integer(ty, *bits);
    mask(ty)
        & match op {
            Atomic::Load => old,
            Atomic::Increment => old.wrapping_add(1),
            Atomic::Decrement => old.wrapping_sub(1),
            Atomic::Exchange => first,
            Atomic::Add => old.wrapping_add(first),
            Atomic::Sub => old.wrapping_sub(first),
            Atomic::Min => std::cmp::min_by_key(old, first, value),
            Atomic::Max => std::cmp::max_by_key(old, first, value),
            Atomic::And => old & first,
            Atomic::Or => old | first,
            Atomic::Xor => old ^ first,
            Atomic::CompareExchange | Atomic::CompareExchangeWeak if old == first => second,
            Atomic::CompareExchange | Atomic::CompareExchangeWeak => old,
        }
}

/// Each step is an old and a new value of one cell. They must form one path from `first` to `last`.
pub fn explains(first: u64, steps: Vec<(u64, u64)>, last: u64) -> CaseResult {
    let Some((expected, actual)) = flaw(first, steps, last) else { return Ok(()) };
    Err(mismatch("no order of the atomic operations gives their results", expected, actual)
        .harming(Harm::WrongData))
}

/// By Euler, there is such a path if each value is left as often as it is reached, and all can be reached.
fn flaw(first: u64, mut steps: Vec<(u64, u64)>, last: u64) -> Option<(&'static str, String)> {
    steps.sort_unstable();
    let mut read: Vec<_> = steps.iter().map(|step| step.0).collect();
    read.insert(read.partition_point(|&it| it < last), last);
    let mut written: Vec<_> = steps.iter().map(|step| step.1).chain([first]).collect();
    written.sort_unstable();
    if let Some((read, written)) = read.iter().zip(&written).find(|(a, b)| a != b) {
        let (value, how) = if read < written { (read, "more") } else { (written, "less") };
        let actual = format!("{value:#x} is found {how} often than it is left");
        return Some(("each operation, and the end, to find what another left", actual));
    }
    let (mut reached, mut open) = (vec![false; steps.len()], vec![first]);
    while let Some(value) = open.pop() {
        let mut at = steps.partition_point(|step| step.0 < value);
        while steps.get(at).is_some_and(|step| step.0 == value) && !reached[at] {
            reached[at] = true;
            open.push(steps[at].1);
            at += 1;
        }
    }
    let stray = steps[reached.iter().position(|it| !it)?].0;
    Some(("only values that the cell has held", format!("{stray:#x} comes from nowhere")))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    #[rstest]
    #[case::in_any_order(&[(1, 2), (2, 2), (0, 1)], 2, true)]
    #[case::untouched(&[], 0, true)]
    #[case::touched(&[], 1, false)]
    #[case::a_lost_update(&[(0, 1), (0, 1)], 1, false)]
    #[case::the_new_value_is_returned(&[(1, 2), (2, 3)], 2, false)]
    #[case::a_cycle_apart(&[(0, 1), (5, 6), (6, 5)], 1, false)]
    fn a_history_is_one_path(#[case] steps: &[(u64, u64)], #[case] last: u64, #[case] sound: bool) {
        assert_eq!(super::flaw(0, steps.into(), last).is_none(), sound);
    }
}
