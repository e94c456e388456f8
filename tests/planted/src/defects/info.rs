//! Each kind of fault that the generated check of a query knows.

use super::prelude::*;

/// A fault in one device query, which that query's generated case must report with `message`.
fn fault(which: Info, name: &str, message: &'static str, hook: fn(&Call) -> Done) -> Defect {
    let case = format!("info.{}", which.name().unwrap_or_default());
    query(which, name, hook).caught_by(&case).saying(message)
}

pub fn all() -> Vec<Defect> {
    [sizes(), values(), refusals(), buffers()].into_iter().flatten().collect()
}

fn sizes() -> Vec<Defect> {
    let wrong = "not that of the declared type";
    let widened = |c: &Call| c.reply(&[c.answer()?, vec![0; 4]].concat());
    vec![
        fault(Info::ATOMIC_MEMORY_SCOPE_CAPABILITIES, "is-wide", wrong, widened),
        fault(Info::USM_CROSS_SHARED_SUPPORT, "is-wide", wrong, widened),
        fault(Info::AVAILABLE, "is-an-int", wrong, |c| c.reply(&[1, 0, 0, 0])),
        fault(Info::GLOBAL_MEM_SIZE, "is-narrow", wrong, |c| c.reply(&[0, 0, 0, 1])),
        fault(Info::COMPONENT_DEVICES, "is-an-int", wrong, |c| c.reply(&[0; 4])),
        fault(Info::MAX_WORK_GROUPS_3D, "has-two", wrong, |c| c.reply(&c.answer()?[..16])),
        fault(Info::VENDOR, "size-is-absurd", "absurd", |c| c.write(SIZE, usize::MAX)),
        fault(Info::VENDOR_ID, "size-is-32-bits", "without writing all", |c| c.write(SIZE, 4u32)),
        fault(Info::VENDOR_ID, "size-echoes-the-room", "the size differs", |c| {
            c.amend(SIZE, |size: usize| size.max(c.arg(ROOM) as usize))
        }),
    ]
}

fn values() -> Vec<Defect> {
    let illegal = "not a legal value";
    vec![
        fault(Info::VENDOR, "is-unterminated", "no terminator", |c| c.reply(b"vendor")),
        fault(Info::EXTENSIONS, "is-empty", "no terminator", |c| c.reply(b"")),
        fault(Info::VENDOR, "is-padded", "string's actual size", |c| c.reply(b"vendor\0\0")),
        fault(Info::AVAILABLE, "is-255", "neither 0 nor 1", |c| c.reply(&[255])),
        fault(Info::LOCAL_MEM_TYPE, "is-unknown", illegal, |c| c.reply_number(99)),
        fault(Info::SINGLE_FP_CONFIG, "has-a-stray-bit", illegal, |c| c.reply_number(1 << 30)),
        fault(Info::SUPPORTED_PARTITIONS, "ends-in-zero", illegal, |c| {
            c.reply(&[c.answer()?, vec![0; 4]].concat())
        }),
        fault(Info::PARTITION_TYPE, "has-a-blank-member", illegal, |c| c.reply(&[0; 8])),
        fault(Info::VENDOR_ID, "drifts", "changes between", |c| c.reply_number(tick())),
    ]
}

fn refusals() -> Vec<Defect> {
    let feature = |_: &Call| Err(Code::ERROR_UNSUPPORTED_FEATURE);
    vec![
        fault(Info::LUID, "is-an-unsupported-feature", "the wrong code", feature),
        fault(Info::NODE_MASK, "is-an-unsupported-feature", "the wrong code", feature),
        fault(Info::VENDOR, "is-refused", "does not mark [optional-query]", |_| {
            Err(Code::ERROR_UNSUPPORTED_ENUMERATION)
        }),
        fault(Info::UUID, "has-a-value-and-no-size", "but not its value", |c| match c.arg(VALUE) {
            0 => Err(Code::ERROR_UNSUPPORTED_ENUMERATION),
            _ => c.forward(),
        }),
        fault(Info::UUID, "is-refused-and-written", "fails, yet writes", |c| {
            c.write(VALUE, 0u8).and(Err(Code::ERROR_UNSUPPORTED_ENUMERATION))
        }),
        fault(Info::UUID, "aborts", "dies", |_| std::process::abort()).catch(Catch::Each("crash")),
    ]
}

/// All in a query of four bytes.
fn buffers() -> Vec<Defect> {
    let fault = |name, message, hook| fault(Info::ADDRESS_BITS, name, message, hook);
    let short = "a short buffer is not refused";
    vec![
        fault("refuses-an-exact-buffer", "the reported size is refused", |c| match c.arg(ROOM) {
            4 => Err(Code::ERROR_INVALID_SIZE),
            _ => c.forward(),
        }),
        fault("needs-a-place-for-the-size", "the reported size is refused", |c| {
            match c.arg(SIZE) {
                0 => Err(Code::ERROR_INVALID_NULL_POINTER),
                _ => c.forward(),
            }
        }),
        fault("refuses-a-long-buffer", "oversized buffer is refused", |c| match c.arg(ROOM) {
            5.. => Err(Code::ERROR_INVALID_SIZE),
            _ => c.forward(),
        }),
        fault("depends-on-the-room", "another answer", |c| c.reply_number(c.arg(ROOM))),
        fault("truncates", short, |c| if c.arg(ROOM) == 3 { Ok(()) } else { c.forward() }),
        fault("miscodes-a-short-buffer", short, |c| c.forward().or(Err(Code::ERROR_INVALID_VALUE))),
        fault("overruns-a-short-buffer", "writes outside", |c| c.with(ROOM, 4).reply(&[1; 4])),
        fault("clears-a-short-buffer", "fails, yet writes", |c| {
            c.write(VALUE, 0u8).and(c.forward())
        }),
        fault("writes-eight-bytes", "writes outside", |c| c.write(VALUE, 0u64).and(c.forward())),
        fault("writes-before-the-buffer", "writes outside", |c| {
            c.write_at(VALUE, -1, &[0u8]);
            c.forward()
        }),
        fault("writes-one-byte", "not wholly written", |c| {
            c.write(VALUE, 64u8).and(c.write(SIZE, 4usize))
        }),
    ]
}
