//! The table of enqueue commands. Each row gets the cases of [`super::every_command`].

use crate::fixtures::scene::{Command, Memory::*, ORIGIN, PIXELS, Scene};
use crate::fixtures::{
    prelude::*,
    rig::{host::address, kernel::Launch, standard::STANDARD},
    work::{DATA, SIZE},
};

const ROW: usize = 32;
const ROWS: usize = SIZE / ROW;
const RECT: ur_rect_region_t =
    ur_rect_region_t { width: ROW as u64, height: ROWS as u64, depth: 1 };

fn advertised(scene: &Scene<'_>, query: ur_context_info_t, function: &str) -> CaseResult {
    require(
        scene.rig.number(scene.rig.context, query)? != 0,
        Optional,
        &format!("{function} is unsupported"),
    )
}

pub const ALL: [&Command; 21] = [
    &EVENTS_WAIT,
    &EVENTS_WAIT_WITH_BARRIER,
    &MEM_BUFFER_READ,
    &MEM_BUFFER_WRITE,
    &MEM_BUFFER_READ_RECT,
    &MEM_BUFFER_WRITE_RECT,
    &MEM_BUFFER_COPY,
    &MEM_BUFFER_COPY_RECT,
    &MEM_BUFFER_FILL,
    &MEM_IMAGE_READ,
    &MEM_IMAGE_WRITE,
    &MEM_IMAGE_COPY,
    &MEM_BUFFER_MAP,
    &MEM_UNMAP,
    &USM_FILL,
    &USM_MEMCPY,
    &USM_PREFETCH,
    &USM_ADVISE,
    &USM_FILL_2D,
    &USM_MEMCPY_2D,
    &KERNEL_LAUNCH,
];

pub const EVENTS_WAIT: Command = Command {
    function: "urEnqueueEventsWait",
    kind: ur_command_t::EVENTS_WAIT,
    reads: Nothing,
    writes: Nothing,
    enqueue: |s, c| s.rig.urEnqueueEventsWait(c.queue, c.count, c.waits, c.event),
};

pub const EVENTS_WAIT_WITH_BARRIER: Command = Command {
    function: "urEnqueueEventsWaitWithBarrier",
    kind: ur_command_t::EVENTS_WAIT_WITH_BARRIER,
    reads: Nothing,
    writes: Nothing,
    enqueue: |s, c| s.rig.urEnqueueEventsWaitWithBarrier(c.queue, c.count, c.waits, c.event),
};

pub const MEM_BUFFER_READ: Command = Command {
    function: "urEnqueueMemBufferRead",
    kind: ur_command_t::MEM_BUFFER_READ,
    reads: Buffer,
    writes: Host,
    enqueue: |s, c| {
        s.rig.urEnqueueMemBufferRead(
            c.queue,
            s.from.handle,
            c.blocking,
            0,
            SIZE,
            s.to.pointer.get(),
            c.count,
            c.waits,
            c.event,
        )
    },
};

pub const MEM_BUFFER_WRITE: Command = Command {
    function: "urEnqueueMemBufferWrite",
    kind: ur_command_t::MEM_BUFFER_WRITE,
    reads: Host,
    writes: Buffer,
    enqueue: |s, c| {
        s.rig.urEnqueueMemBufferWrite(
            c.queue,
            s.to.handle,
            c.blocking,
            0,
            SIZE,
            s.from.pointer.get(),
            c.count,
            c.waits,
            c.event,
        )
    },
};

pub const MEM_BUFFER_READ_RECT: Command = Command {
    function: "urEnqueueMemBufferReadRect",
    kind: ur_command_t::MEM_BUFFER_READ_RECT,
    reads: Buffer,
    writes: Host,
    enqueue: |s, c| {
        s.rig.urEnqueueMemBufferReadRect(
            c.queue,
            s.from.handle,
            c.blocking,
            ORIGIN,
            ORIGIN,
            RECT,
            ROW,
            SIZE,
            ROW,
            SIZE,
            s.to.pointer.get(),
            c.count,
            c.waits,
            c.event,
        )
    },
};

pub const MEM_BUFFER_WRITE_RECT: Command = Command {
    function: "urEnqueueMemBufferWriteRect",
    kind: ur_command_t::MEM_BUFFER_WRITE_RECT,
    reads: Host,
    writes: Buffer,
    enqueue: |s, c| {
        s.rig.urEnqueueMemBufferWriteRect(
            c.queue,
            s.to.handle,
            c.blocking,
            ORIGIN,
            ORIGIN,
            RECT,
            ROW,
            SIZE,
            ROW,
            SIZE,
            s.from.pointer.get(),
            c.count,
            c.waits,
            c.event,
        )
    },
};

