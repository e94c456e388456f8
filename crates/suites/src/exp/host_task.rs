//! Running a host function in a queue.

use std::{
    ptr,
    sync::atomic::{AtomicBool, AtomicU32, Ordering::SeqCst},
    thread,
    time::Duration,
};

use urcts_target::trace;

use super::prelude::*;
use crate::fixtures::work::{DATA, IN_ORDER, SIZE, STALE, has_arrived};

#[distributed_slice(FEATURES)]
static FEATURE: Feature = Feature {
    callable: All,
    ..Feature::new(
        "exp_host_task",
        &[(queried("host tasks", Info::ENQUEUE_HOST_TASK_SUPPORT_EXP), All)],
    )
};

/// What a task copies. It is kept until the queues have finished.
struct Errand {
    to: *mut c_void,
    from: *mut c_void,
    /// How long it sleeps first.
    pause: Duration,
}

extern "C" fn run_errand(data: *mut c_void) {
    trace::called_back(&[data as u64]);
    // SAFETY: a sound target passes the errand that it was given, whose ranges are host USM of that size.
    unsafe {
        let errand = &*data.cast::<Errand>();
        thread::sleep(errand.pause);
        errand.to.cast::<u8>().copy_from(errand.from.cast(), SIZE);
    }
}

fn data_of(errand: &Errand) -> *mut c_void {
    trace::unrepeatable("a host task that writes memory");
    ptr::from_ref(errand).cast_mut().cast()
}

#[distributed_slice(EXPERIMENTAL_COMMANDS)]
static TASK: Command = Command {
    function: "urEnqueueHostTaskExp",
    kind: ur_command_t::HOST_TASK_EXP,
    reads: Memory::Usm(UsmKind::Host),
    writes: Memory::Usm(UsmKind::Host),
    enqueue: |s, c| {
        let errand =
            Errand { to: s.to.pointer.get(), from: s.from.pointer.get(), pause: Duration::ZERO };
        let data = data_of(s.rig.keep(errand));
        s.rig.urEnqueueHostTaskExp(c.queue, Some(run_errand), data, Null, c.count, c.waits, c.event)
    },
};

/// A later command of its queue, and one of another queue that waits for its event, see what a slow task
/// has written.
#[case(urEnqueueHostTaskExp, Spec)]
fn holds_back_later_commands(rig: &Rig) -> CaseResult {
    rig.require_for("urEnqueueHostTaskExp")?;
    let (own, other) = (rig.add_queue(IN_ORDER)?, rig.add_queue(IN_ORDER)?);
    [own, other].into_iter().try_for_each(|later| {
        let (to, from) =
            (rig.usm(UsmKind::Host, &STALE)?.pointer, rig.usm(UsmKind::Host, &DATA)?.pointer);
        let copy = rig.new_usm(UsmKind::Device, SIZE)?;
        let data = data_of(rig.keep(Errand { to, from, pause: Duration::from_millis(20) }));
        let task = rig.event(|event| {
            rig.urEnqueueHostTaskExp(own, Some(run_errand), data, Null, 0, Null, event)
        })?;
        rig.urQueueFlush(own)?.ok()?;
        let waits = (later == other).then_some([*task]);
        let (count, waits) = (waits.is_some().into(), waits.as_ref().map(|it| &it[..]));
        rig.urEnqueueUSMMemcpy(later, true, copy.pointer, to, SIZE, count, waits, Null)?.ok()?;
        // A task that was overtaken must not outlive its memory.
        rig.wait(&[*task])?;
        has_arrived("a command overtakes a host task", &rig.read_usm(copy)?)
    })
}

/// Each task is called once with its own data, which may be null, in the order of the queue.
#[case(urEnqueueHostTaskExp, Spec)]
fn runs_each_once(rig: &Rig) -> CaseResult {
    const TASKS: u32 = 32;
    /// The calls so far, and those of them whose data was their number.
    static COUNTS: [AtomicU32; 2] = [const { AtomicU32::new(0) }; 2];
    extern "C" fn count(data: *mut c_void) {
        trace::called_back(&[data as u64]);
        let is_in_turn = COUNTS[0].fetch_add(1, SeqCst) as usize == data.addr();
        COUNTS[1].fetch_add(is_in_turn.into(), SeqCst);
    }
    rig.require_for("urEnqueueHostTaskExp")?;
    COUNTS.iter().for_each(|count| count.store(0, SeqCst));
    let properties = [rig.tagged(ur_exp_host_task_properties_t::default())?];
    for number in 0..TASKS {
        let (data, properties) = (
            ptr::without_provenance_mut::<c_void>(number as usize),
            (number % 2 == 1).then_some(&properties[..]),
        );
        rig.urEnqueueHostTaskExp(rig.queue, Some(count), data, properties, 0, Null, Null)?.ok()?;
    }
    rig.finish()?;
    ensure_eq("host tasks are not called once each", TASKS, COUNTS[0].load(SeqCst))?;
    ensure(
        COUNTS[1].load(SeqCst) == TASKS,
        "host tasks get other data, or run out of order",
        "each in turn",
        "another",
    )
}

/// The call returns while its task may still be running: this task waits for that.
#[case(urEnqueueHostTaskExp, Spec)]
fn is_asynchronous(rig: &Rig) -> CaseResult {
    static HAS_RETURNED: AtomicBool = AtomicBool::new(false);
    static GAVE_UP: AtomicBool = AtomicBool::new(false);
    extern "C" fn wait(_: *mut c_void) {
        const PAUSES: u32 = 2000;
        trace::called_back(&[0]);
        let pause = |_| {
            thread::sleep(Duration::from_millis(1));
            HAS_RETURNED.load(SeqCst)
        };
        GAVE_UP.store(!(0..PAUSES).any(pause), SeqCst);
    }
    rig.require_for("urEnqueueHostTaskExp")?;
    HAS_RETURNED.store(false, SeqCst);
    let reply = rig.urEnqueueHostTaskExp(rig.queue, Some(wait), Null, Null, 0, Null, Null);
    HAS_RETURNED.store(true, SeqCst);
    reply?.ok()?;
    rig.finish()?;
    ensure(
        !GAVE_UP.load(SeqCst),
        "the call waits for its host task",
        "a return first",
        "none in 2 s",
    )
}
