//! Kernels that enqueue kernels to the device's default queue. They are in OpenCL C, for its blocks.

use super::prelude::*;
use crate::fixtures::rig::program::Lowered;

/// `failures` counts the enqueues that are refused. No case has more than 32 children at once, for which
/// the smallest queue that OpenCL allows has room.
const PRELUDE: &str = "
#define ENQUEUE(flags, ...) \\
  if (enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_##flags, __VA_ARGS__) != CLK_SUCCESS) \\
    atomic_inc(failures)
#define PARENT kernel void k(global uint *out, global uint *failures)
";

/// The work-items of a parent whose children wait for it, and of each of its groups.
const ITEMS: u64 = 32 * GROUP;
const GROUP: u64 = 8;

/// Runs `source` as so many groups of so many work-items, on words that start as 0. The words must hold
/// `model` as soon as the launch is over, since a kernel is complete only once its children are.
fn check(
    rig: &Rig,
    source: &str,
    [groups, size]: [usize; 2],
    message: &str,
    model: impl IntoIterator<Item = u64>,
) -> CaseResult {
    use ur_queue_flags_t as Flags;
    rig.require_feature(Info::QUEUE_ON_DEVICE_PROPERTIES, "on-device queues")?;
    let options = newest_opencl_c(rig)?;
    require(options.is_some(), Optional, "the device has no OpenCL C 2.0")?;
    // A default queue changes its context.
    let context = rig.new_context(&[rig.device])?;
    let rig = &Rig::in_context(rig, *context)?;
    let flags = Flags::OUT_OF_ORDER_EXEC_MODE_ENABLE | Flags::ON_DEVICE | Flags::ON_DEVICE_DEFAULT;
    let queue = rig.new_queue(rig.context, flags).unless_skipped()?;
    let refusal = "the device refuses queue flags that it advertises";
    ensure(queue.is_some(), refusal, "a default queue on the device", "a refusal")?;
    rig.keep(queue);

    let lowered = Lowered::opencl_c(&format!("{PRELUDE}{source}"));
    let program = **rig.keep(rig.new_program(rig.context, &lowered)?);
    rig.built(program, &rig.urProgramBuild(rig.context, program, options)?)?;
    let (kernel, model) = (entry(rig, program)?, Vec::from_iter(model));
    require(group_size(rig, kernel, size)? == size, Optional, "the device has no groups so large")?;
    let out = Data::new(rig, Type::U32, &vec![0; model.len()])?;
    let failures = Data::new(rig, Type::U32, &[0])?;
    run_groups(rig, kernel, groups, size, &[out.arg(), failures.arg()])?;
    // The words are read first, so that a late child has the least time.
    let checked = racing(out.holds(rig, message, model));
    racing(failures.holds(rig, "a kernel cannot enqueue to the default queue", [0])).and(checked)
}

/// Each work-item of several groups enqueues a child, which runs once with the
/// scalars, vectors, structures and pointers that it captured, as they were then.
#[case(Compute("device_enqueue", "children"), Language)]
fn captures(rig: &Rig) -> CaseResult {
    let source = "
        struct pair { uchar low; ulong high; };
        PARENT {
          uint id = get_global_id(0);
          uint4 vector = (uint4)(1, 2, 3, 4) * id;
          struct pair pair = {id + 7, (ulong)id << 40};
          global uint *own = out + 4 * id;
          ENQUEUE(NO_WAIT, ndrange_1D(1), ^{
            atomic_inc(own);
            own[1] = id;
            own[2] = vector.w + vector.x;
            own[3] = pair.low + (pair.high >> 32);
          });
          id = 0;
          vector = 0;
        }";
    let model = (0..24).flat_map(|id| [1, id, 5 * id, id + 7 + (id << 8)]);
    check(rig, source, [3, 8], "a child does not run once with what it captured", model)
}

/// Children run over ranges of one to three dimensions, with offsets and
/// work-group sizes.
#[case(Compute("device_enqueue", "children"), Language)]
fn ranges(rig: &Rig) -> CaseResult {
    let source = "
        void record(global uint *out) {
          global uint *own = out + 10 * (get_global_linear_id() % 72);
          atomic_add(own, get_work_dim());
          for (uint d = 0; d < 3; d++) {
            own[1 + 3 * d] = get_global_id(d);
            own[2 + 3 * d] = get_local_id(d);
            own[3 + 3 * d] = get_global_size(d);
          }
        }
        PARENT {
          const size_t offset[] = {5, 60, 700}, size[] = {6, 4, 3}, group[] = {3, 2, 1};
          ENQUEUE(NO_WAIT, ndrange_1D(offset[0], size[0], group[0]), ^{ record(out); });
          ENQUEUE(NO_WAIT, ndrange_2D(offset, size, group), ^{ record(out + 60); });
          ENQUEUE(NO_WAIT, ndrange_3D(offset, size, group), ^{ record(out + 300); });
        }";
    let axes = [(5, 6, 3), (60, 4, 2), (700, 3, 1)];
    let mut model = Vec::new();
    for (dimensions, items) in [(1, 6), (2, 24), (3, 72)] {
        for item in 0..items {
            model.push(dimensions as u64);
            for (d, place) in [item % 6, item / 6 % 4, item / 24].into_iter().enumerate() {
                let (offset, size, group) = if d < dimensions { axes[d] } else { (0, 1, 1) };
                model.extend([offset + place, place % group, size]);
            }
        }
    }
    check(rig, source, [1, 1], "a child runs over the wrong range", model)
}

/// A child may have the work-group size that `get_kernel_work_group_size` gives.
#[case(Compute("device_enqueue", "children"), Language)]
fn largest_group(rig: &Rig) -> CaseResult {
    let source = "
        PARENT {
          void (^child)(void) = ^{
            if (get_local_size(0) == out[0]) atomic_inc(out + 1);
          };
          uint size = out[0] = get_kernel_work_group_size(child);
          clk_event_t counted;
          ENQUEUE(WAIT_KERNEL, ndrange_1D(2 * (size_t)size, size), 0, NULL, &counted, child);
          ENQUEUE(WAIT_KERNEL, ndrange_1D(1), 1, &counted, NULL, ^{
            out[0] = size > 0;
            out[1] -= 2 * size;
          });
          release_event(counted);
        }";
    check(rig, source, [1, 1], "a child does not run in its largest groups", [1, 0])
}

/// A child gets separate local memory of each size that its parent names, in
/// each of its groups.
#[case(Compute("device_enqueue", "children"), Language)]
fn local_memory(rig: &Rig) -> CaseResult {
    let source = "
        PARENT {
          ENQUEUE(NO_WAIT, ndrange_1D(32, 8), ^(local void *first, local void *second) {
            local uint *words = first;
            local ushort *halves = second;
            uint at = get_local_id(0), id = get_global_id(0);
            for (uint i = at; i < 256; i += 8) words[i] = id + i;
            halves[at] = 3 * id;
            barrier(CLK_LOCAL_MEM_FENCE);
            out[id] = words[255 - at] << 16 | halves[7 - at];
          }, 1024u, 16u);
        }";
    let model = (0..32).map(|id| ((id ^ 7) + 255 - id % 8) << 16 | (3 * (id ^ 7)));
    check(rig, source, [1, 1], "a child's local memory reads wrong", model)
}

/// Children enqueue two children each, four levels deep, and the launch is over
/// only when all have run.
#[case(Compute("device_enqueue", "nesting"), Language)]
fn tree(rig: &Rig) -> CaseResult {
    let level = |depth: u32| {
        format!(
            "void level{depth}(global uint *out, global uint *failures, uint node) {{
              out[node] += out[node / 2] + node;
              for (uint child = 2 * node; child < 2 * node + 2; child++)
                ENQUEUE(WAIT_KERNEL, ndrange_1D(1), ^{{ level{}(out, failures, child); }});
            }}\n",
            depth + 1
        )
    };
    let source = format!(
        "void level4(global uint *out, global uint *failures, uint node) {{
          out[node] += out[node / 2] + node;
        }}
        {}PARENT {{ level0(out, failures, 1); }}",
        (0..4).rev().map(level).collect::<String>()
    );
    let model = (0..32u64).map(|node| (0..5).map(|up| node >> up).sum());
    check(rig, &source, [1, 1], "a descendant does not run once, after its parent", model)
}

