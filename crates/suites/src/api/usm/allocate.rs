//! What the cases of allocations and pools share.

use std::{ffi::c_void, ptr};

use urcts_api::{
    ur_device_info_t as Info, ur_usm_advice_flags_t as Advice, ur_usm_pool_flags_t as Flags,
    ur_usm_type_t as Type,
};
use urcts_target::{Owned, Reply, Word, query::QueryCall};

use crate::fixtures::{
    prelude::*,
    rig::{Usm, host},
};

/// A call of one of the allocation functions.
#[derive(Clone, Copy)]
pub struct Request {
    pub kind: UsmKind,
    pub size: usize,
    pub descriptor: Option<ur_usm_desc_t>,
    pub pool: ur_usm_pool_handle_t,
}

impl Request {
    pub fn new(kind: UsmKind, size: usize) -> Self {
        Self { kind, size, descriptor: None, pool: ur_usm_pool_handle_t::NULL }
    }

    fn aligned(kind: UsmKind, align: u32) -> Self {
        Self {
            descriptor: Some(ur_usm_desc_t { align, ..Default::default() }),
            ..Self::new(kind, 33)
        }
    }

    /// The reply, and the allocation if it succeeded.
    fn attempt(self, rig: &Rig) -> Step<(Reply, Option<Usm>)> {
        let Self { kind, size, pool, .. } = self;
        let descriptor = self.descriptor.map(|descriptor| rig.tagged(descriptor)).transpose()?;
        let (descriptor, out) =
            (descriptor.as_ref().map(std::slice::from_ref), Out::<*mut c_void>::new());
        let (context, device) = (rig.context, rig.device);
        let reply = match kind {
            UsmKind::Host => rig.urUSMHostAlloc(context, descriptor, pool, size, &out),
            UsmKind::Device => rig.urUSMDeviceAlloc(context, device, descriptor, pool, size, &out),
            UsmKind::Shared => rig.urUSMSharedAlloc(context, device, descriptor, pool, size, &out),
        }?;
        let pointer = (reply.code == Code::SUCCESS).then(|| host::address(&out, "ppMem"));
        Ok((reply, pointer.transpose()?.map(|pointer| Usm::new(rig, pointer, size))))
    }

    /// An allocation that the caller frees; a skip if the device lacks the kind.
    pub fn owned(self, rig: &Rig) -> Step<Usm> {
        self.kind.require(rig)?;
        let (reply, usm) = self.attempt(rig)?;
        reply.ok().map(|()| usm.expect("the call succeeded"))
    }

    /// An allocation that the rig keeps.
    pub fn kept(self, rig: &Rig) -> Step<&Usm> {
        Ok(rig.keep(self.owned(rig)?))
    }
}

pub fn write(rig: &Rig, start: *mut c_void, bytes: &[u8]) -> CaseResult {
    rig.urEnqueueUSMMemcpy(rig.queue, true, start, rig.host(bytes), bytes.len(), 0, Null, Null)?
        .ok()?;
    rig.finish()
}

/// Sees that the allocations can all hold different data at once.
pub fn hold_data(rig: &Rig, allocations: &[&Usm]) -> CaseResult {
    let each = || allocations.iter().zip(1..).map(|(usm, seed)| (usm, pattern(seed, usm.size)));
    each().try_for_each(|(usm, bytes)| write(rig, usm.pointer, &bytes))?;
    each().try_for_each(|(usm, bytes)| {
        same_bytes("an allocation does not hold what was written", &bytes, &rig.read_usm(usm)?)
    })
}

pub fn sizes(rig: &Rig, kind: UsmKind) -> CaseResult {
    let sizes = [1, 1, 3, 64, 65, 4096, 4097, 65_537];
    let all: Vec<_> = sizes.iter().map(|&size| rig.new_usm(kind, size)).collect::<Step<_>>()?;
    let mut ranges: Vec<_> = all.iter().map(|usm| (usm.pointer.addr(), usm.size)).collect();
    ranges.sort_unstable();
    let apart = ranges.is_sorted_by(|(start, size), (next, _)| start + size <= *next);
    ensure(apart, "two allocations overlap", "ranges that are apart", "an overlap")
        .harming(Harm::Memory)?;
    hold_data(rig, &all)
}

