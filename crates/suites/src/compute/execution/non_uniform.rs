//! Ranges that their work-groups do not divide, so that the last in a dimension is smaller.
//!
//! Each kernel calls `get_enqueued_local_size`, which marks its SPIR-V as from OpenCL C 2.0. The launch's
//! case `uneven_groups` has a kernel without that mark.

use urcts_kernel::{Combine, Group, Span, Value};

use super::prelude::*;

/// A range and its work-group, of up to 64 work-items.
type Shape = (&'static [usize], &'static [usize]);

/// Each set of dimensions has a remainder in one of these. Some have no whole group.
const SHAPES: [Shape; 13] = [
    (&[1031], &[64]),
    (&[63], &[64]),
    (&[15], &[7]),
    (&[33, 16], &[8, 4]),
    (&[32, 19], &[8, 4]),
    (&[11, 2], &[5, 3]),
    (&[9, 8, 8], &[4, 4, 4]),
    (&[8, 7, 8], &[4, 4, 4]),
    (&[8, 8, 9], &[4, 4, 4]),
    (&[7, 7, 4], &[5, 3, 2]),
    (&[11, 6, 3], &[5, 3, 2]),
    (&[10, 2, 5], &[5, 3, 2]),
    (&[13, 7, 10], &[4, 4, 4]),
];

/// A work-item, as the model has it in each dimension.
struct Item {
    /// Its global ID less the offset.
    place: [u64; 3],
    global: [u64; 3],
    enqueued: [u64; 3],
}

impl Item {
    fn local_id(&self, d: usize) -> u64 {
        self.place[d] % self.enqueued[d]
    }

    fn local_size(&self, d: usize) -> u64 {
        self.enqueued[d].min(self.global[d] - (self.place[d] - self.local_id(d)))
    }

    /// Its place in its group over all dimensions, and the group's size.
    fn rank(&self) -> (u64, u64) {
        let [x, y, z] = [0, 1, 2].map(|d| self.local_size(d));
        ((self.local_id(2) * y + self.local_id(1)) * x + self.local_id(0), x * y * z)
    }
}

/// As [`Item::rank`], in a kernel.
fn rank(k: &Builder) -> (Value<'_>, Value<'_>) {
    let [x, y, z] = [0, 1, 2].map(|d| k.local_size(d));
    ((k.local_id(2) * y + k.local_id(1)) * x + k.local_id(0), x * y * z)
}

/// Whether the adapter takes the plainest such launch. If so, it has no reason to refuse another.
fn takes_any(rig: &Rig) -> Step<bool> {
    let kernel = kernel(rig, |k| {
        k.parameter(Type::U64.global()).store(k.global_id(0), k.enqueued_local_size(0));
    })?;
    // There is room for whole groups.
    let args = [Data::blank(rig, Type::U64, 4)?.arg()];
    let launch = Launch { local: Some(&[2]), ..Launch::new(kernel, &[3], &args) };
    let code = rig.launch(rig.queue, launch, None)?.code;
    rig.finish().map(|()| code != ur_result_t::ERROR_INVALID_WORK_GROUP_SIZE)
}

/// Each work-item of each shape must `compute` what `model` says, and no other work-item may run.
fn check(
    rig: &Rig,
    (shapes, offset): (&[Shape], [usize; 3]),
    message: &str,
    compute: impl FnOnce(&Builder) -> Vec<Value<'_>>,
    model: impl Fn(&Item) -> Vec<u64>,
) -> CaseResult {
    let has_them = opencl_version(rig)?.is_none_or(|version| version >= 2);
    require(has_them, Optional, "the device has no non-uniform work-groups")?;
    let kernel = kernel(rig, |k| {
        let [runs, results] = [(); 2].map(|()| k.parameter(Type::U32.global()));
        let [x, y, z] = [(); 3].map(|()| k.parameter(Type::U64));
        let place = |d| k.group_id(d) * k.enqueued_local_size(d) + k.local_id(d);
        let inside = place(0).lt(x) & place(1).lt(y) & place(2).lt(z);
        let item = inside.select((place(2) * y + place(1)) * x + place(0), x * y * z);
        let facts = compute(k);
        let own = results.element(item * facts.len() as u64);
        runs.atomic_add(item, 1u32);
        k.if_then(inside, || {
            facts.into_iter().zip(0u32..).for_each(|(it, at)| own.store(at, it.convert(Type::U32)));
        });
    })?;
    let limits = limits(rig, kernel)?;
    let shapes = Vec::from_iter(shapes.iter().filter(|(_, local)| fits(local, limits)));
    require(!shapes.is_empty(), Optional, "the device has no groups so large")?;
    shapes.into_iter().try_for_each(|&(global, local)| {
        let padded = |sizes: &[usize]| [0, 1, 2].map(|d| sizes.get(d).map_or(1, |&it| it as u64));
        let (size @ [x, y, z], enqueued) = (padded(global), padded(local));
        let item = |at| Item { place: [at % x, at / x % y, at / x / y], global: size, enqueued };
        let model: Vec<_> = (0..x * y * z).flat_map(|at| model(&item(at))).collect();
        let items = (x * y * z) as usize;
        let runs = Data::new(rig, Type::U32, &vec![0; items + 1])?;
        let results = Data::blank(rig, Type::U32, model.len())?;
        let args = [runs.arg(), results.arg(), x.into(), y.into(), z.into()];
        let (offset, launch) = (&offset[..global.len()], Launch::new(kernel, global, &args));
        let reply = rig.launch(
            rig.queue,
            Launch { local: Some(local), offset: Some(offset), ..launch },
            None,
        )?;
        let is_refused = reply.code == ur_result_t::ERROR_INVALID_WORK_GROUP_SIZE;
        require(
            !is_refused || takes_any(rig)?,
            Optional,
            "the adapter refuses non-uniform work-groups",
        )?;
        let once = (0..=items).map(|item| (item < items).into());
        (reply.ok())
            .and_then(|()| runs.holds(rig, "a work-item does not run once, in its own group", once))
            .and_then(|()| results.holds(rig, message, model))
            .during(format_args!("launching {global:?} from {offset:?} in groups of {local:?}"))
    })
}

