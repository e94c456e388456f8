//! Adapters that are broken or bare in ways that a verdict must not gloss over.

use super::prelude::*;

/// `urEnqueueMemBufferRead` flips so many of the first bytes that it reads.
fn flips(name: &str, count: usize) -> Defect {
    let hook = move |c: &Call| {
        c.with("blockingRead", 1).forward()?;
        let (start, size) = (c.arg("pDst") as *mut u8, c.arg("size") as usize);
        // SAFETY: the application has room for what it reads, and the read is over.
        let read = unsafe { std::slice::from_raw_parts_mut(start, size) };
        read.iter_mut().take(count).for_each(|byte| *byte = !*byte);
        Ok(())
    };
    defect("urEnqueueMemBufferRead", name, hook).bare()
}

/// The device answers `query` with this code.
fn refuses(name: &str, which: Info, code: Code) -> Defect {
    Defect { name: name.to_owned(), ..query(which, "", move |_| Err(code)) }
}

/// Every yes-or-no query about support gets a yes, although most of those functions are stubs.
fn advertises_everything(c: &Call) -> Done {
    let name = Info(c.arg(QUERY) as u32).name().unwrap_or_default();
    let is_about_support = name.contains("SUPPORT_EXP") || name.contains("EXPORTABLE");
    if is_about_support { c.reply(&[1]) } else { c.forward() }
}

/// The device names no intermediate language and selects no binary.
fn takes_no_kernels(c: &Call) -> Done {
    if c.is("urDeviceSelectBinary") {
        Err(Code::ERROR_INVALID_BINARY)
    } else if c.arg(QUERY) == Info::IL_VERSION.0.into() {
        c.reply(&[0])
    } else {
        c.forward()
    }
}

/// The program's binary is read only when it is built, as some real adapters do.
fn reads_il_late(c: &Call) -> Done {
    static GIVEN: std::sync::Mutex<Vec<(u64, u64, Vec<u8>)>> = std::sync::Mutex::new(Vec::new());
    // SAFETY: this is the application's binary, which a case keeps for as long as the program.
    let read = |start, length| unsafe { std::slice::from_raw_parts(start as *const u8, length) };
    let mut given = GIVEN.lock().unwrap();
    if c.is("urProgramCreateWithIL") {
        c.forward()?;
        let copy = read(c.arg("pIL"), c.arg("length") as usize).to_vec();
        // Only the latest few, so that this is no leak.
        if given.len() == 8 {
            given.remove(0);
        }
        // SAFETY: the call has just stored a handle there.
        given.push((unsafe { *(c.arg("phProgram") as *const u64) }, c.arg("pIL"), copy));
        return Ok(());
    }
    let own = given.iter().rfind(|(program, ..)| *program == c.arg("hProgram"));
    match own.is_some_and(|(_, start, copy)| read(*start, copy.len()) != copy) {
        true => Err(Code::ERROR_INVALID_BINARY),
        false => c.forward(),
    }
}

/// A refused buffer is given out all the same.
fn writes_a_handle(c: &Call) -> Done {
    if c.arg("phBuffer") != 0 {
        c.write("phBuffer", 8usize)?;
    }
    c.validate()
}

/// Images may be one pixel wide and two high.
fn has_tiny_images(c: &Call) -> Done {
    match Info(c.arg(QUERY) as u32) {
        Info::IMAGE2D_MAX_WIDTH => c.reply_number(1),
        Info::IMAGE2D_MAX_HEIGHT => c.reply_number(2),
        _ => c.forward(),
    }
}

pub fn all() -> Vec<Defect> {
    let dying = |function, name| defect(function, name, |_| crash()).bare();
    vec![
        flips("flips-one", 1),
        flips("flips-all", usize::MAX),
        dying("urQueueCreate", "dies-in-create"),
        dying("urQueueFlush", "dies-in-flush"),
        dying("urEventWait", "dies-in-wait"),
        refuses("drops-a-deprecated-query", Info::BFLOAT16, Code::ERROR_INVALID_ENUMERATION),
        refuses("drops-a-required-query", Info::ASYNC_BARRIER, Code::ERROR_INVALID_ENUMERATION),
        refuses("hides-its-images", Info::IMAGE_SUPPORT, Code::ERROR_UNSUPPORTED_ENUMERATION),
        defect("urDeviceGetInfo", "advertises-everything", advertises_everything).bare(),
        defect("urDeviceGetInfo urDeviceSelectBinary", "takes-no-kernels", takes_no_kernels).bare(),
        defect("urProgramCreateWithIL urProgramBuild", "reads-il-late", reads_il_late).bare(),
        defect("urMemBufferCreate", "writes-a-handle", writes_a_handle).on_broken_rules().bare(),
        defect("urDeviceGetInfo", "has-tiny-images", has_tiny_images).bare(),
        defect("urMemBufferCreate", "makes-no-buffer", |_| Err(Code::ERROR_OUT_OF_RESOURCES))
            .bare(),
        defect("urAdapterGet", "has-no-driver", |_| Err(Code::ERROR_UNINITIALIZED)).bare(),
    ]
}
