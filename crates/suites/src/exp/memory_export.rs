//! Device memory that another API can import. The cases of bindless images import it.

use urcts_target::os;

use super::prelude::*;
use crate::fixtures::{exported::BYTES, rig::lifetime::after_release};

#[distributed_slice(FEATURES)]
static FEATURE: Feature = Feature {
    callable: All,
    adjust,
    spending: &["urMemoryExportFreeExportableMemoryExp"],
    undoing: &[(
        "urMemoryExportAllocExportableMemoryExp",
        "urMemoryExportFreeExportableMemoryExp",
        &["hContext", "hDevice", "ppMem"],
    )],
    ..Feature::new(
        "exp_memory_export",
        &[(queried("export of memory", Info::MEMORY_EXPORT_EXPORTABLE_DEVICE_MEM_EXP), All)],
    )
};

fn adjust(calls: &mut ValidCalls<'_>, param: &Field, valid: &mut ValidCall) -> CaseResult {
    let value = match param.name.as_str() {
        "alignment" => Value::Scalar(0),
        "size" => Value::Scalar(BYTES as u64),
        "pMem" => Value::at(calls.output("urMemoryExportAllocExportableMemoryExp", "ppMem")?),
        _ => return Ok(()),
    };
    valid.arguments.set(&param.name, value);
    Ok(())
}

/// Memory of any size has the alignment that is asked for, and copies and kernels can use all of it.
#[case(urMemoryExportAllocExportableMemoryExp, Spec)]
fn gives_device_memory(rig: &Rig) -> CaseResult {
    [(4099, 0), (256, 8), (70_001, 64)].into_iter().try_for_each(|(size, alignment)| {
        let (start, bytes) = (*rig.exportable(size, alignment)?, pattern(1, size));
        let past = start.addr() % alignment.max(1);
        ensure(
            past == 0,
            "exportable memory is misaligned",
            alignment,
            format_args!("{past} bytes past"),
        )?;
        rig.write_at(start, &bytes)?;
        rig.holds_at(start, &bytes, "exportable memory does not keep its data")?;
        rig.kernel_reaches(start, "a kernel cannot use exportable memory")
            .unless_skipped()
            .map(drop)
    })
}

/// It stores an open descriptor, of the size of an `int`. The memory keeps its data, even once that is closed.
#[case(urMemoryExportExportMemoryHandleExp, Spec)]
fn gives_a_descriptor(rig: &Rig) -> CaseResult {
    let (memory, bytes) = (rig.exportable(BYTES, 0)?, pattern(1, 4099));
    rig.write_at(*memory, &bytes)?;
    let descriptor = rig.export(&memory)?;
    ensure(
        os::close(descriptor),
        "the exported handle is no open descriptor",
        "a descriptor",
        "a stray number",
    )?;
    rig.holds_at(*memory, &bytes, "exporting memory changes its data")
}

/// Other exportable memory keeps its data.
#[case(urMemoryExportFreeExportableMemoryExp, Spec)]
fn leaves_other_memory(rig: &Rig) -> CaseResult {
    let (gone, other, bytes) =
        (rig.exportable(BYTES, 0)?, rig.exportable(BYTES, 0)?, pattern(1, 4099));
    rig.write_at(*other, &bytes)?;
    gone.give_back()?;
    rig.write_at(*rig.exportable(BYTES, 0)?, &pattern(2, 4099))?;
    rig.holds_at(*other, &bytes, "freeing exportable memory spoils another").map_err(after_release)
}
