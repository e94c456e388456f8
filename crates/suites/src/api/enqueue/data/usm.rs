//! The commands on USM.

use urcts_api::{ur_usm_advice_flags_t as Advice, ur_usm_migration_flags_t as Migration};

use super::{
    LARGE_UNITS, SIZE, SPANS, UNITS,
    fixtures::{fill_with, has_fill_2d, has_memcpy_2d, spans},
};
use crate::fixtures::{
    deletion::Deletion,
    pair::Pair,
    prelude::*,
    rig::{each_usm_kind, usm_kinds},
    script::{At, Command, Script, Storage, Window},
};

fn each_pair(rig: &Rig, check: impl Fn(UsmKind, UsmKind) -> CaseResult) -> CaseResult {
    let kinds = usm_kinds(rig)?;
    kinds.iter().try_for_each(|&from| kinds.iter().try_for_each(|&to| check(from, to)))
}

/// Marks a failure in `function` as resting on an inference.
fn infers_a_refusal(function: &str, checked: CaseResult) -> CaseResult {
    match &checked {
        Err(stop) if stop.cause.failed_in.as_deref() == Some(function) => inferred(checked),
        _ => checked,
    }
}

fn rows(rig: &Rig, source: Storage, target: Storage) -> CaseResult {
    require(has_memcpy_2d(rig)?, Optional, "urEnqueueUSMMemcpy2D is unsupported")?;
    let shapes =
        [[1, 1, 1, 1], [64, 64, 64, 60], [13, 21, 7, 5], [256, 100, 100, 9], [9, 2, 1, 11]];
    shapes.into_iter().try_for_each(|[from_pitch, to_pitch, width, height]| {
        let from = Window::new(0, [0, 1, 0], [from_pitch, 0]);
        let to = Window::new(1, [0, 2, 0], [to_pitch, 0]);
        let copy = Command::CopyRect { from, to, region: [width, height, 1] };
        Script::check(rig, &[source, target], &[copy])
    })
}

/// Between any two kinds of USM, just the destination's range changes.
#[case(urEnqueueUSMMemcpy, Spec)]
fn copies_ranges(rig: &Rig) -> CaseResult {
    each_pair(rig, |from, to| {
        spans(rig, |size| Storage::Usm(from, size), |size| Storage::Usm(to, size))
    })
}

/// Either side may be the application's own memory, which is ready once a
/// blocking call returns or the event completes. The spec names only USM; SYCL's copies need this.
#[case(urEnqueueUSMMemcpy, Inference)]
fn copies_plain_host_memory(rig: &Rig) -> CaseResult {
    let copies = each_usm_kind(rig, |kind| {
        spans(rig, Storage::Host, |size| Storage::Usm(kind, size))?;
        spans(rig, |size| Storage::Usm(kind, size), Storage::Host)
    });
    infers_a_refusal("urEnqueueUSMMemcpy", copies)
}

/// In a context of two devices, it copies from the device USM of one to that of the other, on the queue
/// of either. The spec does not say whose USM it takes; SYCL's copies need this. Nothing is left that
/// holds the context.
#[case(urEnqueueUSMMemcpy, Inference)]
fn copies_between_devices(cx: &Cx) -> CaseResult {
    let pair = Pair::new(cx)?;
    let [first, second] = &pair.rigs;
    let deletion = Deletion::watch(cx, first.context).unless_skipped()?;
    for way in 0..8 {
        let (rig, blocks, has_event) = (&pair.rigs[way % 2], way & 2 != 0, way & 4 != 0);
        let (bytes, event) = (pattern(way as u64, SIZE), Out::new());
        let (from, to) =
            (first.usm(UsmKind::Device, &bytes)?, second.usm(UsmKind::Device, &[0; SIZE])?);
        let (source, target, out) = (from.pointer, to.pointer, has_event.then_some(&event));
        let reply =
            rig.urEnqueueUSMMemcpy(rig.queue, blocks, target, source, SIZE, 0, Null, out)?;
        if reply.code != Code::SUCCESS {
            return inferred(reply.ok());
        }
        if has_event {
            rig.wait(&[*rig.made(&event, "phEvent")?])?;
        } else {
            rig.finish()?;
        }
        same_bytes("a copy between two devices gives other bytes", &bytes, &second.read_usm(to)?)?;
    }
    drop(pair);
    deletion.map_or(Ok(()), |deletion| deletion.follows(cx))
}

/// Ranges of one allocation that do not overlap can be copied.
#[case(urEnqueueUSMMemcpy, Spec)]
fn copies_within_an_allocation(rig: &Rig) -> CaseResult {
    let command = Command::Copy { from: At(0, 2002), to: At(0, 1001), size: 1001 };
    each_usm_kind(rig, |kind| Script::check(rig, &[Storage::Usm(kind, SIZE)], &[command]))
}

/// In each kind of USM, a pattern of 1 to 128 bytes is repeated over just the
/// range.
#[case(urEnqueueUSMFill, Spec)]
fn fills_ranges(rig: &Rig) -> CaseResult {
    each_usm_kind(rig, |kind| fill_with(rig, Storage::Usm(kind, SIZE), &UNITS))
}

/// A pattern may be any power of two, and so more than 128 bytes.
#[case(urEnqueueUSMFill, Spec)]
fn fills_with_large_patterns(rig: &Rig) -> CaseResult {
    each_usm_kind(rig, |kind| fill_with(rig, Storage::Usm(kind, SIZE), &LARGE_UNITS))
}

