//! Reference counts and lifetimes, of memory objects and of what is counted like them.

use urcts_spec::Ownership;

use super::{owned_buffer, reuse_freed_memory};
use crate::suites::{
    api::prelude::*,
    info::Queryable,
    rig::image::{Image, has_images},
    script::{backlog, partition},
};

/// An object that the case has just made, and its query for the reference count.
pub struct Counted<H: Queryable>(pub Cx, pub H, pub H::Query);

impl<H: Queryable> Counted<H> {
    fn count(&self) -> Step<u64> {
        self.0.number(self.1, self.2)
    }

    fn change(&self, change: Ownership) -> Verdict {
        let reply = self.0.count(H::NAME, change, self.1.as_ptr() as u64)?;
        reply.expect("the spec counts this type").ok()
    }

    pub fn retain_adds_one(&self) -> Verdict {
        let before = self.count()?;
        ensure(before >= 1, "a held object has no references", "at least 1", before)?;
        for added in 1..=2 {
            self.change(Ownership::Retain)?;
            ensure_eq("retaining does not add one reference", before + added, self.count()?)?;
        }
        (0..2).try_for_each(|_| self.change(Ownership::Release))
    }

    pub fn release_removes_one(&self) -> Verdict {
        (0..2).try_for_each(|_| self.change(Ownership::Retain))?;
        let before = self.count()?;
        (1..=2).try_for_each(|removed| {
            self.change(Ownership::Release)?;
            ensure_eq("releasing does not remove one reference", before, self.count()? + removed)
        })
    }

    pub fn survives_threads(&self) -> Verdict
    where
        Self: Sync,
    {
        let before = self.count()?;
        threads::agree(|| {
            (0..4).try_for_each(|_| self.change(Ownership::Retain))?;
            (0..4).try_for_each(|_| self.change(Ownership::Release))
        })?;
        ensure_eq("simultaneous retains and releases lose count", before, self.count()?)
    }
}

/// Checks a buffer, a sub-buffer and, if the device has them, an image. No command has used them,
/// since a command may hold a reference for a while.
fn each_object(rig: &Rig, check: fn(&Counted<ur_mem_handle_t>) -> Verdict) -> Verdict {
    let check =
        |object, kind| check(&Counted(rig.cx, object, ur_mem_info_t::REFERENCE_COUNT)).during(kind);
    check(rig.new_buffer(64)?, "for a buffer")?;
    check(partition(rig, rig.new_buffer(64)?, 0, 32)?, "for a sub-buffer")?;
    if has_images(rig)? {
        check(Image::PLANE.create(rig, ur_mem_flags_t::READ_WRITE)?, "for an image")?;
    }
    Ok(())
}

/// `urMemRetain`: The count of a buffer, a sub-buffer or an image goes up by one.
pub fn adds_a_reference(rig: &Rig) -> Verdict {
    each_object(rig, Counted::retain_adds_one)
}

/// `urMemRelease`: The count of a buffer, a sub-buffer or an image goes down by one.
pub fn removes_a_reference(rig: &Rig) -> Verdict {
    each_object(rig, Counted::release_removes_one)
}

/// `urMemRelease`: Simultaneous threads may retain and release one object, and no count is lost.
pub fn simultaneous_calls(rig: &Rig) -> Verdict {
    Counted(rig.cx, rig.new_buffer(64)?, ur_mem_info_t::REFERENCE_COUNT).survives_threads()
}

/// `urMemRelease`: A buffer keeps its data while a reference is left, and the last can be released.
pub fn deletes_only_at_zero(rig: &Rig) -> Verdict {
    let bytes = pattern(1, 1000);
    let buffer = owned_buffer(rig, &bytes)?;
    rig.urMemRetain(*buffer)?.ok()?;
    rig.urMemRelease(*buffer)?.ok()?;
    reuse_freed_memory(rig, bytes.len())?;
    let message = "releasing a spare reference changes the buffer";
    same_bytes(message, &bytes, &rig.read_buffer(*buffer, bytes.len())?)?;
    buffer.release()
}

/// `urMemRelease`: A command that was enqueued before the last release still has its buffer, as
/// with `clReleaseMemObject`.
pub fn spares_commands_in_flight(rig: &Rig) -> Verdict {
    let bytes = pattern(1, 1000);
    let (source, target) = (owned_buffer(rig, &bytes)?, rig.new_buffer(bytes.len())?);
    let elsewhere = Rig::new(rig)?;
    backlog(rig)?;
    rig.urEnqueueMemBufferCopy(rig.queue, *source, target, 0, 0, bytes.len(), 0, Null, Null)?
        .ok()?;
    source.release()?;
    reuse_freed_memory(&elsewhere, bytes.len())?;
    let message = "a command loses its buffer to a release, unlike with clReleaseMemObject";
    same_bytes(message, &bytes, &rig.read_buffer(target, bytes.len())?)
}
