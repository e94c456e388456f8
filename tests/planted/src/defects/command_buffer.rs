//! Command buffers that record, replay or update the wrong thing.

use std::sync::Mutex;

use super::{commands::elsewhere, prelude::*};

const COPY: &str = "urCommandBufferAppendMemBufferCopyExp";
const KERNEL: &str = "urCommandBufferAppendKernelLaunchWithArgsExp";
const FINALIZE: &str = "urCommandBufferFinalizeExp";
const ENQUEUE: &str = "urEnqueueCommandBufferExp";
const UPDATE: &str = "urCommandBufferUpdateKernelLaunchExp";

pub fn all() -> Vec<Defect> {
    [data(), launches(), lifetimes(), order(), events(), updates()].into_iter().flatten().collect()
}

/// The function succeeds where it should refuse.
fn lenient(function: &'static str) -> Defect {
    defect(function, "refuses-nothing", |c| c.forward().or(Ok(())))
}

fn data() -> Vec<Defect> {
    let short = |f| misreads(f, "records-a-byte-less", "size", |size| (size - 1).max(1));
    let byte = |f| misreads(f, "records-one-byte", "patternSize", |_| 1);
    let flat = |function| {
        defect(function, "records-one-slice", |c| c.edited("region", |it: &mut [u64; 3]| it[2] = 1))
    };
    let scribbling = |f| defect(f, "clears-a-byte", |c| c.write("pMemory", 0u8).and(c.forward()));
    vec![
        short(COPY).caught_by("copies_ranges urEnqueueCommandBufferExp/random_buffer_graphs"),
        short("urCommandBufferAppendUSMMemcpyExp")
            .caught_by("copies_usm urEnqueueCommandBufferExp/random_usm_graphs"),
        short("urCommandBufferAppendMemBufferWriteExp").caught_by("writes_ranges"),
        short("urCommandBufferAppendMemBufferReadExp").caught_by("reads_ranges"),
        flat("urCommandBufferAppendMemBufferCopyRectExp").caught_by("copies_regions"),
        flat("urCommandBufferAppendMemBufferWriteRectExp").caught_by("writes_regions"),
        flat("urCommandBufferAppendMemBufferReadRectExp").caught_by("reads_regions"),
        byte("urCommandBufferAppendMemBufferFillExp").caught_by("fills_ranges"),
        byte("urCommandBufferAppendUSMFillExp").caught_by("fills_usm"),
        scribbling("urCommandBufferAppendUSMPrefetchExp").caught_by("prefetch_keeps_the_data"),
        scribbling("urCommandBufferAppendUSMAdviseExp").caught_by("advice_keeps_the_data"),
    ]
}

fn launches() -> Vec<Defect> {
    static ONES: [usize; 3] = [1; 3];
    vec![
        misreads(KERNEL, "records-no-offset", "pGlobalWorkOffset", |_| 0)
            .caught_by("keeps_its_arguments"),
        defect("urCommandBufferAppendKernelLaunchExp", "gives-a-stray-sync-point", |c| {
            c.amend("pSyncPoint", |point: u32| point + 1)
        })
        .caught_by("can_be_waited_for"),
        lenient(KERNEL).caught_by("handle_needs_updates is_no_alternative oversized_group"),
        keeps_the_first_sampler().caught_by("records_samplers"),
        misreads(KERNEL, "records-two-dimensions", "workDim", |count| count.min(2))
            .caught_by("records_its_range"),
        misreads(KERNEL, "records-groups-of-one", "pLocalWorkSize", |_| ONES.as_ptr() as u64)
            .caught_by("records_local_memory"),
    ]
}

/// Every launch gets the sampler of the first.
fn keeps_the_first_sampler() -> Defect {
    defect(KERNEL, "keeps-the-first-sampler", |c| {
        let mut args = kernel_args(c);
        for arg in args.iter_mut().filter(|arg| arg.r#type == ur_exp_kernel_arg_type_t::SAMPLER) {
            if is_marked(0) {
                // SAFETY: the argument's type says that it is a sampler.
                mark_word(word(unsafe { arg.value.sampler }))?;
            }
            arg.value.sampler = ur_sampler_handle_t(marked() as _);
        }
        c.with("pArgs", out(&mut args[..])).forward()
    })
}

