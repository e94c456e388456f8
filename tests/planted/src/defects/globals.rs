//! Defects of global variables.

use std::sync::{
    Mutex,
    atomic::{AtomicU64, Ordering::SeqCst},
};

use super::prelude::*;

const READ: &str = "urEnqueueDeviceGlobalVariableRead";
const WRITE: &str = "urEnqueueDeviceGlobalVariableWrite";
const POINTER: &str = "urProgramGetGlobalVariablePointer";
const ADDRESS: &str = "ppGlobalVariablePointerRet";
const BYTES: &str = "pGlobalVariableSizeRet";

/// The call, for the larger of the suite's two variables. The other's name starts with its name.
fn by_prefix(call: &Call, param: &str) -> Done {
    call.with(param, word(c"table".as_ptr())).forward()
}

/// A read gives what the previous one gave, if that was of as many bytes.
fn cached_read(call: &Call) -> Done {
    static CACHE: Mutex<Vec<u8>> = Mutex::new(Vec::new());
    let (mut cache, count) = (CACHE.lock().unwrap(), call.arg("count") as usize);
    if cache.len() != count {
        cache.resize(count, 0);
        call.with("pDst", out(&mut cache[..])).forward()?;
    }
    call.write_at("pDst", 0, &cache);
    Ok(())
}

/// Every write goes to the program of the first.
fn write_to_first_program(call: &Call) -> Done {
    static FIRST: AtomicU64 = AtomicU64::new(0);
    let program = call.arg("hProgram");
    if FIRST.compare_exchange(0, program, SeqCst, SeqCst).is_ok() {
        call.other("urProgramRetain", &[program]).forward()?;
    }
    call.with("hProgram", FIRST.load(SeqCst)).forward()
}

fn of_ordering(function: &'static str, blocking: &'static str) -> [Defect; 3] {
    [
        defect(function, "drops-the-wait-list", |c| {
            c.with("numEventsInWaitList", 0).with("phEventWaitList", 0).forward()
        })
        .caught_by("waits_for_its_list")
        .race(),
        misreads(function, "never-blocks", blocking, |_| 0).caught_by("blocks").race(),
        defect(function, "gives-the-event-of-a-marker", |c| {
            c.with("phEvent", 0).forward()?;
            c.other("urEnqueueEventsWait", &[c.arg("hQueue"), 0, 0, c.arg("phEvent")]).forward()
        })
        .caught_by("event_describes_it")
        .saying("another command's type"),
    ]
}

pub fn all() -> Vec<Defect> {
    let in_words = |function| misreads(function, "aligns-the-offset", "offset", |at| at & !3);
    let mut all = vec![
        defect(READ, "matches-a-prefix", |c| by_prefix(c, "name"))
            .caught_by("gives_the_initial_value"),
        in_words(READ).caught_by("reads_a_part"),
        defect(READ, "keeps-a-copy", cached_read).caught_by("sees_what_a_kernel_wrote"),
        defect(WRITE, "matches-a-prefix", |c| by_prefix(c, "name")).caught_by("is_read_back"),
        in_words(WRITE).caught_by("writes_a_part"),
        does_nothing(WRITE).caught_by("reaches_a_kernel"),
        defect(WRITE, "remembers-one-program", write_to_first_program)
            .caught_by("leaves_other_programs_alone"),
        misreports(POINTER, "pads-the-size", BYTES, |size| size.next_multiple_of(8))
            .caught_by("gives_each_its_size")
            .saying("the wrong size"),
        misreports(POINTER, "has-one-address", ADDRESS, |_| 64)
            .caught_by("gives_each_its_size")
            .saying("overlap"),
        needs(POINTER, BYTES).caught_by("needs_no_size"),
        defect(POINTER, "points-to-a-copy", |c| {
            c.amend(ADDRESS, |_: u64| out(vec![0u8; 1024].leak()))
        })
        .caught_by("points_to_the_variable"),
        defect(POINTER, "has-another-code-for-an-unknown-name", |c| {
            c.forward().or(Err(Code::ERROR_INVALID_KERNEL_NAME))
        })
        .caught_by("unknown_variable"),
    ];
    all.extend(of_ordering(READ, "blockingRead"));
    all.extend(of_ordering(WRITE, "blockingWrite"));
    all
}
