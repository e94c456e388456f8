//! Starting and stopping the loader. Each case has its own process.

use urcts_api::ur_device_init_flags_t as Flags;

use crate::suites::api::prelude::*;

fn init(pristine: &Pristine, flags: Flags) -> Verdict {
    pristine.urLoaderInit(flags, ur_loader_config_handle_t::NULL)?.ok()
}

fn lists_the_adapter(pristine: &Pristine) -> Step<Vec<ur_adapter_handle_t>> {
    let adapters = pristine.adapters()?;
    ensure(
        adapters.len() > pristine.position[0],
        "the adapter under test is gone",
        "it is listed",
        "it is not",
    )?;
    Ok(adapters)
}

/// Until it is called, other functions give `UNINITIALIZED`.
#[case(urLoaderInit, Spec)]
pub fn comes_first(pristine: &Pristine) -> Verdict {
    let reply = pristine.urAdapterGet(0, Null, &Out::new())?;
    reply.returns(
        Code::ERROR_UNINITIALIZED,
        "a call before urLoaderInit is not refused as the spec says",
    )
}

/// It needs no configuration.
#[case(urLoaderInit, Spec)]
pub fn without_a_config(pristine: &Pristine) -> Verdict {
    init(pristine, Flags(0))?;
    lists_the_adapter(pristine).map(drop)
}

/// It may be called again with any flags, and there is still one loader.
#[case(urLoaderInit, Spec)]
pub fn repeats(pristine: &Pristine) -> Verdict {
    init(pristine, Flags(0))?;
    let adapters = lists_the_adapter(pristine)?;
    for &(_, flag) in Flags::VALUES {
        init(pristine, flag)?;
        listing::same(
            "a second urLoaderInit changes the adapters",
            &adapters,
            &pristine.adapters()?,
        )?;
    }
    Ok(())
}

/// Simultaneous threads may be the first to call it, and all get one loader.
#[case(urLoaderInit, Spec)]
pub fn simultaneous_calls(pristine: &Pristine) -> Verdict {
    threads::at_once(|| init(pristine, Flags(0)))?;
    lists_the_adapter(pristine).map(drop)
}

/// Once the adapters are released it succeeds, and the process exits cleanly.
#[case(urLoaderTearDown, Spec)]
pub fn after_use(pristine: &Pristine) -> Verdict {
    pristine.start()?;
    for adapter in lists_the_adapter(pristine)? {
        pristine.platforms(adapter)?;
        pristine.urAdapterRelease(adapter)?.ok()?;
    }
    pristine.urLoaderTearDown()?.ok()
}