fn lifetimes() -> Vec<Defect> {
    const CREATE: &str = "urCommandBufferCreateExp";
    const RELEASE: &str = "urCommandBufferReleaseExp";
    // The released command buffer runs again, before the next one.
    let recycling = defect(CREATE, "keeps-old-commands", |c| match c.is(CREATE) {
        true => c.forward(),
        false if c.is(RELEASE) => mark_word(c.arg("hCommandBuffer")),
        false if marked() == 0 => c.forward(),
        false => c.with("hCommandBuffer", marked()).forward().or(Ok(())).and(c.forward()),
    });
    let tied = defect(ENQUEUE, "ends-with-its-first-queue", |c| match c.is(ENQUEUE) {
        true if marked() != 0 => Err(Code::ERROR_INVALID_QUEUE),
        true => c.forward(),
        false => mark_word(c.arg("hQueue")).and(c.forward()),
    });
    vec![
        lenient(FINALIZE).caught_by("only_once"),
        does_nothing("urCommandBufferRetainExp").caught_by("adds_a_reference"),
        does_nothing(RELEASE).caught_by("removes_a_reference"),
        defect(RELEASE, "returns-at-once", |_| Ok(())).caught_by("waits_for_its_runs").race(),
        recycling.also(RELEASE).also(ENQUEUE).caught_by("starts_empty"),
        tied.also("urQueueRelease").caught_by("outlives_its_queues"),
    ]
}

fn order() -> Vec<Defect> {
    // An empty copy holds the sync point, and the real one is recorded last.
    let late = defect(COPY, "is-overtaken", |c| {
        static HELD: Mutex<Vec<Call>> = Mutex::new(Vec::new());
        let mut held = HELD.lock().unwrap();
        if c.is(FINALIZE) {
            return held.drain(..).try_for_each(|copy| copy.forward()).and(c.forward());
        }
        let unlinked = c.with("numSyncPointsInWaitList", 0).with("pSyncPointWaitList", 0);
        held.push(unlinked.with("pSyncPoint", 0));
        c.with("size", 0).forward()
    });
    let marker =
        |c: &Call| c.other("urEnqueueEventsWait", &[c.arg("hQueue"), 0, 0, c.arg("phEvent")]);
    vec![
        late.also(FINALIZE).caught_by(
            "urEnqueueCommandBufferExp/follows_sync_points urEnqueueCommandBufferExp/keeps_the_recorded_order",
        ),
        defect(ENQUEUE, "runs-only-once", move |c| match tick() {
            0 => c.forward(),
            _ => marker(c).forward(),
        })
        .caught_by("follows_earlier_runs urCommandBufferAppendKernelLaunchWithArgsExp/runs_each_time"),
        defect(ENQUEUE, "starts-at-once", |c| {
            c.with("numEventsInWaitList", 0).with("phEventWaitList", 0).forward()
        })
        .caught_by("waits_for_its_list")
        .race(),
        defect(ENQUEUE, "waits-only-in-its-first-run", |c| match tick() {
            0 => c.forward(),
            _ => c.with("numEventsInWaitList", 0).with("phEventWaitList", 0).forward(),
        })
        .caught_by("waits_in_every_run")
        .race(),
        defect(ENQUEUE, "gives-the-event-of-a-marker", move |c| {
            c.with("phEvent", 0).forward().and(marker(c).forward())
        })
        .caught_by("event_describes_it"),
        refuses(COPY, "sync-points-in-order", |c| c.read("pSyncPointWaitList", 0) == Some(0xdead_u32))
            .caught_by("urCommandBufferCreateExp/ignores_sync_points_in_order"),
        defect(ENQUEUE, "signals-at-the-start", move |c| {
            marker(c).forward().and(c.with("phEvent", 0).forward())
        })
        .caught_by("event_covers_every_command")
        .race(),
        defect(ENQUEUE, "takes-another-queue", elsewhere)
        .caught_by("keeps_its_place")
        .race(),
    ]
}

