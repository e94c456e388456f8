//! Ranges and work-groups up to the device's limits.

use super::prelude::*;

/// What a work-item's local ID, its group's size and its group's ID weigh, in each dimension.
const WEIGHTS: [[u64; 3]; 3] = [
    [0x9e37_79b1, 0x85eb_ca6b, 0xc2b2_ae35],
    [0x27d4_eb2f, 0x1656_67b1, 0xd3a2_646d],
    [0xfd70_46c5, 0xb55a_4f09, 0x7feb_352d],
];

struct Counter<'r> {
    rig: &'r Rig,
    kernel: ur_kernel_handle_t,
    /// The most work-items in a launch.
    most: usize,
}

impl<'r> Counter<'r> {
    /// Each work-item adds to its own word: 1, and if asked a sum of what it knows of its group. One
    /// outside the range adds to a spare word.
    fn new(rig: &'r Rig) -> Step<Self> {
        let kernel = kernel(rig, |k| {
            let (out, weighs) = (k.parameter(Type::U32.global()), k.parameter(Type::U64));
            let [x, y, z] = [(); 3].map(|()| k.parameter(Type::U64));
            let id = |d| k.global_id(d);
            let inside = id(0).lt(x) & id(1).lt(y) & id(2).lt(z);
            let item = inside.select((id(2) * y + id(1)) * x + id(0), x * y * z);
            let facts = (0..3).flat_map(|d| [k.local_id(d), k.local_size(d), k.group_id(d)]);
            let weighed = facts.zip(WEIGHTS.as_flattened());
            let sum = weighed.fold(k.constant(0u64), |sum, (fact, &weight)| sum + fact * weight);
            out.atomic_add(item, (sum * weighs + 1u64).convert(Type::U32));
        })?;
        let room = rig.number(rig.device, Info::MAX_MEM_ALLOC_SIZE)? as usize / 8;
        Ok(Self {
            rig,
            kernel,
            most: room.clamp(1 << 12, if is_full(rig) { 1 << 25 } else { 1 << 18 }),
        })
    }

    fn covers(&self, global: &[usize], local: Option<&[usize]>) -> CaseResult {
        let padded = |sizes: &[usize]| [0, 1, 2].map(|d| sizes.get(d).map_or(1, |&it| it as u64));
        let (rig, size, group) = (self.rig, padded(global), local.map(padded));
        let items = global.iter().product::<usize>();
        let out = rig.buffer(&vec![0; 4 * (items + 1)])?;
        let mut args = vec![out.into(), u64::from(local.is_some()).into()];
        args.extend(size.map(KernelArg::from));
        let launch = Launch { local, ..Launch::new(self.kernel, global, &args) };
        let reply = rig.launch(rig.queue, launch, None)?;

        let [xs, ys, zs] = [0, 1, 2].map(|d| {
            let share = |at: u64| {
                let Some(group) = group.map(|it| it[d]) else { return 0 };
                let facts = [at % group, group, at / group];
                facts[0] * WEIGHTS[d][0] + facts[1] * WEIGHTS[d][1] + facts[2] * WEIGHTS[d][2]
            };
            Vec::from_iter((0..size[d]).map(share))
        });
        let mut model = Vec::with_capacity(items + 1);
        for rest in zs.iter().flat_map(|z| ys.iter().map(move |y| y + z + 1)) {
            model.extend(xs.iter().map(|x| x + rest));
        }
        model.push(0);
        let message = "a work-item does not run once, in its own group";
        reply
            .ok()
            .and_then(|()| rig.read_buffer(out, 4 * model.len()))
            .and_then(|counts| same_lanes(message, Type::U32, &model, &counts))
            .during(format_args!("launching {global:?} in groups of {local:?}"))
    }

    /// How many groups a launch may have along each dimension.
    fn most_groups(&self) -> Step<[usize; 3]> {
        let sizes = self.rig.array(self.rig.device, Info::MAX_WORK_GROUPS_3D).unless_skipped()?;
        let sizes: Vec<usize> = sizes.unwrap_or_default();
        Ok([0, 1, 2].map(|d| sizes.get(d).map_or(65_535, |&it| it.max(1))))
    }
}

/// Ranges whose sides are a power of two, next to one, and random, in groups that the adapter chooses.
fn ranges(rig: &Rig, dimensions: u32) -> CaseResult {
    let (counter, mut numbers) = (Counter::new(rig)?, numbers(rig));
    let side = 1 << (counter.most.ilog2() / dimensions);
    let mut all = Vec::from([side, side - 1, side / 2 + 1].map(|it| vec![it; dimensions as usize]));
    let drawn = if is_full(rig) { 16 } else { 1 };
    all.extend((0..drawn).map(|_| (0..dimensions).map(|_| numbers.usize(1..=side)).collect()));
    all.iter().zip(1..).try_for_each(|(global, done)| {
        counter.covers(global, None)?;
        if is_full(rig) {
            rig.crash_log.advance(done, all.len() as u64);
        }
        Ok(())
    })
}

/// Each work-item of large ranges of one dimension runs once.
#[case(Compute("thread_dimensions", "range"), Spec)]
fn one_dimension(rig: &Rig) -> CaseResult {
    ranges(rig, 1)
}

/// Each work-item of large ranges of two dimensions runs once.
#[case(Compute("thread_dimensions", "range"), Spec)]
fn two_dimensions(rig: &Rig) -> CaseResult {
    ranges(rig, 2)
}

/// Each work-item of large ranges of three dimensions runs once.
#[case(Compute("thread_dimensions", "range"), Spec)]
fn three_dimensions(rig: &Rig) -> CaseResult {
    ranges(rig, 3)
}

/// A work-group may be as long as the limits allow in each dimension, and
/// may spread the kernel's largest size over all three.
#[case(Compute("thread_dimensions", "groups"), Spec)]
fn largest(rig: &Rig) -> CaseResult {
    let counter = Counter::new(rig)?;
    let (all, each) = limits(rig, counter.kernel)?;
    let (all, each) = (all.min(1 << 14), each.map(|it| it.min(1 << 14)));
    let along = |d: usize| [0, 1, 2].map(|at| if at == d { each[d] } else { 1 });
    let z = each[2].min(4);
    let y = each[1].min(8).min(all / z);
    [along(0), along(1), along(2), [each[0].min(all / z / y), y, z]].into_iter().try_for_each(
        |local| counter.covers(&[3 * local[0], 2 * local[1], 2 * local[2]], Some(&local)),
    )
}

/// Each dimension may have as many work-groups as `MAX_WORK_GROUPS_3D` says,
/// up to the size of the largest range.
#[case(Compute("thread_dimensions", "groups"), Spec)]
fn most(rig: &Rig) -> CaseResult {
    let counter = Counter::new(rig)?;
    let most = counter.most_groups()?;
    (0..3).try_for_each(|d| {
        let global = [0, 1, 2].map(|at| if at == d { most[d].min(counter.most) } else { 1 });
        counter.covers(&global, Some(&[1; 3]))
    })
}
