//! Sharing that does not share, or that ends too soon. A second process has the same defect.

use super::prelude::*;

/// The functions that get, put, open and close.
const MEMORY: [&str; 4] = [
    "urIPCGetMemHandleExp",
    "urIPCPutMemHandleExp",
    "urIPCOpenMemHandleExp",
    "urIPCCloseMemHandleExp",
];
const PHYSICAL: [&str; 4] = [
    "urIPCGetPhysMemHandleExp",
    "urIPCPutPhysMemHandleExp",
    "urIPCOpenPhysMemHandleExp",
    "urIPCClosePhysMemHandleExp",
];
const OPEN_EVENT: &str = "urIPCOpenEventHandleExp";
/// Enough for any case, and a multiple of every page size.
const BYTES: u64 = 64 << 10;

fn of_memory(
    [get, put, open, close]: [&'static str; 4],
    private: fn(&Call) -> Done,
) -> [Defect; 4] {
    let entered = format!("{get}/lets_another_process_in");
    [
        defect(open, "opens-private-memory", private)
            .caught_by(&format!("reaches_another_process {entered}")),
        defect(open, "crashes", |_| std::process::abort())
            .caught_by(&entered)
            .catch(Catch::Each("crash")),
        destroys(put, "the-memory", get).caught_by("leaves_the_memory"),
        destroys(close, "the-owners-memory", open).caught_by("leaves_the_owner_its_memory"),
    ]
}

pub fn all() -> Vec<Defect> {
    let memory = of_memory(MEMORY, |c| {
        c.other("urUSMDeviceAlloc", &[c.words[0], c.words[1], 0, 0, BYTES, c.arg("-1")]).forward()
    });
    let physical = of_memory(PHYSICAL, |c| {
        c.other("urPhysicalMemCreate", &[c.words[0], c.words[1], BYTES, 0, c.arg("-1")]).forward()
    });
    let sizes = [MEMORY[2], PHYSICAL[2], OPEN_EVENT].map(|open| {
        // The sound size is a multiple of 8.
        misreads(open, "rounds-the-size", "-2", |size| (size + 4) & !7)
            .caught_by("refuses_another_size")
    });
    let private = defect(OPEN_EVENT, "opens-a-private-event", |c| {
        let device = c.related("urContextGetInfo", ur_context_info_t::DEVICES)?;
        let mut description = ur_exp_event_desc_t::default();
        c.other("urEventCreateExp", &[c.words[0], device, out(&mut description), c.arg("-1")])
            .forward()
    });
    let others = [
        miscodes(PHYSICAL[0]).caught_by("needs_the_flag"),
        miscodes("urIPCGetEventHandleExp").caught_by("takes_only_its_own_kind"),
        private.caught_by("shares_its_state").race(),
        defect(OPEN_EVENT, "gives-two-references", |c| {
            c.forward()
                .and(c.other("urEventRetain", &[c.read("phEvent", 0).unwrap_or(0)]).forward())
        })
        .caught_by("is_an_ordinary_event"),
        destroys("urIPCPutEventHandleExp", "the-event", "urEventWait")
            .caught_by("leaves_the_events"),
    ];
    memory.into_iter().chain(physical).chain(sizes).chain(others).collect()
}
