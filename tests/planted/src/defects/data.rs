//! Commands that move the wrong bytes.

use std::sync::Mutex;

use super::prelude::*;

pub fn all() -> Vec<Defect> {
    [ranges(), regions(), maps()].into_iter().flatten().collect()
}

fn ranges() -> Vec<Defect> {
    let short = |f| misreads(f, "drops-the-last-byte", "size", |size| (size - 1).max(1));
    let cut = |f| misreads(f, "cuts-a-large-pattern", "patternSize", |size| size.min(128));
    let byte = |f| misreads(f, "repeats-one-byte", "patternSize", |_| 1);
    let (fill, usm_fill) = ("urEnqueueMemBufferFill", "urEnqueueUSMFill");
    let scribbling =
        |function| defect(function, "clears-a-byte", |c| c.write("pMem", 0u8).and(c.forward()));
    vec![
        short("urEnqueueMemBufferRead").caught_by("reads_ranges"),
        short("urEnqueueMemBufferWrite").caught_by("writes_ranges"),
        short("urEnqueueMemBufferCopy").caught_by("copies_ranges copies_within_a_buffer random_buffer_sequences random_sequences_across_queues"),
        short("urEnqueueUSMMemcpy").caught_by("copies_ranges copies_plain_host_memory copies_within_an_allocation random_usm_sequences \
             urUSMHostAlloc/host_can_access urUSMSharedAlloc/host_can_access"),
        byte(fill).caught_by("fills_ranges"),
        byte(usm_fill).caught_by("fills_ranges"),
        byte("urEnqueueUSMFill2D").caught_by("fills_rows"),
        cut(fill).caught_by("fills_with_large_patterns"),
        cut(usm_fill).caught_by("fills_with_large_patterns"),
        misreads(usm_fill, "aligns-the-start", "pMem", |at| at & !3).caught_by("fills_unaligned_ranges"),
        defect("urEnqueueMemBufferFill urEnqueueMemBufferRead", "reads-the-pattern-late", |c| {
            static HELD: Mutex<Option<Call>> = Mutex::new(None);
            let mut held = HELD.lock().unwrap();
            if c.is("urEnqueueMemBufferFill") {
                *held = Some(c.clone());
                return Ok(());
            }
            held.take().map_or(Ok(()), |fill| fill.forward()).and(c.forward())
        })
        .caught_by("pattern_may_be_reused"),
        scribbling("urEnqueueUSMPrefetch").caught_by("keeps_the_data"),
        scribbling("urEnqueueUSMAdvise").caught_by("any_advice_keeps_the_data"),
    ]
}

fn regions() -> Vec<Defect> {
    let short = |function| {
        defect(function, "drops-the-last-row", |c| {
            c.edited("region", |region: &mut [u64; 3]| region[1] = (region[1] - 1).max(1))
        })
    };
    vec![
        short("urEnqueueMemBufferReadRect").caught_by("reads_regions"),
        short("urEnqueueMemBufferWriteRect").caught_by("writes_regions"),
        short("urEnqueueMemBufferCopyRect").caught_by("copies_regions copies_within_a_buffer"),
        short("urEnqueueMemImageRead").caught_by("reads_regions"),
        short("urEnqueueMemImageWrite").caught_by("writes_regions"),
        short("urEnqueueMemImageCopy").caught_by("copies_regions copies_between_types"),
        defect("urEnqueueUSMMemcpy2D", "packs-the-rows", |c| {
            c.with("dstPitch", c.arg("width")).forward()
        })
        .caught_by("copies_rows"),
    ]
}

fn maps() -> Vec<Defect> {
    vec![
        misreads("urEnqueueMemBufferMap", "maps-from-the-start", "offset", |_| 0).caught_by(
            "for_reading for_writing for_reading_and_writing for_overwriting gives_the_host_pointer \
             overlapping_reads",
        ),
        refuses("urEnqueueMemUnmap", "all-but-one-mapping", |_| tick() > 0).caught_by("ends_one_of_several"),
        refuses("urEnqueueMemUnmap", "an-address-twice", |c| {
            let address = c.arg("pMappedPtr");
            is_marked(address) || mark_word(address).is_err()
        })
        .caught_by("ends_one_map_of_an_address"),
    ]
}
