//! Importing memory, and mapping it as a range or as an image.

use super::{fixtures::Shape, pixels};
use crate::{
    exp::prelude::*,
    fixtures::{
        Seeded,
        exported::{BYTES, OPAQUE},
        rig::{image::Image, lifetime::after_release},
    },
};

const SAMPLE: usize = 4099;

/// What is written at either address must be read at the other.
fn are_one(rig: &Rig, [first, second]: [*mut c_void; 2], seed: u64) -> CaseResult {
    [(first, second, seed), (second, first, seed + 1)].into_iter().try_for_each(
        |(to, from, seed)| {
            let bytes = pattern(seed, SAMPLE);
            rig.write_at(to, &bytes)?;
            rig.holds_at(from, &bytes, "mapped external memory is not the exporter's")
        },
    )
}

/// On Linux no device imports a handle of Windows, and the answer for a file does not change.
#[case(urBindlessImagesSupportsImportingHandleTypeExp, Inference)]
fn knows_its_system(rig: &Rig) -> CaseResult {
    let files = rig.imports(OPAQUE)?;
    let windows = rig.imports(ur_exp_external_mem_type_t::WIN32_NT)?;
    inferred(ensure_eq("the device claims to import handles of Windows", false, windows))?;
    ensure_eq("the answer changes", files, rig.imports(OPAQUE)?)
}

/// Two imports each give their own exporter's memory, with the data that it had.
#[case(urBindlessImagesImportExternalMemoryExp, Spec)]
fn finds_the_exporters_data(rig: &Rig) -> CaseResult {
    let imported = |seed| {
        let (memory, bytes) = (rig.memory_to_import()?, pattern(seed, SAMPLE));
        rig.write_at(*memory, &bytes)?;
        Step::Ok((rig.import(&memory)?, bytes))
    };
    [imported(1)?, imported(2)?].into_iter().try_for_each(|(external, bytes)| {
        rig.holds_at(
            *rig.map_range(external, 0, BYTES)?,
            &bytes,
            "imported memory lacks the exporter's data",
        )
    })
}

/// A range is the exporter's memory from its offset on, for copies in both directions and for kernels.
#[case(urBindlessImagesMapExternalLinearMemoryExp, Spec)]
fn starts_at_its_offset(rig: &Rig) -> CaseResult {
    let memory = rig.memory_to_import()?;
    let external = rig.import(&memory)?;
    [0, BYTES / 2].into_iter().try_for_each(|offset| {
        let range = rig.map_range(external, offset, BYTES / 2)?;
        are_one(rig, [memory.wrapping_byte_add(offset), *range], offset as u64)
            .during(format_args!("at offset {offset}"))?;
        rig.kernel_reaches(*range, "a kernel cannot use external memory").unless_skipped().map(drop)
    })
}

/// The memory keeps its data, and can be mapped again.
#[case(urBindlessImagesFreeMappedLinearMemoryExp, Spec)]
fn leaves_the_import(rig: &Rig) -> CaseResult {
    let (memory, bytes) = (rig.memory_to_import()?, pattern(1, SAMPLE));
    let external = rig.import(&memory)?;
    let range = rig.map_range(external, 0, BYTES)?;
    rig.write_at(*range, &bytes)?;
    range.give_back()?;
    let again = rig.map_range(external, 0, BYTES)?;
    rig.holds_at(*again, &bytes, "external memory loses its data with a mapping")
        .map_err(after_release)
}

/// The exporter keeps its memory and what was written to it, and it can be imported again.
#[case(urBindlessImagesReleaseExternalMemoryExp, Spec)]
fn leaves_the_exporter(rig: &Rig) -> CaseResult {
    let (memory, bytes) = (rig.memory_to_import()?, pattern(3, SAMPLE));
    let external = rig.import(&memory)?;
    let range = rig.map_range(external, 0, BYTES)?;
    rig.write_at(*range, &bytes)?;
    range.give_back().and_then(|()| external.give_back())?;
    rig.holds_at(*memory, &bytes, "releasing an import spoils the exporter's memory")
        .map_err(after_release)?;
    are_one(rig, [*memory, *rig.map_range(rig.import(&memory)?, 0, BYTES)?], 1)
}

/// The layout is the driver's secret, but two like images over one memory have the same pixels.
#[case(urBindlessImagesMapExternalArrayExp, Spec)]
fn lies_in_the_memory(seeded: &Seeded) -> CaseResult {
    let (rig, shape) = (Rig::new(&seeded.cx)?, Shape::from(Image::PLANE));
    let (memory, bytes) =
        (rig.memory_to_import()?, pixels(&mut seeded.numbers(), shape.image.size()));
    let [first, second] =
        [rig.map_image(rig.import(&memory)?, shape)?, rig.map_image(rig.import(&memory)?, shape)?];
    first.write(&bytes)?;
    same_bytes("two images over one external memory differ", &bytes, &second.read()?)
}