/// A pattern may have any size that divides the range. The parameter's text asks for a power of two, but
/// no rule does, and SYCL fills with any type. So we only infer this, and a crash counts as in a probe.
#[case(urEnqueueUSMFill, Inference)]
fn fills_with_odd_patterns(rig: &Rig) -> CaseResult {
    const BYTES: usize = 240;
    let fill = |kind, length: usize| {
        let (usm, unit) = (rig.usm(kind, &[0; BYTES])?, pattern(length as u64, length));
        let (to, from) = (usm.pointer, rig.host(&unit));
        rig.misusing(|| rig.urEnqueueUSMFill(rig.queue, to, length, from, BYTES, 0, Null, Null))?
            .ok()?;
        let model = unit.repeat(BYTES / length);
        same_bytes("a fill with such a pattern gives other bytes", &model, &rig.read_usm(usm)?)
    };
    let filled =
        each_usm_kind(rig, |kind| [3, 6, 12, 24, 40].into_iter().try_for_each(|it| fill(kind, it)));
    inferred(filled.map_err(|stop| match stop.cause.harm {
        Some(Harm::WrongData) => stop.harming(Harm::WrongAnswer),
        _ => stop,
    }))
}

/// The destination need not be aligned to the pattern, which starts at its
/// first byte.
#[case(urEnqueueUSMFill, Spec)]
fn fills_unaligned_ranges(rig: &Rig) -> CaseResult {
    each_usm_kind(rig, |kind| {
        [(2, 1), (4, 2), (16, 3), (128, 72)].into_iter().try_for_each(|(unit, offset)| {
            let fill = Command::Fill { to: At(0, offset), unit, size: 5 * unit };
            Script::check(rig, &[Storage::Usm(kind, SIZE)], &[fill])
        })
    })
}

/// Each row is filled, and the padding between rows stays.
#[case(urEnqueueUSMFill2D, Spec)]
fn fills_rows(rig: &Rig) -> CaseResult {
    require(has_fill_2d(rig)?, Optional, "urEnqueueUSMFill2D is unsupported")?;
    let shapes = [
        [0, 1, 1, 1, 1],
        [3, 13, 1, 7, 5],
        [0, 64, 4, 64, 64],
        [8, 40, 2, 22, 3],
        [16, 96, 16, 48, 7],
        [0, 1024, 256, 512, 4],
        // Rows that are not aligned to the pattern.
        [0, 27, 4, 20, 6],
    ];
    each_usm_kind(rig, |kind| {
        shapes.into_iter().try_for_each(|[offset, pitch, unit, width, height]| {
            let fill = Command::FillRect { to: At(0, offset), pitch, unit, width, height };
            Script::check(rig, &[Storage::Usm(kind, SIZE)], &[fill])
        })
    })
}

/// Between any two kinds of USM, each row is copied by the pitch of its own
/// side, and the padding stays.
#[case(urEnqueueUSMMemcpy2D, Spec)]
fn copies_rows(rig: &Rig) -> CaseResult {
    each_pair(rig, |from, to| rows(rig, Storage::Usm(from, SIZE), Storage::Usm(to, SIZE)))
}

/// Either side may be the application's own memory. The spec names only USM; SYCL's copies need this.
#[case(urEnqueueUSMMemcpy2D, Inference)]
fn copies_rows_of_plain_host_memory(rig: &Rig) -> CaseResult {
    let copies = each_usm_kind(rig, |kind| {
        rows(rig, Storage::Host(SIZE), Storage::Usm(kind, SIZE))?;
        rows(rig, Storage::Usm(kind, SIZE), Storage::Host(SIZE))
    });
    infers_a_refusal("urEnqueueUSMMemcpy2D", copies)
}

/// In either direction and for each kind of USM it succeeds, if only by
/// being ignored, its event completes, and the data stays.
#[case(urEnqueueUSMPrefetch, Spec)]
fn keeps_the_data(rig: &Rig) -> CaseResult {
    each_usm_kind(rig, |kind| {
        SPANS.into_iter().try_for_each(|[offset, _, size]| {
            let both = [Migration::HOST_TO_DEVICE, Migration::DEVICE_TO_HOST]
                .map(|flags| Command::Prefetch { at: At(0, offset), size, flags });
            Script::check(rig, &[Storage::Usm(kind, SIZE)], &both)
        })
    })
}

/// Each advice is taken, ignored, or answered with the adapter-specific code
/// that the spec allows. The event completes, and the data stays.
#[case(urEnqueueUSMAdvise, Spec)]
fn any_advice_keeps_the_data(rig: &Rig) -> CaseResult {
    let known =
        rig.revision.api.enumeration(Advice::NAME).map_or(0, |flags| flags.enumerators.len());
    each_usm_kind(rig, |kind| {
        let bytes = pattern(1, SIZE);
        let usm = rig.usm(kind, &bytes)?;
        for (advice, [offset, _, size]) in
            (0..known).map(|bit| Advice(1 << bit)).zip(SPANS.iter().cycle())
        {
            let event = Out::new();
            let reply =
                rig.urEnqueueUSMAdvise(rig.queue, usm.at(*offset), *size, advice, &event)?;
            if reply.code != Code::ERROR_ADAPTER_SPECIFIC {
                reply.ok()?;
                rig.wait(&[*rig.made(&event, "phEvent")?])?;
            }
            same_bytes("advice changes the data", &bytes, &rig.read_usm(usm)?)
                .during(format_args!("after {advice:?}"))?;
        }
        Ok(())
    })
}
