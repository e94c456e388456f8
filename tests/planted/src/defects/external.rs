//! Memory that is exported, imported or pitched wrongly.

use super::prelude::*;

const ALLOCATE: &str = "urMemoryExportAllocExportableMemoryExp";
const IMPORT: &str = "urBindlessImagesImportExternalMemoryExp";
const MAP: &str = "urBindlessImagesMapExternalLinearMemoryExp";
const PITCHED: &str = "urUSMPitchedAllocExp";

pub fn all() -> Vec<Defect> {
    let unpitched = |function| {
        defect(function, "ignores-the-pitch", |c| {
            c.edited("pImageDesc", |it: &mut ur_image_desc_t| {
                (it.rowPitch, it.height) = (2 * it.rowPitch, it.height.div_ceil(2))
            })
        })
    };
    vec![
        misreports(ALLOCATE, "misaligns", "ppMem", |start| start + 4)
            .caught_by("gives_device_memory"),
        always("urMemoryExportExportMemoryHandleExp", "-1", 1i32 << 20)
            .caught_by("gives_a_descriptor"),
        destroys("urMemoryExportFreeExportableMemoryExp", "the-rest", ALLOCATE)
            .caught_by("leaves_other_memory"),
        always("urBindlessImagesSupportsImportingHandleTypeExp", "-1", true)
            .caught_by("knows_its_system"),
        defect(MAP, "maps-private-memory", |c| {
            c.other("urUSMDeviceAlloc", &[c.words[0], c.words[1], 0, 0, c.arg("size"), c.arg("-1")])
                .forward()
        })
        .caught_by("urBindlessImagesImportExternalMemoryExp/finds_the_exporters_data"),
        misreads(MAP, "ignores-the-offset", "offset", |_| 0).caught_by("starts_at_its_offset"),
        destroys("urBindlessImagesFreeMappedLinearMemoryExp", "the-import", MAP)
            .caught_by("leaves_the_import"),
        destroys("urBindlessImagesReleaseExternalMemoryExp", "the-file", IMPORT)
            .caught_by("leaves_the_exporter"),
        defect("urBindlessImagesMapExternalArrayExp", "maps-a-private-image", |c| {
            c.other("urBindlessImagesImageAllocateExp", &[&c.words[..4], &c.words[5..]].concat())
                .forward()
        })
        .caught_by("lies_in_the_memory"),
        misreads(PITCHED, "allocates-one-row", "height", |_| 1).caught_by("holds_its_rows"),
        unpitched("urBindlessImagesUnsampledImageCreateExp")
            .caught_by("urUSMPitchedAllocExp/can_hold_an_image"),
        unpitched("urBindlessImagesSampledImageCreateExp").caught_by("samples_pitched_memory"),
    ]
}
