//! The checks that are alike for every kind of object: reference counts and native handles.
//!
//! Each takes an object that only the case holds, and that no command in flight uses. `works` sees
//! that a handle still does its job.

use urcts_api::*;
use urcts_spec::Ownership;

use super::opencl::Class;
use crate::{
    outcome::{NotApplicable, Step, StepExt, Verdict, ensure, ensure_eq, require},
    suites::{Cx, context::Owned, info::Queryable, listing, threads},
    target::{Out, Reply, Word},
};

/// A handle with a reference count.
pub trait Counted: Queryable + Word + PartialEq + Send + Sync {
    const COUNT: Self::Query;
}

macro_rules! counted {
    ($($handle:ty),*) => {$(
        impl Counted for $handle {
            const COUNT: Self::Query = <Self as Queryable>::Query::REFERENCE_COUNT;
        }
    )*};
}

counted! {
    ur_loader_config_handle_t, ur_adapter_handle_t, ur_device_handle_t, ur_context_handle_t,
    ur_queue_handle_t, ur_event_handle_t, ur_mem_handle_t, ur_usm_pool_handle_t,
    ur_physical_mem_handle_t, ur_sampler_handle_t, ur_program_handle_t, ur_kernel_handle_t,
    ur_exp_command_buffer_handle_t
}

/// A handle with a native handle. The folder of its cases implements this.
pub trait Native: Counted {
    /// What its native handle is on an OpenCL adapter.
    const OPENCL: Class;

    /// Calls its `GetNativeHandle`.
    fn get_native(self, cx: &Cx, native: &Out<ur_native_handle_t>) -> Step<Reply>;

    /// Calls its `CreateWithNativeHandle` on the native handle of `self`, with properties if `owned`
    /// is given.
    fn create_with_native(
        self,
        cx: &Cx,
        native: ur_native_handle_t,
        owned: Option<bool>,
        created: &Out<Self>,
    ) -> Step<Reply>;
}

pub fn references<H: Counted>(cx: &Cx, handle: H) -> Step<u64> {
    cx.number(handle, H::COUNT)
}

/// Another reference.
pub fn retain<H: Handle>(cx: &Cx, handle: H) -> Step<Owned<'static, H>> {
    let reply = cx.count(H::NAME, Ownership::Retain, handle.as_ptr() as u64)?;
    reply.expect("the spec has a function that retains it").ok()?;
    Ok(cx.target.own(handle))
}

/// Each retain adds one to the count.
pub fn adds_a_reference<H: Counted>(cx: &Cx, handle: H) -> Verdict {
    let before = references(cx, handle)?;
    ensure(before >= 1, "a held object has no references", "at least 1", before)?;
    let mut held = Vec::new();
    for added in 1..=3 {
        let retained = std::mem::ManuallyDrop::new(retain(cx, handle)?);
        // A reference that was not counted is not given back.
        let after = references(cx, handle)?;
        ensure_eq("retaining does not add one reference", before + added, after)?;
        held.push(std::mem::ManuallyDrop::into_inner(retained));
    }
    Ok(())
}

/// Each release takes one from the count.
pub fn counts_releases<H: Counted>(cx: &Cx, handle: H) -> Verdict {
    [retain(cx, handle)?, retain(cx, handle)?].into_iter().try_for_each(|spare| {
        let before = references(cx, handle)?;
        spare.release()?;
        ensure_eq("releasing does not remove one reference", before, references(cx, handle)? + 1)
    })
}

/// As [`counts_releases`]. The object works while a reference is left, and the last can be released.
pub fn removes_a_reference<H: Counted>(
    cx: &Cx,
    object: Owned<'static, H>,
    works: impl Fn(H) -> Verdict,
) -> Verdict {
    counts_releases(cx, *object)?;
    works(*object).during("after the release of a spare reference")?;
    object.release()
}

