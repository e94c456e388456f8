//! The kernels that show how they were launched, and a model of what they must see.

use urcts_kernel::{Builder, Error, Module, Type};

use crate::{
    suites::{
        api::prelude::*,
        info::DeviceQuery,
        rig::{
            kernel::{Launch, words},
            program::{Language, SharedProgram},
        },
    },
    target::{Reply, Word},
    trace,
};

pub static LAUNCH: SharedProgram = SharedProgram::new(describe);

/// The work-group size that `fixed` requires.
pub const REQUIRED: [usize; 3] = [4, 3, 2];
/// The size of the array in `locals`.
pub const ARRAY_BYTES: usize = 1024;

/// What each work-item records, in each of three dimensions.
const FACTS: [&str; 7] =
    ["global ID", "global size", "offset", "local ID", "local size", "group ID", "group count"];
/// The words of a record: the facts, the number of dimensions, and how often the work-item ran.
const RECORD: usize = 3 * FACTS.len() + 2;

fn describe(module: &mut Module, language: Language) -> Result<(), Error> {
    let knows_dimensions = !matches!(language, Language::Compiled(_));
    module.kernel("ids", |k| record(k, knows_dimensions))?;
    module.kernel("fixed", |k| {
        k.require_work_group_size(REQUIRED.map(|size| size as u32));
        record(k, knows_dimensions);
    })?;
    // Each size, in an order that needs padding.
    module.kernel("values", |k| {
        let out = k.parameter(Type::U64.global());
        let scalars =
            [Type::U8, Type::U64, Type::U16, Type::U32, Type::U8].map(|ty| k.parameter(ty));
        let (vector, float) = (k.parameter(Type::U32.vector(4)), k.parameter(Type::F32));
        let lanes = (0..4).map(|lane| vector.lane(lane));
        let all = scalars.into_iter().chain(lanes).chain([float.bitcast(Type::U32)]);
        all.zip(0u32..).for_each(|(value, index)| out.store(index, value.convert(Type::U64)));
    })?;
    // Each work-item reads what its mirror image in the group wrote to three local arrays.
    module.kernel("locals", |k| {
        let out = k.parameter(Type::U32.global());
        let [first, second] = [(); 2].map(|()| k.parameter(Type::U32.local()));
        let arrays = [first, second, k.local_array(Type::U32, ARRAY_BYTES as u32 / 4)];
        let (i, id) = (k.local_id(0), k.global_id(0));
        let mirror = k.local_size(0) - i - 1u64;
        for (array, base) in arrays.into_iter().zip([1000u32, 2000, 3000]) {
            array.store(i, id.convert(Type::U32) + base);
        }
        k.barrier();
        for (array, index) in arrays.into_iter().zip(0u64..) {
            out.store(id * 3u64 + index, array.load(mirror));
        }
    })?;
    module.kernel("addresses", |k| {
        let widest = Type::U64.vector(16);
        let (out, buffer) = (k.parameter(Type::U64.global()), k.parameter(widest.global()));
        let (narrow, wide) = (k.parameter(Type::U8.local()), k.parameter(widest.local()));
        for (pointer, index) in [buffer, wide, narrow].into_iter().zip(0u32..) {
            out.store(index, pointer.address());
        }
    })
}

/// Takes `(out, items)`, and fills the work-item's record. One outside the range counts in a spare record.
fn record(k: &Builder, knows_dimensions: bool) {
    let (out, items) = (k.parameter(Type::U32.global()), k.parameter(Type::U32).convert(Type::U64));
    let place = |d| k.global_id(d) - k.global_offset(d);
    let item = (place(2) * k.global_size(1) + place(1)) * k.global_size(0) + place(0);
    let within = |d| place(d).lt(k.global_size(d));
    let inside = within(0) & within(1) & item.lt(items);
    let out = out.element(inside.select(item, items) * RECORD as u64);
    let facts = [
        Builder::global_id,
        Builder::global_size,
        Builder::global_offset,
        Builder::local_id,
        Builder::local_size,
        Builder::group_id,
        Builder::group_count,
    ];
    for (index, (fact, d)) in (0u32..).zip(facts.iter().flat_map(|f| [0, 1, 2].map(|d| (f, d)))) {
        out.store(index, fact(k, d).convert(Type::U32));
    }
    if knows_dimensions {
        out.store(RECORD as u32 - 2, k.dimensions());
    }
    out.atomic_add(RECORD as u32 - 1, 1u32);
}

