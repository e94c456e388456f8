//! Faults on the paths that only some arguments take.

use std::{
    hint::black_box,
    sync::atomic::{AtomicU64, Ordering::SeqCst},
};

use super::{
    commands::{is_command, unlisted},
    prelude::*,
};
use crate::shims::FUNCTIONS;

const FORMS: &str = "waits_in_every_form";

fn is_usm(call: &Call, context: u64, pointer: u64) -> bool {
    let (mut kind, query) = (0u32, word(ur_usm_alloc_info_t::TYPE));
    let asked =
        call.other("urUSMGetMemAllocInfo", &[context, pointer, query, 4, out(&mut kind), 0]);
    asked.forward().is_ok() && kind != ur_usm_type_t::UNKNOWN.0
}

fn host_pointer(call: &Call) -> u64 {
    call.read::<ur_buffer_properties_t>("pProperties", 0).map_or(0, |it| word(it.pHost))
}

fn hurries(function: &'static str, name: &str, when: fn(&Call) -> bool) -> Defect {
    let hook = move |c: &Call| if when(c) { unlisted(c) } else { c.forward() };
    defect(function, &format!("does-not-wait-{name}"), hook).caught_by(FORMS).race()
}

/// It reads the byte at the address that `end` gives, which is past an input.
fn overreads(function: &'static str, what: &str, end: fn(&Call) -> u64) -> Defect {
    let hook = move |c: &Call| {
        black_box(c.with("-1", end(c)).read::<u8>("-1", 0));
        c.forward()
    };
    defect(function, &format!("reads-past-{what}"), hook).catch(Catch::Each("crash"))
}

fn of_commands() -> Vec<Defect> {
    let listed =
        FUNCTIONS.iter().filter(is_command).filter(|it| it.params.contains(&"phEventWaitList"));
    let each =
        listed.map(|it| hurries(it.name, "for-one-event", |c| c.arg("numEventsInWaitList") == 1));
    let others = [
        hurries("urEnqueueUSMFill", "with-a-large-pattern", |c| c.arg("patternSize") > 128),
        hurries("urEnqueueUSMPrefetch", "for-the-host", |c| {
            c.arg("flags") == word(ur_usm_migration_flags_t::DEVICE_TO_HOST)
        }),
        hurries("urEnqueueMemBufferMap", "to-overwrite", |c| {
            c.arg("mapFlags") == word(ur_map_flags_t::WRITE_INVALIDATE_REGION)
        }),
        overreads("urEnqueueMemBufferFill", "a-pattern", |c| c.arg("pPattern") + 3)
            .caught_by(FORMS),
        overreads(LAUNCH, "its-dimensions", |c| c.arg("pGlobalWorkSize") + 16)
            .caught_by("reads_only_its_dimensions"),
        refuses("urEnqueueUSMFill", "an-odd-pattern", |c| !c.arg("patternSize").is_power_of_two())
            .caught_by("fills_with_odd_patterns"),
        refuses("urEnqueueUSMMemcpy2D", "plain-memory", |c| {
            let context = c.related("urQueueGetInfo", ur_queue_info_t::CONTEXT);
            context.is_ok_and(|context| !is_usm(c, context, c.arg("pSrc")))
        })
        .caught_by("copies_rows_of_plain_host_memory"),
        refuses(LAUNCH, "local-sizes-that-add-up", |c| {
            static TOTAL: AtomicU64 = AtomicU64::new(0);
            let size = c.read::<ur_exp_kernel_arg_properties_t>("pArgs", 1).map_or(0, |it| it.size);
            TOTAL.fetch_add(size as u64, SeqCst) > 16 << 10
        })
        .caught_by("local_sizes_change"),
    ];
    each.chain(others).collect()
}

fn of_host_pointers() -> [Defect; 3] {
    static LATEST: AtomicU64 = AtomicU64::new(0);
    fn repeats(call: &Call, unit: u64) -> bool {
        host_pointer(call) != 0
            && LATEST.swap(host_pointer(call), SeqCst) / unit == host_pointer(call) / unit
    }
    let create = "urMemBufferCreate";
    [
        refuses(create, "a-registered-page", |c| repeats(c, 4096)).caught_by("shares_a_host_page"),
        refuses(create, "a-former-address", |c| repeats(c, 1)).caught_by("reuses_host_memory"),
        refuses(create, "host-usm", |c| {
            host_pointer(c) != 0 && is_usm(c, c.words[0], host_pointer(c))
        })
        .caught_by("uses_host_usm"),
    ]
}

fn of_programs() -> Vec<Defect> {
    use ur_program_build_info_t as Build;
    let stumbles = |function| {
        defect(function, "miscodes-a-bad-option", |c| {
            match c.arg("pOptions") != 0 && c.text("pOptions") == "-D" {
                true => Err(Code::ERROR_UNKNOWN),
                false => c.forward(),
            }
        })
    };
    let junk = |query: Build| {
        let name = query.name().expect("a query of the spec");
        let hook = move |c: &Call| {
            if c.arg(QUERY) == word(query) { c.reply(&[0xff; 4]) } else { c.forward() }
        };
        defect("urProgramGetBuildInfo", &format!("{name}.is-junk"), hook)
            .caught_by(&format!("in_each_state.{name}"))
    };
    let others = [
        stumbles("urProgramBuild").caught_by("survives_bad_options"),
        stumbles("urProgramCompile").caught_by("compiles_with_bad_options"),
        stumbles("urProgramLink").caught_by("links_with_bad_options"),
        destroys("urProgramBuild", "the-il", "urProgramGetInfo")
            .caught_by("urProgramGetInfo/il_outlasts_a_build"),
        overreads("urProgramCreateWithBinary", "the-binary", |c| {
            ["ppBinaries", "pLengths"].iter().filter_map(|list| c.read::<u64>(list, 0)).sum()
        })
        .caught_by("reads_only_the_length"),
    ];
    [Build::STATUS, Build::OPTIONS, Build::LOG, Build::BINARY_TYPE]
        .map(junk)
        .into_iter()
        .chain(others)
        .collect()
}

pub fn all() -> Vec<Defect> {
    of_commands().into_iter().chain(of_host_pointers()).chain(of_programs()).collect()
}
