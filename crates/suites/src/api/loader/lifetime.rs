//! Starting and stopping the loader. Each case has its own process.

use urcts_api::ur_device_init_flags_t as Flags;

use crate::fixtures::prelude::*;

fn init(process: &FreshProcess, flags: Flags) -> CaseResult {
    process.urLoaderInit(flags, ur_loader_config_handle_t::NULL)?.ok()
}

fn lists_the_adapter(process: &FreshProcess) -> Step<Vec<ur_adapter_handle_t>> {
    let adapters = process.adapters()?;
    ensure(
        adapters.len() > process.position[0],
        "the adapter under test is gone",
        "it is listed",
        "it is not",
    )?;
    Ok(adapters)
}

/// Until it is called, other functions give `UNINITIALIZED`.
#[case(urLoaderInit, Spec)]
fn comes_first(process: &FreshProcess) -> CaseResult {
    let reply = process.urAdapterGet(0, Null, &Out::new())?;
    reply.returns(
        Code::ERROR_UNINITIALIZED,
        "a call before urLoaderInit is not refused as the spec says",
    )
}

/// It needs no configuration.
#[case(urLoaderInit, Spec)]
fn without_a_config(process: &FreshProcess) -> CaseResult {
    init(process, Flags(0))?;
    lists_the_adapter(process).map(drop)
}

/// It may be called again with any flags, and there is still one loader.
#[case(urLoaderInit, Spec)]
fn repeats(process: &FreshProcess) -> CaseResult {
    init(process, Flags(0))?;
    let adapters = lists_the_adapter(process)?;
    for &(_, flag) in Flags::VALUES {
        init(process, flag)?;
        listing::same(
            "a second urLoaderInit changes the adapters",
            &adapters,
            &process.adapters()?,
        )?;
    }
    Ok(())
}

/// Simultaneous threads may be the first to call it, and all get one loader.
#[case(urLoaderInit, Spec)]
fn simultaneous_calls(process: &FreshProcess) -> CaseResult {
    threads::at_once(|| init(process, Flags(0)))?;
    lists_the_adapter(process).map(drop)
}

/// Once the adapters are released it succeeds, and the process exits cleanly.
#[case(urLoaderTearDown, Spec)]
fn after_use(process: &FreshProcess) -> CaseResult {
    process.start()?;
    for adapter in lists_the_adapter(process)? {
        process.platforms(adapter)?;
        process.urAdapterRelease(adapter)?.ok()?;
    }
    process.urLoaderTearDown()?.ok()
}
