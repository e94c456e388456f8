//! Faults in reference counts and native handles, at every kind of object.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use super::prelude::*;
use crate::shims::FUNCTIONS;

const COUNTED: [&str; 9] =
    ["Context", "Queue", "Event", "Mem", "PhysicalMem", "Sampler", "Program", "Kernel", "USMPool"];

fn function(object: &str, verb: &str) -> Option<&'static str> {
    let wanted = format!("ur{object}{verb}");
    FUNCTIONS.iter().map(|function| function.name).find(|name| *name == wanted)
}

pub fn all() -> Vec<Defect> {
    let counts = COUNTED.into_iter().filter_map(of_counts).flatten();
    let natives = COUNTED.into_iter().filter_map(of_native_handles).flatten();
    counts.chain(natives).chain(relatives()).chain(wrappers()).collect()
}

fn of_counts(object: &str) -> Option<[Defect; 3]> {
    let release = function(object, "Release")?;
    Some([
        does_nothing(function(object, "Retain")?).caught_by("adds_a_reference"),
        does_nothing(release).caught_by("removes_a_reference"),
        destroys(release, "at-once", function(object, "GetInfo")?).caught_by("removes_a_reference"),
    ])
}

fn of_native_handles(object: &str) -> Option<[Defect; 2]> {
    let get = function(object, "GetNativeHandle")?;
    let borrowing = match function(object, "CreateWithNativeHandle") {
        Some(create) => releases_borrowed(create, object)?.caught_by("round_trip"),
        None => releases_borrowed("urMemBufferCreateWithNativeHandle", object)?
            .caught_by("release_spares_the_owner"),
    };
    let unstable = misreports(get, "drifts", "-1", |native| native + 8 * tick());
    Some([borrowing, unstable.caught_by("is_stable")])
}

/// Once an object that borrows a native handle is released, the owner has none.
fn releases_borrowed(create: &'static str, object: &str) -> Option<Defect> {
    static GONE: AtomicBool = AtomicBool::new(false);
    let (release, get) = (function(object, "Release")?, function(object, "GetNativeHandle")?);
    let hook = move |c: &Call| {
        if c.is(create) {
            return mark(c, "-1");
        }
        let is_gone = GONE.fetch_or(c.is(release) && is_marked(c.words[0]), SeqCst);
        if is_gone && c.is(get) { Err(Code::ERROR_UNKNOWN) } else { c.forward() }
    };
    Some(defect(create, "releases-what-it-borrows", hook).also(release).also(get))
}

fn relatives() -> Vec<Defect> {
    let clinging = |create, retain: &'static str| {
        defect(create, "keeps-its-parent", move |c| {
            c.other(retain, &c.words[..1]).forward().and(c.forward())
        })
    };
    let (context, read) = ("urContextRetain", "urEnqueueMemBufferRead");
    vec![
        clinging("urQueueCreate", context).caught_by("urQueueRelease/lets_go_of_its_context"),
        clinging("urSamplerCreate", context).caught_by("urSamplerRelease/lets_go_of_the_context"),
        clinging("urProgramCreateWithIL", context)
            .caught_by("urProgramRelease/lets_go_of_the_context"),
        clinging("urKernelCreate", "urProgramRetain")
            .caught_by("urKernelRelease/lets_go_of_the_program"),
        clinging("urMemBufferPartition", "urMemRetain").caught_by("release_restores_the_parent"),
        destroys("urContextRelease", "its-buffers", read).caught_by("children_outlive_it"),
        destroys("urContextRelease", "its-programs", "urKernelCreate")
            .caught_by("urProgramRelease/outlives_its_context"),
        destroys("urProgramRelease", "its-kernels", LAUNCH).caught_by("kernels_outlive_it"),
        destroys("urQueueRelease", "its-events", "urEventGetInfo")
            .caught_by("lets_commands_finish urEventRetain/outlives_its_queue"),
        destroys("urMemRelease", "the-storage", read)
            .caught_by("deletes_only_at_zero urMemBufferPartition/outlives_its_parent"),
    ]
}

fn wrappers() -> Vec<Defect> {
    let buffer = "urMemBufferCreateWithNativeHandle";
    let image = releases_borrowed("urMemImageCreateWithNativeHandle", "Mem");
    let mut all = vec![
        needs("urContextCreateWithNativeHandle", "phDevices").caught_by("without_devices"),
        needs("urQueueCreateWithNativeHandle", "hDevice").caught_by("device_is_optional"),
        needs("urKernelCreateWithNativeHandle", "hProgram").caught_by("without_a_program"),
        needs("urMemGetNativeHandle", "hDevice").caught_by("without_a_device"),
        defect(buffer, "makes-a-new-buffer", |c| {
            let flags = word(ur_mem_flags_t::READ_WRITE);
            c.other("urMemBufferCreate", &[c.arg("hContext"), flags, 1000, 0, c.arg("phMem")])
                .forward()
        })
        .caught_by("shares_the_memory"),
    ];
    all.extend(image.map(|defect| defect.caught_by("borrows_the_image")));
    let wrapping = FUNCTIONS.iter().filter(|f| f.name.ends_with("CreateWithNativeHandle"));
    let of_objects =
        wrapping.filter(|f| f.params.contains(&"hContext") || f.name.contains("Context"));
    all.extend(of_objects.map(|f| {
        defect(f.name, "is-an-invalid-operation", |_| Err(Code::ERROR_INVALID_OPERATION))
            .caught_by(f.name)
            .catch(Catch::Somehow)
    }));
    all
}
