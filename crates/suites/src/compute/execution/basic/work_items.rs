//! The work-item functions, beyond what the cases of a launch check.

use crate::compute::execution::prelude::*;

/// A function that a kernel calls sees the same IDs, sizes and offsets as the kernel,
/// with offsets of up to 2^31.
#[case(Compute("basic", "work_item"), Language)]
fn in_a_function(rig: &Rig) -> CaseResult {
    const GLOBAL: [usize; 3] = [6, 4, 3];
    const OFFSET: [usize; 3] = [(1 << 31) - 7, 1 << 20, 65_537];
    let program = program(rig, |module| {
        let record = module.void_function("record", |f| {
            let place = |d| f.group_id(d) * f.local_size(d) + f.local_id(d);
            let item = (place(2) * f.global_size(1) + place(1)) * f.global_size(0) + place(0);
            let out = f.parameter(Type::U64.global()).element(item % 72u64 * 12u64);
            let facts = |d| [f.global_id(d), f.global_offset(d), f.local_id(d), f.group_count(d)];
            (0..3).flat_map(facts).zip(0u32..).for_each(|(fact, at)| out.store(at, fact));
        })?;
        module.kernel("k", |k| k.call_void(&record, &[k.parameter(Type::U64.global())]))
    })?;
    let (kernel, out) = (entry(rig, program)?, Data::blank(rig, Type::U64, 72 * 12)?);
    let local = [group_size(rig, kernel, 3)?, 1, 1];
    let args = [out.arg()];
    let launch = Launch::new(kernel, &GLOBAL, &args);
    rig.run(Launch { offset: Some(&OFFSET), local: Some(&local), ..launch })?;
    let model = (0..72).flat_map(|item| {
        let place = [item % 6, item / 6 % 4, item / 24];
        (0..3).flat_map(move |d| {
            [place[d] + OFFSET[d], OFFSET[d], place[d] % local[d], GLOBAL[d] / local[d]]
        })
    });
    out.holds(rig, "a work-item function is wrong", model.map(|it| it as u64))
}