/// Each group's first work-item enqueues a child that sums the words of the `reach` work-items around it.
/// Only then, after some work, are they written. Each group is another chance to see a child start early.
fn waits(rig: &Rig, flags: &str, reach: u64) -> CaseResult {
    let source = format!(
        "PARENT {{
          uint group = get_group_id(0), id = get_global_id(0), first = id - id % {reach};
          if (get_local_id(0) == 0)
            ENQUEUE({flags}, ndrange_1D(1), ^{{
              for (uint i = 0; i < {reach}; i++) out[{ITEMS} + group] += out[first + i];
            }});
          for (uint i = 0; i < 2000; i++) atomic_add(out + id, id + 1);
        }}"
    );
    let word = |id: u64| 2000 * (id + 1);
    let sum = |id: u64| (0..reach).map(|i| word(id - id % reach + i)).sum();
    let model = (0..ITEMS).map(word).chain((0..ITEMS).step_by(GROUP as usize).map(sum));
    let range = [ITEMS / GROUP, GROUP].map(|it| it as usize);
    check(rig, &source, range, "a child does not see what it waits for", model)
}

/// With `WAIT_KERNEL`, a child sees all that its parent's work-items write later. A
/// device that ignores the flag fails only if it does start a child before that.
#[case(Compute("device_enqueue", "order"), Language)]
fn after_the_kernel(rig: &Rig) -> CaseResult {
    waits(rig, "WAIT_KERNEL", ITEMS)
}

