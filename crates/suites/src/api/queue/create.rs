//! A queue's flags, and the answers that must agree with how it was made.

use urcts_api::{ur_queue_flags_t as Flags, ur_queue_info_t as Info};
use urcts_target::{Owned, Reply};

use super::fixtures::{belongs_to, works};
use crate::fixtures::{
    prelude::*,
    prose::promised_since_july_2024,
    work::{IN_ORDER, OUT_OF_ORDER, in_each_queue},
};

/// The flags of a host queue that change what it does, alone and together.
const BEHAVIOURS: [Flags; 4] = [
    IN_ORDER,
    OUT_OF_ORDER,
    Flags::PROFILING_ENABLE,
    Flags(OUT_OF_ORDER.0 | Flags::PROFILING_ENABLE.0),
];
const SUBMISSION: [Flags; 2] = [Flags::SUBMISSION_BATCHED, Flags::SUBMISSION_IMMEDIATE];
const HINTS: [Flags; 5] = [
    Flags::DISCARD_EVENTS,
    Flags::PRIORITY_LOW,
    Flags::PRIORITY_HIGH,
    Flags::USE_DEFAULT_STREAM,
    Flags::SYNC_WITH_DEFAULT_STREAM,
];

type Queue = Owned<'static, ur_queue_handle_t>;

fn create(
    rig: &Rig,
    properties: ur_queue_properties_t,
    out: &Out<ur_queue_handle_t>,
) -> Step<Reply> {
    let flags = Flags(rig.translate(Flags::NAME, properties.flags.0)?);
    let properties = [rig.tagged(ur_queue_properties_t { flags, ..properties })?];
    rig.urQueueCreate(rig.context, rig.device, &properties[..], out)
}

/// A queue that the device must give; `message` says what a refusal means.
fn demand(rig: &Rig, flags: Flags, message: &str) -> Step<Queue> {
    let out = Out::new();
    create(rig, ur_queue_properties_t { flags, ..Default::default() }, &out)?
        .returns(Code::SUCCESS, message)?;
    rig.made(&out, "phQueue")
}

/// The queue's flags must be `asked`. It may leave out hints, and name the submission mode it chose.
fn has_flags(cx: &Cx, queue: ur_queue_handle_t, asked: Flags) -> CaseResult {
    let union = |flags: &[Flags]| flags.iter().fold(0, |all, flag| all | flag.0);
    let free = union(&SUBMISSION) | (asked.0 & union(&HINTS));
    let flags: Flags = cx.named(queue, Info::FLAGS)?;
    let agree = (flags.0 ^ asked.0) & !free == 0;
    ensure(agree, "a queue has other flags than it was made with", format_args!("{asked:?}"), flags)
}

/// With no properties it gives a new, working queue with no flags.
#[case(urQueueCreate, Spec)]
fn properties_are_optional(rig: &Rig) -> CaseResult {
    let out = Out::new();
    rig.urQueueCreate(rig.context, rig.device, Null, &out)?.ok()?;
    let queue = rig.made(&out, "phQueue")?;
    ensure(*queue != rig.queue, "two queues have one handle", "a new handle", "the same")?;
    has_flags(rig, *queue, IN_ORDER)?;
    works(rig, *queue)
}

/// Each flag that the device advertises for host queues gives a working queue.
#[case(urQueueCreate, Spec)]
fn accepts_advertised_flags(rig: &Rig) -> CaseResult {
    let queries = [ur_device_info_t::QUEUE_PROPERTIES, ur_device_info_t::QUEUE_ON_HOST_PROPERTIES];
    let mut advertised = 0;
    for query in queries {
        advertised |=
            rig.named(rig.device, query).unless_skipped()?.map_or(0, |flags: Flags| flags.0);
    }
    BEHAVIOURS.into_iter().chain(HINTS).filter(|flags| flags.0 & !advertised == 0).try_for_each(
        |flags| {
            works(rig, *demand(rig, flags, "the device refuses queue flags that it advertises")?)
        },
    )
}