pub fn host_access(rig: &Rig, kind: UsmKind) -> CaseResult {
    let (first, second) = (pattern(1, 1000), pattern(2, 1000));
    let usm = rig.new_usm(kind, first.len())?;
    // SAFETY: the host may reach this kind of USM, and no command is using it.
    unsafe { host::poke(usm.pointer, &first) };
    same_bytes("a command does not see what the host wrote", &first, &rig.read_usm(usm)?)?;
    write(rig, usm.pointer, &second)?;
    // SAFETY: as above, now that the queue has finished.
    let seen = unsafe { host::peek(usm.pointer, second.len()) };
    same_bytes("the host does not see what a command wrote", &second, &seen)
}

const EXCESSIVE_ALIGNMENT: &str =
    "an alignment larger than any type is not refused as the spec says";

pub fn alignments(rig: &Rig, kind: UsmKind) -> CaseResult {
    kind.require(rig)?;
    let mut refusal = Ok(());
    // Several of each, since one may be aligned by chance.
    for align in (0..=12).flat_map(|power| [1 << power; 4]) {
        let (reply, usm) = Request::aligned(kind, align).attempt(rig)?;
        // No query gives the size of a device's largest type, but it has one of eight bytes.
        if align > 8 && reply.code != Code::SUCCESS {
            refusal = refusal.and(reply.returns(Code::ERROR_INVALID_VALUE, EXCESSIVE_ALIGNMENT));
            continue;
        }
        reply.ok()?;
        let past = rig.keep(usm).as_ref().map_or(0, |usm| usm.pointer.addr() % align as usize);
        ensure(
            past == 0,
            "an allocation is not aligned as asked",
            format_args!("a multiple of {align}"),
            "another address",
        )?;
    }
    hold_data(rig, &[Request::aligned(kind, 0).kept(rig)?, Request::aligned(kind, 8).kept(rig)?])?;
    refusal
}

pub fn excessive_alignment(rig: &Rig, kind: UsmKind) -> CaseResult {
    kind.require(rig)?;
    let (reply, _) = Request::aligned(kind, 1 << 22).attempt(rig)?;
    reply.returns(Code::ERROR_INVALID_VALUE, EXCESSIVE_ALIGNMENT)
}

pub fn excessive_size(rig: &Rig, kind: UsmKind) -> CaseResult {
    kind.require(rig)?;
    let largest = rig.number(rig.device, Info::MAX_MEM_ALLOC_SIZE)? as usize;
    // Sizes that cannot be allocated go first, so that only a target which checks is asked for one
    // that could be.
    let sizes = [1 << 62, usize::MAX, largest.saturating_add(1)];
    sizes.into_iter().filter(|&size| size > largest).try_for_each(|size| {
        let (reply, _) = Request::new(kind, size).attempt(rig)?;
        let message = "a size above MAX_MEM_ALLOC_SIZE is not refused as the spec says";
        reply.returns(Code::ERROR_INVALID_USM_SIZE, message)
    })
}

pub fn support(rig: &Rig, kind: UsmKind) -> CaseResult {
    let (reply, _) = Request::new(kind, 64).attempt(rig)?;
    let message = "the call disagrees with the device's USM support";
    if kind.is_supported(rig)? {
        return reply.returns(Code::SUCCESS, message);
    }
    // For these kinds, the spec's rule names another query too.
    let other = match kind {
        UsmKind::Host | UsmKind::Device => Info::USM_HOST_SUPPORT,
        UsmKind::Shared => Info::USM_CROSS_SHARED_SUPPORT,
    };
    if rig.number(rig.device, other)? != 0 {
        return kind.require(rig);
    }
    reply.returns(Code::ERROR_INVALID_OPERATION, message)
}

/// Hints and chained flags change nothing that a command can see.
pub fn descriptors(rig: &Rig, kind: UsmKind) -> CaseResult {
    use ur_usm_device_mem_flags_t as DeviceFlags;

    let check = |hints: Advice, next: *const c_void| {
        let hints = Advice(rig.translate(Advice::NAME, hints.0)?);
        let descriptor = Some(ur_usm_desc_t { hints, pNext: next, ..Default::default() });
        let usm = Request { descriptor, ..Request::new(kind, 100) }.kept(rig)?;
        let reported =
            rig.understand(allocation_info(rig, usm.pointer, ur_usm_alloc_info_t::TYPE)?);
        ensure_eq("an allocation reports another type than its own", type_of(kind), reported)?;
        hold_data(rig, &[usm])
    };
    for hints in [Advice::DEFAULT, Advice::SET_READ_MOSTLY, Advice::BIAS_UNCACHED] {
        check(hints, ptr::null())?;
    }
    if kind != UsmKind::Device {
        // The flag is about shared allocations.
        let placement = ur_usm_host_mem_flags_t::INITIAL_PLACEMENT;
        let flags = if kind == UsmKind::Shared { placement } else { Default::default() };
        let host = rig.tagged(ur_usm_host_desc_t { flags, ..Default::default() })?;
        check(Advice(0), (&raw const host).cast())
            .during(format_args!("with host flags {flags:?}"))?;
    }
    let device_flags: &[_] = match kind {
        UsmKind::Host => &[],
        UsmKind::Device => &[DeviceFlags(0), DeviceFlags::WRITE_COMBINED],
        UsmKind::Shared => &[DeviceFlags::WRITE_COMBINED, DeviceFlags::INITIAL_PLACEMENT],
    };
    device_flags.iter().try_for_each(|&flags| {
        let device = rig.tagged(ur_usm_device_desc_t { flags, ..Default::default() })?;
        check(Advice(0), (&raw const device).cast()).during(format_args!("with {flags:?}"))
    })
}

