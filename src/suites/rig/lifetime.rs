//! The checks that are alike for every kind of object: reference counts and native handles.
//!
//! Each takes an object that only the case holds, and that no command in flight uses. `works` sees
//! that a handle still does its job.

use std::{
    cell::RefCell,
    mem::ManuallyDrop,
    sync::atomic::{AtomicUsize, Ordering},
};

use urcts_api::*;
use urcts_spec::Ownership;

use super::{opencl::Class, same_bytes};
use crate::{
    outcome::{
        Harm, NotApplicable, Status, Step, StepExt, Stop, Verdict, ensure, ensure_eq, inferred,
        mismatch, require,
    },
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

    /// Calls its `CreateWithNativeHandle` on `native`, in the context of `self`, with properties if
    /// `owned` is given.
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

/// Another reference, once the count shows it. The caller gives it back only if all has gone well, since
/// a release that is not counted as it should be could free the object.
fn counted<H: Counted>(cx: &Cx, handle: H) -> Step<ManuallyDrop<Owned<'static, H>>> {
    let before = references(cx, handle)?;
    let retained = ManuallyDrop::new(retain(cx, handle)?);
    ensure_eq("retaining does not add one reference", before + 1, references(cx, handle)?)
        .harming(Harm::Memory)?;
    Ok(retained)
}

/// Two references that a case about another function can spend.
fn spares<H: Counted>(cx: &Cx, handle: H) -> Step<[ManuallyDrop<Owned<'static, H>>; 2]> {
    // Only a fault of the retain blocks the case.
    references(cx, handle)?;
    let spare = || {
        counted(cx, handle)
            .map_err(|stop| if stop.status == Status::Fail { stop.blocking() } else { stop })
    };
    Ok([spare()?, spare()?])
}

/// Each retain adds one to the count.
pub fn adds_a_reference<H: Counted>(cx: &Cx, handle: H) -> Verdict {
    let before = references(cx, handle)?;
    ensure(before >= 1, "a held object has no references", "at least 1", before)?;
    let held = (0..3).map(|_| counted(cx, handle).map(ManuallyDrop::into_inner));
    held.collect::<Step<Vec<_>>>().map(drop)
}

/// Each release takes one from the count.
pub fn counts_releases<H: Counted>(cx: &Cx, handle: H) -> Verdict {
    spares(cx, handle)?.into_iter().try_for_each(|spare| {
        let before = references(cx, handle)?;
        ManuallyDrop::into_inner(spare).release()?;
        ensure_eq("releasing does not remove one reference", before, references(cx, handle)? + 1)
            .harming(Harm::Memory)
    })
}

/// Takes wrong bytes for a use after free. Freed memory may hold anything, so they have no extent.
pub fn after_release(mut stop: Stop) -> Stop {
    if stop.cause.extent.take().is_some() { stop.harming(Harm::Memory) } else { stop }
}

/// As [`same_bytes`], for memory that a release should have spared.
pub fn outlasts(message: &str, model: &[u8], actual: &[u8]) -> Verdict {
    same_bytes(message, model, actual).map_err(after_release)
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

fn retain_and_release<H: Counted>(cx: &Cx, handle: H) -> Verdict {
    let held = (0..8).map(|_| retain(cx, handle)).collect::<Step<Vec<_>>>()?;
    held.into_iter().try_for_each(Owned::release)
}

fn has_kept_count<H: Counted>(cx: &Cx, handle: H, before: u64) -> Verdict {
    ensure_eq("simultaneous retains and releases lose count", before, references(cx, handle)?)
        .harming(Harm::Memory)
}

/// Simultaneous retains and releases lose no count. Only for a kind whose functions the spec lets threads
/// call on one handle.
pub fn keeps_count_among_threads<H: Counted>(cx: &Cx, handle: H) -> Verdict {
    let before = references(cx, handle)?;
    threads::agree(|| retain_and_release(cx, handle))?;
    has_kept_count(cx, handle, before)
}

/// Runs `work` on simultaneous threads and then alone, each time on another handle from `make`.
fn with_one_each<H: Counted>(
    make: impl Fn() -> Step<H>,
    work: impl Fn(H) -> Verdict + Sync,
) -> Verdict {
    let handles = (0..=threads::THREADS).map(|_| make()).collect::<Step<Vec<_>>>()?;
    let next = AtomicUsize::new(0);
    threads::agree_once(|| work(handles[next.fetch_add(1, Ordering::Relaxed)]))
}

/// As [`keeps_count_among_threads`], for any kind: each thread has an object of its own, which `make`
/// creates and keeps.
pub fn keeps_own_counts_among_threads<H: Counted>(cx: &Cx, make: impl Fn() -> Step<H>) -> Verdict {
    with_one_each(make, |handle| {
        let before = references(cx, handle)?;
        (0..25).try_for_each(|_| retain_and_release(cx, handle))?;
        has_kept_count(cx, handle, before)
    })
}

/// Children that `make` creates, once released, keep no reference to their parent. No text says so, but
/// the parent would leak.
pub fn lets_go_of_parent<P: Counted, H: Handle>(
    cx: &Cx,
    parent: P,
    make: impl Fn() -> Step<Owned<'static, H>>,
) -> Verdict {
    // The first may make the adapter set up something that holds the parent for good.
    make()?.release()?;
    let spares = spares(cx, parent)?;
    let before = references(cx, parent)?;
    make()?.release()?;
    let message = "creating and releasing an object changes its parent's count";
    inferred(ensure_eq(message, before, references(cx, parent)?).harming(Harm::Memory))?;
    drop(spares.map(ManuallyDrop::into_inner));
    Ok(())
}

/// A skip if the adapter has no such native handles.
pub fn native<H: Native>(cx: &Cx, handle: H) -> Step<ur_native_handle_t> {
    let native = Out::new();
    handle.get_native(cx, &native)?.ok_if_supported()?;
    native.get("the native handle")
}

/// A new object for `native`, in the context of `like`.
fn create<H: Native>(
    cx: &Cx,
    like: H,
    native: ur_native_handle_t,
    owned: Option<bool>,
) -> Step<Owned<'static, H>> {
    let created = Out::new();
    like.create_with_native(cx, native, owned, &created)?.ok_if_supported()?;
    cx.made(&created, "the new handle")
}