fn events() -> Vec<Defect> {
    const SIGNAL: &str = "urCommandBufferUpdateSignalEventExp";
    const WAIT: &str = "urCommandBufferUpdateWaitEventsExp";
    let impatient = |function| {
        defect(function, "waits-for-its-first-event", |c| {
            c.with("numEventsInWaitList", c.arg("numEventsInWaitList").min(1)).forward()
        })
        .caught_by("urEnqueueCommandBufferExp/commands_wait_for_events")
        .race()
    };
    let stale = defect(SIGNAL, "gives-the-old-event", |c| {
        if c.is(KERNEL) {
            return c.forward().and(mark(c, "phEvent"));
        }
        c.other("urEventRetain", &[marked()]).forward().and(c.write("phSignalEvent", marked()))
    });
    // An empty launch has the event, and the real one follows it.
    let early = defect(KERNEL, "signals-before-it-starts", |c| {
        if c.arg("phEvent") != 0 {
            c.with("pGlobalWorkSize", out(&mut [0usize; 3])).with("pSyncPoint", 0).forward()?;
        }
        c.with("phEvent", 0).forward()
    });
    vec![
        impatient(KERNEL),
        impatient(COPY),
        impatient("urCommandBufferAppendUSMAdviseExp"),
        early.caught_by("urEnqueueCommandBufferExp/commands_signal_events").race(),
        lie(Info::COMMAND_BUFFER_EVENT_SUPPORT_EXP, 0)
            .caught_by("urCommandBufferAppendKernelLaunchExp/agrees_with_event_support"),
        stale.also(KERNEL).caught_by("signals_the_next_run").race(),
        lenient(SIGNAL).caught_by("needs_a_recorded_event"),
        does_nothing(WAIT).caught_by("changes_the_events").race(),
        defect(WAIT, "serves-only-the-first-command", |c| {
            if tick() == 0 { c.forward() } else { Ok(()) }
        })
        .caught_by("serves_every_kind")
        .race(),
        lenient(WAIT).caught_by("keeps_the_length"),
    ]
}

fn updates() -> Vec<Defect> {
    type Update = ur_exp_command_buffer_update_kernel_launch_desc_t;
    let editing = |name, change: fn(&mut Update)| {
        defect(UPDATE, name, move |c| {
            c.with("numKernelUpdates", 1).edited("pUpdateKernelLaunch", change)
        })
    };
    let keeps_local_sizes = editing("keeps-local-sizes", |it| {
        // The case's local arguments come first among its values.
        // SAFETY: the list has that many entries.
        while it.numNewValueArgs > 0 && unsafe { *it.pNewValueArgList }.pNewValueArg.is_null() {
            it.pNewValueArgList = it.pNewValueArgList.wrapping_add(1);
            it.numNewValueArgs -= 1;
        }
    });
    let held_back = defect(UPDATE, "reaches-an-earlier-run", |c| {
        static HELD: Mutex<Option<Call>> = Mutex::new(None);
        let mut held = HELD.lock().unwrap();
        if c.is(ENQUEUE) && tick() == 0 {
            *held = Some(c.clone());
            return Ok(());
        }
        c.forward().and(held.take().map_or(Ok(()), |run| run.forward()))
    });
    vec![
        editing("takes-only-the-first", |_| ()).caught_by("changes_arguments"),
        editing("keeps-pointers", |it| it.numNewPointerArgs = 0).caught_by("changes_pointers"),
        editing("keeps-the-groups", |it| {
            if it.pNewLocalWorkSize.is_null() {
                // Only whole groups of the former size run.
                [it.pNewLocalWorkSize, it.pNewGlobalWorkSize] =
                    [&2usize, &20].map(|it| std::ptr::from_ref(it).cast_mut());
            }
        })
        .caught_by("chooses_new_groups"),
        editing("skips-a-null-buffer", |it| {
            // SAFETY: the list has that many entries.
            if it.numNewMemObjArgs == 1 && word(unsafe { *it.pNewMemObjArgList }.hNewMemObjArg) == 0
            {
                it.numNewMemObjArgs = 0;
            }
        })
        .caught_by("takes_a_null_buffer"),
        editing("keeps-the-offset", |it| it.pNewGlobalWorkOffset = std::ptr::null_mut())
            .caught_by("changes_the_range"),
        editing("drops-the-local-size", |it| it.pNewLocalWorkSize = std::ptr::null_mut())
            .caught_by("changes_the_range"),
        editing("keeps-one-dimension", |it| it.newWorkDim = 1).caught_by("changes_the_dimensions"),
        editing("keeps-buffers", |it| it.numNewMemObjArgs = 0).caught_by("changes_local_memory"),
        keeps_local_sizes.caught_by("changes_local_memory renews_all_local_memory"),
        does_nothing(UPDATE).caught_by("changes_the_kernel"),
        held_back.also(ENQUEUE).caught_by("spares_earlier_runs"),
        lenient(UPDATE).caught_by("refuses_misuse takes_only_launches"),
    ]
}