/// With `WAIT_WORK_GROUP`, a child sees all that its parent's group writes later. A
/// device that ignores the flag fails only if it does start a child before that.
#[case(Compute("device_enqueue", "order"), Language)]
fn after_the_group(rig: &Rig) -> CaseResult {
    waits(rig, "WAIT_WORK_GROUP", GROUP)
}

/// Children run in the order that their events, a marker and a user event give them,
/// which is not the one in which they were enqueued. An event covers its kernel's own children.
#[case(Compute("device_enqueue", "order"), Language)]
fn events(rig: &Rig) -> CaseResult {
    // The word is atomic, since only a user event that the host sets is said to order memory.
    let source = "
        void note(global uint *out, uint digit) { atomic_xchg(out, atomic_or(out, 0) * 10 + digit); }
        PARENT {
          global uint *own = out + get_global_id(0);
          clk_event_t gate = create_user_event(), first, second, marker;
          ndrange_t one = ndrange_1D(1);
          ENQUEUE(NO_WAIT, one, 1, &gate, &first, ^{
            note(own, 2);
            ENQUEUE(WAIT_KERNEL, ndrange_1D(1), 0, NULL, NULL, ^{ note(own, 3); });
          });
          ENQUEUE(NO_WAIT, one, 1, &first, &second, ^{ note(own, 4); });
          clk_event_t both[] = {first, second};
          if (enqueue_marker(get_default_queue(), 2, both, &marker) != CLK_SUCCESS)
            atomic_inc(failures);
          ENQUEUE(NO_WAIT, one, 1, &marker, NULL, ^{ note(own, 5); });
          ENQUEUE(NO_WAIT, one, 0, NULL, NULL, ^{
            note(own, 1);
            set_user_event_status(gate, CL_COMPLETE);
            release_event(gate);
          });
          release_event(first);
          release_event(second);
          release_event(marker);
        }";
    check(rig, source, [2, 2], "children run out of the order of their events", [12_345; 4])
}
