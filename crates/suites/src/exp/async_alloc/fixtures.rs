//! Enqueued allocations, and their pools.

use std::ptr;

use urcts_target::Reply;

use crate::{
    exp::prelude::*,
    fixtures::{
        rig::{Made, host::address},
        scene::Call,
    },
};

pub type Pool = ur_usm_pool_handle_t;
/// The kind of an allocation, its pool or null, and its size.
pub type Wanted = (UsmKind, Pool, usize);

pub fn allocate(
    cx: &Cx,
    &Call { queue, count, waits, event, .. }: &Call<'_>,
    (kind, pool, size): Wanted,
    out: &Out<*mut c_void>,
) -> Step<Reply> {
    cx.require_for(&format!("urEnqueueUSM{kind:?}AllocExp"))?;
    match kind {
        UsmKind::Device => {
            cx.urEnqueueUSMDeviceAllocExp(queue, pool, size, Null, count, waits, out, event)
        }
        UsmKind::Shared => {
            cx.urEnqueueUSMSharedAllocExp(queue, pool, size, Null, count, waits, out, event)
        }
        UsmKind::Host => {
            cx.urEnqueueUSMHostAllocExp(queue, pool, size, Null, count, waits, out, event)
        }
    }
}

/// Enqueues a free, and waits for it.
pub fn free(cx: &Cx, queue: ur_queue_handle_t, pool: Pool, start: *mut c_void) -> Step<Reply> {
    cx.urEnqueueUSMFreeExp(queue, pool, start, 0, Null, Null)?.ok()?;
    cx.urQueueFinish(queue)
}

impl Rig {
    /// Enqueues an allocation, and does not wait for it. The rig's own queue frees it.
    pub fn allocate_in(
        &self,
        queue: ur_queue_handle_t,
        wanted: Wanted,
    ) -> Step<Made<'_, *mut c_void>> {
        let (call, out) =
            (Call { queue, blocking: false, count: 0, waits: None, event: None }, Out::new());
        allocate(self, &call, wanted, &out)?.ok_if_supported()?;
        let start = address(&out, "ppMem")?;
        Ok(self.until_the_end(start, move |cx, start| free(&cx, cx.queue, wanted.1, start)))
    }

    /// A pool of the driver's own kind, which is the only one that SYCL asks for.
    pub fn device_pool(&self) -> Step<Made<'_, Pool>> {
        self.device_pool_with(None)
    }

    pub fn device_pool_with(
        &self,
        limits: Option<&ur_usm_pool_limits_desc_t>,
    ) -> Step<Made<'_, Pool>> {
        self.require_for("urUSMPoolCreateExp")?;
        let native = ur_usm_pool_flags_t::USE_NATIVE_MEMORY_POOL_EXP;
        let flags = ur_usm_pool_flags_t(self.translate(ur_usm_pool_flags_t::NAME, native.0)?);
        let next = limits.map_or(ptr::null(), ptr::from_ref).cast();
        let description = ur_usm_pool_desc_t { pNext: next, flags, ..Default::default() };
        let (description, out) = ([self.tagged(description)?], Out::new());
        self.urUSMPoolCreateExp(self.context, self.device, &description[..], &out)?.ok()?;
        let pool = self.named_by(&out, "pPool")?;
        Ok(self.until_the_end(pool, |cx, pool| cx.urUSMPoolDestroyExp(cx.context, cx.device, pool)))
    }

    pub fn default_pool(&self) -> Step<Pool> {
        self.require_for("urUSMPoolGetDefaultDevicePoolExp")?;
        let out = Out::new();
        self.urUSMPoolGetDefaultDevicePoolExp(self.context, self.device, &out)?.ok()?;
        self.named_by(&out, "pPool")
    }

    /// One of a pool's figures, in bytes; a skip if the adapter lacks it.
    pub fn figure(&self, pool: Pool, query: ur_usm_pool_info_t) -> Step<usize> {
        let (value, size) = (Out::<usize>::new(), Out::new());
        known(&self.urUSMPoolGetInfoExp(pool, query, &*value, &size)?, query)?;
        ensure_eq(
            "the size is not that of the declared type",
            value.len(),
            size.get("pPropSizeRet")?,
        )?;
        value.get("pPropValue")
    }

    pub fn set_figure(&self, pool: Pool, query: ur_usm_pool_info_t, value: usize) -> CaseResult {
        let value = self.host(&value.to_ne_bytes());
        known(&self.urUSMPoolSetInfoExp(pool, query, value, value.len())?, query)
    }
}

fn known(reply: &Reply, query: ur_usm_pool_info_t) -> CaseResult {
    let is_known = reply.code != Code::ERROR_UNSUPPORTED_ENUMERATION;
    require(is_known, Optional, &format!("{query:?} is unsupported"))?;
    reply.ok()
}