/// A new object for the native handle of `handle`. The spec forbids giving it ownership.
pub fn wrap<H: Native>(cx: &Cx, handle: H, owned: Option<bool>) -> Step<Owned<'static, H>> {
    create(cx, handle, native(cx, handle)?, owned)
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
    // The arguments come from queries, which threads may not make of one handle.
    let (native, borrowers) = (native(cx, handle)?, RefCell::new(Vec::new()));
    let borrow = || {
        let borrower = create(cx, handle, native, Some(false))?;
        let handle = *borrower;
        borrowers.borrow_mut().push(borrower);
        Ok(handle)
    };
    with_one_each(borrow, |own| create(cx, own, native, Some(false))?.release())
}

/// A skip unless the native handles are OpenCL's, which a case can create and count for itself.
pub fn require_opencl(cx: &Cx) -> Verdict {
    let is_opencl = cx.backend()? == ur_backend_t::OPENCL;
    require(is_opencl, NotApplicable, "only OpenCL counts native references")
}

/// An object releases its native handle if it owns it, and only then. Only OpenCL shows that.
pub fn native_ownership<H: Native>(cx: &Cx, handle: H) -> Verdict {
    // A driver's own references come and go, so only a drift in step with the rounds counts.
    const ROUNDS: u32 = 16;
    let (object, class) = (native(cx, handle)?, H::OPENCL);
    require_opencl(cx)?;
    // With spare references, a missing one shows as a count and not as a use after free. After a
    // failure they are kept.
    (0..4 * ROUNDS).try_for_each(|_| class.retain(object))?;
    let before = class.references(object)?;
    (0..ROUNDS).try_for_each(|_| wrap(cx, handle, Some(false))?.release())?;
    let after = class.references(object)?;
    let message = match after > before {
        true => "a borrowed native handle is retained for good",
        false => "a borrowed native handle is released",
    };
    let expected = format_args!("a native count of {before} after {ROUNDS} objects");
    ensure(after.abs_diff(before) < ROUNDS / 2, message, expected, after).harming(Harm::Memory)?;
    (0..4 * ROUNDS).try_for_each(|_| class.release(object))?;
    releases_what_it_owns(class, object, |given| create(cx, handle, given, Some(true))?.release())
}

/// Sees that `own_and_release` spends one reference to the OpenCL object that it is given. That is a new
/// one like `model`, since the spec lets no object own a native handle that came from another.
pub fn releases_what_it_owns(
    class: Class,
    model: ur_native_handle_t,
    own_and_release: impl Fn(ur_native_handle_t) -> Verdict,
) -> Verdict {
    const SPARES: u32 = 4;
    let mut verdict = Ok(());
    // A reference of the driver's own may spoil one attempt, but not all.
    for _ in 0..3 {
        let object = class.create_like(model)?;
        (0..SPARES).try_for_each(|_| class.retain(object))?;
        let expected = class.references(object)? - 1;
        own_and_release(object)?;
        let after = class.references(object)?;
        if after == expected {
            return (0..SPARES).try_for_each(|_| class.release(object));
        }
        let message = match after > expected {
            true => "an owned native handle is not released",
            false => "an owned native handle is released twice",
        };
        verdict = Err(mismatch(message, format_args!("a native count of {expected}"), after));
    }
    verdict.harming(Harm::Memory)
}