pub fn largest_group(cx: &Cx, kernel: ur_kernel_handle_t) -> Step<usize> {
    ur_kernel_group_info_t::WORK_GROUP_SIZE.values(cx, kernel).map(|[size]| size)
}

/// Launches `ids` or `fixed` with arguments of its own, and gives the reply and the records.
pub fn attempt(rig: &Rig, launch: Launch) -> Step<(Reply, Vec<u32>)> {
    let items: usize = launch.global.iter().product();
    let size = 4 * RECORD * (items + 1);
    let out = rig.buffer(&vec![0; size])?;
    let args = [out.into(), (items as u32).into()];
    let reply = rig.launch(rig.queue, Launch { args: &args, ..launch }, None)?;
    Ok((reply, rig.read_buffer(out, size)?.chunks(4).map(u32::from_bytes).collect()))
}

/// Sees that each work-item of the range ran once, and no other.
pub fn ran_once(records: &[u32]) -> Verdict {
    let items = records.len() / RECORD - 1;
    let runs = records.chunks(RECORD).map(|record| record[RECORD - 1]);
    let wrong = runs.enumerate().filter(|&(item, runs)| runs != u32::from(item < items)).count();
    records.chunks(RECORD).enumerate().try_for_each(|(item, record)| {
        let verdict = match record[RECORD - 1] {
            runs if item == items => ensure_eq("work-items run outside the range", 0, runs),
            runs => ensure_eq("a work-item does not run once", 1, runs),
        };
        // Work-items that share a record race for all of it but the count.
        let end = 4 * RECORD * (item + 1);
        verdict
            .map_err(|stop| stop.wrong_data(wrong as u64))
            .inspect_err(|stop| trace::blame(stop, &words(records.iter().copied()), end - 4..end))
    })
}

/// Launches `ids` or `fixed`, and compares what each work-item saw with OpenCL's execution model.
pub fn covers(rig: &Rig, launch: Launch) -> Verdict {
    let Launch { global, offset, local, .. } = launch;
    let (reply, records) = attempt(rig, launch)?;
    reply
        .ok()
        .and_then(|()| follows_the_model(launch, &records))
        .during(format_args!("launching {global:?} from {offset:?} in groups of {local:?}"))
}

pub fn follows_the_model(launch: Launch, records: &[u32]) -> Verdict {
    ran_once(records)?;
    let padded = |sizes: &[usize], rest| [0, 1, 2].map(|d| sizes.get(d).copied().unwrap_or(rest));
    let (global, offset) = (padded(launch.global, 1), padded(launch.offset.unwrap_or(&[]), 0));
    // Where the adapter chooses, the first work-item tells its choice.
    let chosen = [12, 13, 14].map(|at| (records[at] as usize).max(1));
    let local = launch.local.map_or(chosen, |local| padded(local, 1));
    for (item, record) in records.chunks(RECORD).take(global.iter().product()).enumerate() {
        let place = [item % global[0], item / global[0] % global[1], item / global[0] / global[1]];
        for d in 0..3 {
            let (at, size, group) = (place[d], global[d], local[d]);
            // The adapter's own choice may leave a smaller last group.
            let own = group.min(size - at / group * group);
            let model = [
                at + offset[d],
                size,
                offset[d],
                at % group,
                own,
                at / group,
                size.div_ceil(group),
            ];
            for (index, expected) in model.into_iter().enumerate() {
                let actual = record[3 * index + d] as usize;
                if actual != expected {
                    let expected = format!("{expected} in dimension {d} at {place:?}");
                    let message = format!("a work-item has the wrong {}", FACTS[index]);
                    return Err(mismatch(message, expected, actual).harming(Harm::WrongData));
                }
            }
        }
    }
    match records[RECORD - 2] as usize {
        // CUDA and HIP code cannot tell.
        0 => Ok(()),
        seen => ensure_eq("a work-item sees other dimensions", launch.global.len(), seen)
            .harming(Harm::WrongData),
    }
}