fn functions(
    rig: &Rig,
    shapes: &[Shape],
    offset: [usize; 3],
    required: Option<[u32; 3]>,
) -> CaseResult {
    check(
        rig,
        (shapes, offset),
        "a work-item function is wrong",
        |k| {
            required.into_iter().for_each(|size| k.require_work_group_size(size));
            let queries = [
                Builder::global_id,
                Builder::global_offset,
                Builder::global_size,
                Builder::group_count,
                Builder::local_size,
                Builder::enqueued_local_size,
            ];
            (0..3).flat_map(|d| queries.map(|query| query(k, d))).collect()
        },
        |item| {
            let facts = |d: usize| {
                let (offset, size, group) = (offset[d] as u64, item.global[d], item.enqueued[d]);
                [
                    item.place[d] + offset,
                    offset,
                    size,
                    size.div_ceil(group),
                    item.local_size(d),
                    group,
                ]
            };
            (0..3).flat_map(facts).collect()
        },
    )
}

/// Where groups do not divide the range, the last in each dimension is
/// smaller. Its work-items know both their own group's size and the one that was asked for.
#[case(Compute("thread_dimensions", "non_uniform"), Language)]
fn remainders(rig: &Rig) -> CaseResult {
    functions(rig, &SHAPES, [0; 3], None)
}

/// An offset that is no multiple of the group moves the global IDs, and
/// not the places where groups end.
#[case(Compute("thread_dimensions", "non_uniform"), Language)]
fn offsets(rig: &Rig) -> CaseResult {
    functions(rig, &SHAPES[6..], [1001, 7, 65_539], None)
}

/// A kernel that requires a work-group size still gets smaller last groups.
#[case(Compute("thread_dimensions", "non_uniform"), Language)]
fn required_size(rig: &Rig) -> CaseResult {
    functions(rig, &SHAPES[9..12], [0; 3], Some([5, 3, 2]))
}

/// Barriers and local atomics work in last groups that are smaller than
/// the others.
#[case(Compute("thread_dimensions", "non_uniform"), Language)]
fn barrier(rig: &Rig) -> CaseResult {
    racing(check(
        rig,
        (&SHAPES, [0; 3]),
        "a barrier does not order memory",
        |k| {
            let (local, count) = (k.local_array(Type::U64, 64), k.local_array(Type::U32, 1));
            let (own, size) = rank(k);
            local.store(own, own + k.group_id(0) * 64u64);
            k.if_then(own.eq(0u64), || count.store(0, 0u32));
            k.barrier();
            count.atomic(urcts_kernel::Atomic::Increment, &[], None);
            k.barrier();
            vec![local.load(size - own - 1u64), count.load(0)]
        },
        |item| {
            let (own, size) = item.rank();
            vec![size - own - 1 + item.place[0] / item.enqueued[0] * 64, size]
        },
    ))
}

/// A reduction and a scan take in just the work-items that a smaller
/// group has.
#[case(Compute("thread_dimensions", "non_uniform"), Language)]
fn collectives(rig: &Rig) -> CaseResult {
    LanguageFeature::WorkGroupCollectives.require(rig)?;
    check(
        rig,
        (&SHAPES, [0; 3]),
        "a reduction or a scan is wrong",
        |k| {
            let value = rank(k).0.convert(Type::U32) + 1u32;
            [Span::Reduce, Span::Exclusive]
                .map(|it| value.combine(Group::Work, Combine::Add, it))
                .into()
        },
        |item| {
            let (own, size) = item.rank();
            [size, own].map(|count| count * (count + 1) / 2).into()
        },
    )
}