pub const MEM_BUFFER_COPY: Command = Command {
    function: "urEnqueueMemBufferCopy",
    kind: ur_command_t::MEM_BUFFER_COPY,
    reads: Buffer,
    writes: Buffer,
    enqueue: |s, c| {
        s.rig.urEnqueueMemBufferCopy(
            c.queue,
            s.from.handle,
            s.to.handle,
            0,
            0,
            SIZE,
            c.count,
            c.waits,
            c.event,
        )
    },
};

pub const MEM_BUFFER_COPY_RECT: Command = Command {
    function: "urEnqueueMemBufferCopyRect",
    kind: ur_command_t::MEM_BUFFER_COPY_RECT,
    reads: Buffer,
    writes: Buffer,
    enqueue: |s, c| {
        s.rig.urEnqueueMemBufferCopyRect(
            c.queue,
            s.from.handle,
            s.to.handle,
            ORIGIN,
            ORIGIN,
            RECT,
            ROW,
            SIZE,
            ROW,
            SIZE,
            c.count,
            c.waits,
            c.event,
        )
    },
};

pub const MEM_BUFFER_FILL: Command = Command {
    function: "urEnqueueMemBufferFill",
    kind: ur_command_t::MEM_BUFFER_FILL,
    reads: Nothing,
    writes: Buffer,
    enqueue: |s, c| {
        s.rig.urEnqueueMemBufferFill(
            c.queue,
            s.to.handle,
            &DATA[..4],
            4,
            0,
            SIZE,
            c.count,
            c.waits,
            c.event,
        )
    },
};

pub const MEM_IMAGE_READ: Command = Command {
    function: "urEnqueueMemImageRead",
    kind: ur_command_t::MEM_IMAGE_READ,
    reads: Image,
    writes: Host,
    enqueue: |s, c| {
        s.rig.urEnqueueMemImageRead(
            c.queue,
            s.from.handle,
            c.blocking,
            ORIGIN,
            PIXELS,
            0,
            0,
            s.to.pointer.get(),
            c.count,
            c.waits,
            c.event,
        )
    },
};

pub const MEM_IMAGE_WRITE: Command = Command {
    function: "urEnqueueMemImageWrite",
    kind: ur_command_t::MEM_IMAGE_WRITE,
    reads: Host,
    writes: Image,
    enqueue: |s, c| {
        s.rig.urEnqueueMemImageWrite(
            c.queue,
            s.to.handle,
            c.blocking,
            ORIGIN,
            PIXELS,
            0,
            0,
            s.from.pointer.get(),
            c.count,
            c.waits,
            c.event,
        )
    },
};

pub const MEM_IMAGE_COPY: Command = Command {
    function: "urEnqueueMemImageCopy",
    kind: ur_command_t::MEM_IMAGE_COPY,
    reads: Image,
    writes: Image,
    enqueue: |s, c| {
        s.rig.urEnqueueMemImageCopy(
            c.queue,
            s.from.handle,
            s.to.handle,
            ORIGIN,
            ORIGIN,
            PIXELS,
            c.count,
            c.waits,
            c.event,
        )
    },
};

pub const MEM_BUFFER_MAP: Command = Command {
    function: "urEnqueueMemBufferMap",
    kind: ur_command_t::MEM_BUFFER_MAP,
    reads: Buffer,
    writes: Mapping,
    enqueue: |s, c| {
        let out = Out::new();
        let reply = s.rig.urEnqueueMemBufferMap(
            c.queue,
            s.from.handle,
            c.blocking,
            ur_map_flags_t::READ,
            0,
            SIZE,
            c.count,
            c.waits,
            c.event,
            &out,
        )?;
        reply.ok()?;
        s.to.pointer.set(address(&out, "ppRetMap")?);
        Ok(reply)
    },
};

pub const MEM_UNMAP: Command = Command {
    function: "urEnqueueMemUnmap",
    kind: ur_command_t::MEM_UNMAP,
    reads: Mapping,
    writes: Buffer,
    enqueue: |s, c| {
        s.rig.urEnqueueMemUnmap(
            c.queue,
            s.to.handle,
            s.from.pointer.get(),
            c.count,
            c.waits,
            c.event,
        )
    },
};