/// The submission modes are hints that change nothing, so any device takes them.
#[case(urQueueCreate, Spec)]
fn accepts_submission_hints(rig: &Rig) -> CaseResult {
    SUBMISSION.into_iter().try_for_each(|flags| {
        works(rig, *demand(rig, flags, "the device refuses a submission hint")?)
    })
}

/// Any other flag for a host queue is refused as unsupported, or gives a working
/// queue.
#[case(urQueueCreate, Spec)]
fn other_flags_work_or_are_refused(rig: &Rig) -> CaseResult {
    in_each_queue(rig, &[&BEHAVIOURS[..], &HINTS].concat(), |queue| works(rig, queue))
}

/// Each compute index that the device advertises gives a working queue.
#[case(urQueueCreate, Spec)]
fn accepts_each_compute_index(rig: &Rig) -> CaseResult {
    let indices = rig.number(rig.device, ur_device_info_t::MAX_COMPUTE_QUEUE_INDICES)?;
    (0..indices.clamp(1, 16) as u32).try_for_each(|index| {
        let mut next =
            rig.tagged(ur_queue_index_properties_t { computeIndex: index, ..Default::default() })?;
        let properties =
            ur_queue_properties_t { pNext: (&raw mut next).cast(), ..Default::default() };
        let out = Out::new();
        create(rig, properties, &out)?.ok().during(format_args!("with compute index {index}"))?;
        works(rig, *rig.made(&out, "phQueue")?)
    })
}

/// The context, the device and the flags are those that the queue was made with.
#[case(urQueueGetInfo, Spec)]
fn agrees_with_creation(rig: &Rig) -> CaseResult {
    // A second context shows an adapter that names its first or its latest.
    let context = rig.new_context(&[rig.device])?;
    let second = Rig::in_context(rig, *context)?;
    belongs_to(&second, second.queue)?;
    [&BEHAVIOURS[..], &SUBMISSION, &HINTS].concat().into_iter().try_for_each(|flags| {
        let Some(queue) = rig.new_queue(rig.context, flags).unless_skipped()? else {
            return Ok(());
        };
        belongs_to(rig, *queue)?;
        has_flags(rig, *queue, flags)
    })
}

/// A host queue has no size, and says so with `INVALID_QUEUE`.
#[case(urQueueGetInfo, Spec)]
fn host_queue_has_no_size(rig: &Rig) -> CaseResult {
    let is_refused = |reply: Reply| {
        let message = "a host queue's size is not refused as an invalid queue";
        promised_since_july_2024(rig, reply.returns(Code::ERROR_INVALID_QUEUE, message))
    };
    is_refused(rig.urQueueGetInfo(rig.queue, Info::SIZE, 0, Null, &Out::new())?)?;
    is_refused(rig.urQueueGetInfo(rig.queue, Info::SIZE, 4, &*Out::<u32>::new(), Null)?)
}

/// Where the device advertises queues on the device, the default one has its flags
/// and a size, and is named as the default.
#[case(urQueueCreate, Spec)]
fn makes_a_default_device_queue(cx: &Cx) -> CaseResult {
    let advertised = cx.number(cx.device, ur_device_info_t::QUEUE_ON_DEVICE_PROPERTIES)?;
    require(advertised != 0, Optional, "the device has no device queues")?;
    // A default queue changes its context.
    let context = cx.new_context(&[cx.device])?;
    let rig = Rig::in_context(cx, *context)?;
    let flags = Flags(OUT_OF_ORDER.0 | Flags::ON_DEVICE.0 | Flags::ON_DEVICE_DEFAULT.0);
    let queue = demand(&rig, flags, "the device refuses queue flags that it advertises")?;
    has_flags(cx, *queue, flags)?;
    let Some(size) = cx.number(*queue, Info::SIZE).unless_skipped()? else {
        return inferred(Err(fail("the device advertises device queues, and they have no size")));
    };
    ensure(size > 0, "a device queue has no room", "a size above 0", size)?;
    listing::same(
        "another queue is named as the default",
        &[*queue],
        &[cx.get(*queue, Info::DEVICE_DEFAULT)?],
    )
}