pub fn pools(rig: &Rig, kind: UsmKind) -> CaseResult {
    const PAGE: usize = 4096;
    kind.require(rig)?;
    let pools =
        [new_pool(rig, Default::default(), None)?, new_pool(rig, Default::default(), None)?];
    let in_turn = pools
        .repeat(4)
        .into_iter()
        .map(|pool| Request { pool, ..Request::new(kind, 40) }.kept(rig));
    let all: Vec<_> = in_turn.collect::<Step<_>>()?;
    let pages = |pool: usize| {
        let own = all.iter().skip(pool).step_by(2);
        own.flat_map(|usm| [usm.pointer, usm.at(usm.size - 1)]).map(|byte| byte.addr() / PAGE)
    };
    let apart = pages(0).all(|page| pages(1).all(|other| other != page));
    ensure(apart, "allocations from two pools share a page", "pages of their own", "a shared one")?;
    hold_data(rig, &all)
}

/// A skip if the query is refused as unsupported, which is blocked unless the query is optional.
pub fn allocation_info<T: Word>(
    rig: &Rig,
    pointer: *mut c_void,
    query: ur_usm_alloc_info_t,
) -> Step<T> {
    let value = Out::<T>::new();
    let reply =
        rig.urUSMGetMemAllocInfo(rig.context, pointer, query, size_of::<T>(), &*value, Null)?;
    if reply.code == Code::ERROR_UNSUPPORTED_ENUMERATION {
        let subject = vec![rig.context.as_ptr() as u64, pointer as u64];
        let number = rig.translate(ur_usm_alloc_info_t::NAME, query.0)?;
        let call =
            QueryCall { target: rig.target, function: reply.function, subject, query: number };
        let lawful = || skip(Optional, format!("{query:?} is unsupported"));
        return Err(call.fault(&reply).map_or_else(lawful, |fault| fault.blocking()));
    }
    reply.ok()?;
    value.get("pPropValue")
}

pub fn type_of(kind: UsmKind) -> Type {
    match kind {
        UsmKind::Host => Type::HOST,
        UsmKind::Device => Type::DEVICE,
        UsmKind::Shared => Type::SHARED,
    }
}

/// A pool that the rig releases after the allocations that it keeps from then on.
pub fn new_pool(rig: &Rig, flags: Flags, limits: Limits) -> Step<ur_usm_pool_handle_t> {
    Ok(**rig.keep(owned_pool(rig, flags, limits)?))
}

pub type Limits = Option<ur_usm_pool_limits_desc_t>;

pub fn owned_pool(
    rig: &Rig,
    flags: Flags,
    limits: Limits,
) -> Step<Owned<'static, ur_usm_pool_handle_t>> {
    require(has_pools(rig)?, Optional, "the device has no USM pools")?;
    let out = Out::new();
    create_pool(rig, flags, limits, &out)?.ok_if_supported()?;
    rig.made(&out, "ppPool")
}

pub fn has_pools(cx: &Cx) -> Step<bool> {
    Ok(cx.capability(ur_device_info_t::USM_POOL_SUPPORT)? != 0)
}

pub fn create_pool(
    rig: &Rig,
    flags: Flags,
    limits: Limits,
    out: &Out<ur_usm_pool_handle_t>,
) -> Step<Reply> {
    let limits = limits.map(|limits| rig.tagged(limits)).transpose()?;
    let descriptor = [rig.tagged(ur_usm_pool_desc_t {
        flags: Flags(rig.translate(Flags::NAME, flags.0)?),
        pNext: limits.as_ref().map_or(ptr::null(), |limits| ptr::from_ref(limits).cast()),
        ..Default::default()
    })?];
    rig.urUSMPoolCreate(rig.context, &descriptor[..], out)
}