pub const USM_FILL: Command = Command {
    function: "urEnqueueUSMFill",
    kind: ur_command_t::USM_FILL,
    reads: Nothing,
    writes: Usm(UsmKind::Device),
    enqueue: |s, c| {
        s.rig.urEnqueueUSMFill(
            c.queue,
            s.to.pointer.get(),
            4,
            &DATA[..4],
            SIZE,
            c.count,
            c.waits,
            c.event,
        )
    },
};

pub const USM_MEMCPY: Command = Command {
    function: "urEnqueueUSMMemcpy",
    kind: ur_command_t::USM_MEMCPY,
    reads: Usm(UsmKind::Device),
    writes: Usm(UsmKind::Device),
    enqueue: |s, c| {
        s.rig.urEnqueueUSMMemcpy(
            c.queue,
            c.blocking,
            s.to.pointer.get(),
            s.from.pointer.get(),
            SIZE,
            c.count,
            c.waits,
            c.event,
        )
    },
};

pub const USM_PREFETCH: Command = Command {
    function: "urEnqueueUSMPrefetch",
    kind: ur_command_t::USM_PREFETCH,
    reads: Usm(UsmKind::Shared),
    writes: Nothing,
    enqueue: |s, c| {
        s.rig.urEnqueueUSMPrefetch(
            c.queue,
            s.from.pointer.get(),
            SIZE,
            ur_usm_migration_flags_t::HOST_TO_DEVICE,
            c.count,
            c.waits,
            c.event,
        )
    },
};

pub const USM_ADVISE: Command = Command {
    function: "urEnqueueUSMAdvise",
    kind: ur_command_t::USM_ADVISE,
    reads: Usm(UsmKind::Shared),
    writes: Nothing,
    enqueue: |s, c| {
        let reply = s.rig.urEnqueueUSMAdvise(
            c.queue,
            s.from.pointer.get(),
            SIZE,
            ur_usm_advice_flags_t::DEFAULT,
            c.event,
        )?;
        // The spec lets an adapter answer a hint that it ignores with this code.
        require(
            reply.code != Code::ERROR_ADAPTER_SPECIFIC,
            Optional,
            "urEnqueueUSMAdvise is unsupported",
        )?;
        Ok(reply)
    },
};

pub const USM_FILL_2D: Command = Command {
    function: "urEnqueueUSMFill2D",
    kind: ur_command_t::USM_FILL_2D,
    reads: Nothing,
    writes: Usm(UsmKind::Device),
    enqueue: |s, c| {
        advertised(s, ur_context_info_t::USM_FILL2D_SUPPORT, "urEnqueueUSMFill2D")?;
        s.rig.urEnqueueUSMFill2D(
            c.queue,
            s.to.pointer.get(),
            ROW,
            4,
            &DATA[..4],
            ROW,
            ROWS,
            c.count,
            c.waits,
            c.event,
        )
    },
};

pub const USM_MEMCPY_2D: Command = Command {
    function: "urEnqueueUSMMemcpy2D",
    kind: ur_command_t::USM_MEMCPY_2D,
    reads: Usm(UsmKind::Device),
    writes: Usm(UsmKind::Device),
    enqueue: |s, c| {
        advertised(s, ur_context_info_t::USM_MEMCPY2D_SUPPORT, "urEnqueueUSMMemcpy2D")?;
        s.rig.urEnqueueUSMMemcpy2D(
            c.queue,
            c.blocking,
            s.to.pointer.get(),
            ROW,
            s.from.pointer.get(),
            ROW,
            ROW,
            ROWS,
            c.count,
            c.waits,
            c.event,
        )
    },
};

pub const KERNEL_LAUNCH: Command = Command {
    function: "urEnqueueKernelLaunchWithArgsExp",
    kind: ur_command_t::KERNEL_LAUNCH,
    reads: Buffer,
    writes: Buffer,
    enqueue: |s, c| {
        let args = [s.to.handle.into(), s.from.handle.into(), 0u32.into()];
        let launch = Launch::new(s.rig.kernel(&STANDARD, c"add")?, &[SIZE / 4], &args);
        s.rig.launch(c.queue, Launch { wait: c.waits.unwrap_or_default(), ..launch }, c.event)
    },
};

/// No row of the table: it is experimental, and the spec gives its event no type.
pub const BARRIER_EXT: Command = Command {
    function: "urEnqueueEventsWaitWithBarrierExt",
    kind: ur_command_t::EVENTS_WAIT_WITH_BARRIER,
    reads: Nothing,
    writes: Nothing,
    // Anything but null would name an event to reuse.
    enqueue: |s, c| {
        s.rig.urEnqueueEventsWaitWithBarrierExt(c.queue, Null, c.count, c.waits, c.null_event())
    },
};
