//! USM that kernels reach through stored pointers, share with the host, and update atomically.

use urcts_api::ur_device_usm_access_capability_flags_t as Access;

use super::{WORDS, stepped, stepper};
use crate::{
    compute::execution::prelude::*,
    fixtures::rig::{
        UsmKind,
        host::{peek, poke},
    },
};

/// Runs `check` on each of `kinds` that the device has with the `needed` access.
fn each_kind(
    rig: &Rig,
    kinds: &[UsmKind],
    needed: Access,
    check: impl Fn(UsmKind) -> CaseResult,
) -> CaseResult {
    let mut checked = false;
    for &kind in kinds {
        let access: Access = rig.named(rig.device, kind.query())?;
        if access.0 & needed.0 != 0 {
            check(kind).during(format_args!("in {kind:?} USM"))?;
            checked = true;
        }
    }
    require(checked, Optional, "the device has no such USM")
}

/// With indirect access, a kernel follows linked lists through allocations that are not among
/// its arguments.
#[case(Compute("memory", "usm"), Spec)]
fn linked_lists(rig: &Rig) -> CaseResult {
    const LISTS: usize = 64;
    const LENGTH: usize = 5;
    each_kind(rig, &UsmKind::ALL, Access::ACCESS, |kind| {
        // A node is the address of the next, and a value. Each gets the sum of the values up to it.
        let kernel = kernel(rig, |k| {
            let node = k.variable(k.parameter(Type::U64.global()).element(k.global_id(0) * 2u64));
            let sum = k.variable(0u64);
            k.for_range(0u32, LENGTH as u32, |_| {
                sum.set(sum.get() + node.get().load(1));
                node.get().store(1, sum.get());
                node.set(node.get().load(0).pointer_to(Type::U64));
            });
        })?;
        let indirect = ur_kernel_exec_info_t::USM_INDIRECT_ACCESS;
        rig.urKernelSetExecInfo(kernel, indirect, 1, Null, &[1u8][..])?.ok()?;
        let (mut numbers, mut layers, mut next) = (numbers(rig), Vec::new(), None);
        for _ in 0..LENGTH {
            let node =
                |list: u64| [next.map_or(0, |it: u64| it + 16 * list), numbers.u64(..1 << 60)];
            let nodes: Vec<_> = (0..LISTS as u64).flat_map(node).collect();
            let usm = rig.usm(kind, &bytes(Type::U64, &nodes))?;
            next = Some(usm.pointer.addr() as u64);
            layers.insert(0, (usm, nodes));
        }
        rig.run(Launch::new(kernel, &[LISTS], &[layers[0].0.into()]))?;
        let mut sums = [0; LISTS];
        layers.into_iter().try_for_each(|(usm, mut nodes)| {
            for (node, sum) in nodes.chunks_mut(2).zip(&mut sums) {
                *sum += node[1];
                node[1] = *sum;
            }
            same_lanes(
                "a kernel does not follow a stored pointer",
                Type::U64,
                &nodes,
                &rig.read_usm(usm)?,
            )
        })
    })
}

/// The host and kernels take turns at host and shared allocations, with no copy between.
#[case(Compute("memory", "usm"), Spec)]
fn turns_with_the_host(rig: &Rig) -> CaseResult {
    each_kind(rig, &[UsmKind::Host, UsmKind::Shared], Access::ACCESS, |kind| {
        let (kernel, usm, mut numbers) =
            (stepper(rig)?, rig.new_usm(kind, 4 * WORDS)?, numbers(rig));
        let mut model = vec![0; WORDS];
        (0..3u32).try_for_each(|turn| {
            // The host replaces less each time, and the rest stays as the kernel left it.
            let fresh = random(&mut numbers, Type::U32, WORDS >> turn);
            model[..fresh.len()].copy_from_slice(&fresh);
            // SAFETY: the host may use these kinds, the allocation is as large, and no command is running.
            unsafe { poke(usm.pointer, &bytes(Type::U32, &fresh)) };
            rig.run(Launch::new(kernel, &[WORDS], &[usm.into(), usm.into(), turn.into()]))?;
            model = stepped(&model, turn);
            // SAFETY: likewise.
            let seen = unsafe { peek(usm.pointer, usm.size) };
            same_lanes("the host and a kernel see different memory", Type::U32, &model, &seen)
        })
    })
}

/// Atomic additions are not lost in any kind that advertises atomic access.
#[case(Compute("memory", "usm"), Spec)]
fn atomics(rig: &Rig) -> CaseResult {
    const ITEMS: u64 = 4096;
    each_kind(rig, &UsmKind::ALL, Access::ATOMIC_ACCESS, |kind| {
        let kernel = kernel(rig, |k| {
            let i = k.global_id(0).convert(Type::U32);
            k.parameter(Type::U32.global()).atomic_add(i % 4u32, i);
        })?;
        let usm = rig.usm(kind, &[0; 16])?;
        rig.run(Launch::new(kernel, &[ITEMS as usize], &[usm.into()]))?;
        let model = [0, 1, 2, 3].map(|first| (first..ITEMS).step_by(4).sum::<u64>());
        racing(same_lanes("an atomic addition is lost", Type::U32, &model, &rig.read_usm(usm)?))
    })
}
