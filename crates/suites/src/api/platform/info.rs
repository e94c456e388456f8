//! What a platform's answers mean.

use urcts_api::ur_platform_info_t as Info;

use crate::fixtures::prelude::*;

/// `ADAPTER` is the adapter that listed the platform.
#[case(urPlatformGetInfo, Spec)]
fn adapter_is_its_own(cx: &Cx) -> CaseResult {
    let adapter = cx.get(cx.platform, Info::ADAPTER)?;
    listing::same(
        "the platform names another adapter than the one that lists it",
        &[cx.adapter],
        &[adapter],
    )
}

/// `BACKEND` is that of its adapter.
#[case(urPlatformGetInfo, Spec)]
fn backend_is_the_adapters(cx: &Cx) -> CaseResult {
    let expected: ur_backend_t = cx.named(cx.adapter, ur_adapter_info_t::BACKEND)?;
    ensure_eq(
        "the platform and its adapter name different back ends",
        expected,
        cx.named(cx.platform, Info::BACKEND)?,
    )
}

/// It may be called from simultaneous threads.
#[case(urPlatformGetInfo, Spec)]
fn simultaneous_calls(cx: &Cx) -> CaseResult {
    threads::agree(|| cx.steady_answers(cx.platform))
}

fn api_version(cx: &Cx) -> Step<ur_api_version_t> {
    let version = Out::new();
    cx.urPlatformGetApiVersion(cx.platform, &version)?.ok()?;
    version.get("pVersion")
}

/// The version is one that the spec names.
#[case(urPlatformGetApiVersion, Spec)]
fn is_a_known_version(cx: &Cx) -> CaseResult {
    let version = api_version(cx)?;
    let known =
        cx.revision.api.enumeration(ur_api_version_t::NAME).is_some_and(|e| e.allows(version.0));
    ensure(known, "the answer is not a legal value of its type", ur_api_version_t::NAME, version)
}

/// It may be called from simultaneous threads.
#[case(urPlatformGetApiVersion, Spec)]
fn simultaneous_reads(cx: &Cx) -> CaseResult {
    threads::agree(|| api_version(cx))
}

/// Its version and its profile are not blank, since OpenCL gives each a form. We infer the same of its
/// name and its vendor's.
#[case(urPlatformGetInfo, Analogue)]
fn names_are_not_empty(cx: &Cx) -> CaseResult {
    cx.names_something(cx.platform, &[Info::VERSION, Info::PROFILE])?;
    inferred(cx.names_something(cx.platform, &[Info::NAME, Info::VENDOR_NAME]))
}