/// Simultaneous retains and releases lose no count.
pub fn keeps_count_among_threads<H: Counted>(cx: &Cx, handle: H) -> Verdict {
    let before = references(cx, handle)?;
    threads::agree(|| {
        let held = (0..8).map(|_| retain(cx, handle)).collect::<Step<Vec<_>>>()?;
        held.into_iter().try_for_each(Owned::release)
    })?;
    ensure_eq("simultaneous retains and releases lose count", before, references(cx, handle)?)
}

/// Children that `make` creates, once released, keep no reference to their parent.
pub fn lets_go_of_parent<P: Counted, H: Handle>(
    cx: &Cx,
    parent: P,
    make: impl Fn() -> Step<Owned<'static, H>>,
) -> Verdict {
    // The first may make the adapter set up something that holds the parent for good.
    make()?.release()?;
    let _spare = [retain(cx, parent)?, retain(cx, parent)?];
    let before = references(cx, parent)?;
    make()?.release()?;
    let message = "creating and releasing an object changes its parent's count";
    ensure_eq(message, before, references(cx, parent)?)
}

/// A skip if the adapter has no such native handles.
pub fn native<H: Native>(cx: &Cx, handle: H) -> Step<ur_native_handle_t> {
    let native = Out::new();
    handle.get_native(cx, &native)?.ok_if_supported()?;
    native.get("the native handle")
}

/// A new object for the native handle of `handle`.
pub fn wrap<H: Native>(cx: &Cx, handle: H, owned: Option<bool>) -> Step<Owned<'static, H>> {
    let created = Out::new();
    handle.create_with_native(cx, native(cx, handle)?, owned, &created)?.ok_if_supported()?;
    cx.made(&created, "the new handle")
}

/// Every call gives the same native handle, from any thread.
pub fn native_is_stable<H: Native>(cx: &Cx, handle: H) -> Verdict {
    threads::agree(|| native(cx, handle))
}

/// With or without properties, an object made from a borrowed native handle works and has that
/// native handle, and its owner works after its release.
pub fn native_round_trip<H: Native>(cx: &Cx, handle: H, works: impl Fn(H) -> Verdict) -> Verdict {
    for owned in [Some(false), None] {
        let wrapped = wrap(cx, handle, owned)?;
        let (expected, actual) = (native(cx, handle)?, native(cx, *wrapped)?);
        listing::same("the new object has another native handle", &[expected], &[actual])?;
        works(*wrapped).during("on an object made from a native handle")?;
        wrapped.release()?;
        works(handle).during("after the release of an object that borrowed its native handle")?;
    }
    Ok(())
}

/// Simultaneous threads may make objects from one native handle.
pub fn wraps_among_threads<H: Native>(cx: &Cx, handle: H) -> Verdict {
    threads::agree_once(|| wrap(cx, handle, Some(false))?.release())
}

/// An object releases its native handle if it owns it, and only then. Only OpenCL shows that.
pub fn native_ownership<H: Native>(cx: &Cx, handle: H) -> Verdict {
    // A driver's own references come and go, so only a drift in step with the rounds counts.
    const ROUNDS: u32 = 16;
    let (object, class) = (native(cx, handle)?, H::OPENCL);
    require(
        cx.backend()? == ur_backend_t::OPENCL,
        NotApplicable,
        "only OpenCL counts native references",
    )?;
    // With spare references, a missing one shows as a count and not as a use after free. After a
    // failure they are kept.
    (0..4 * ROUNDS).try_for_each(|_| class.retain(object))?;
    for (owned, leaks, loses) in [
        (
            false,
            "a borrowed native handle is retained for good",
            "a borrowed native handle is released",
        ),
        (
            true,
            "an owned native handle is not released",
            "an owned native handle is released twice",
        ),
    ] {
        let before = class.references(object)?;
        for _ in 0..ROUNDS {
            if owned {
                class.retain(object)?;
            }
            wrap(cx, handle, Some(owned))?.release()?;
        }
        let after = class.references(object)?;
        let message = if after > before { leaks } else { loses };
        let expected = format_args!("a native count of {before} after {ROUNDS} objects");
        ensure(after.abs_diff(before) < ROUNDS / 2, message, expected, after)?;
    }
    (0..4 * ROUNDS).try_for_each(|_| class.release(object))
}
