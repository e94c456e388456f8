//! Command buffers, and launches in them.

use std::cell::Cell;

use urcts_api::*;
use urcts_target::{
    Null, Out, Owned, Reply,
    outcome::{CaseResult, Optional, Step, StepExt, ensure, require},
};

use super::revisions::promises_order;
use crate::fixtures::rig::{
    Rig,
    kernel::{Launch, RECORDED_LAUNCH, demands_an_offset, unless_empty},
    standard::STANDARD,
};

pub type SyncPoint = ur_exp_command_buffer_sync_point_t;
pub type CommandHandle = ur_exp_command_buffer_command_handle_t;
pub type Updates = ur_device_command_buffer_update_capability_flags_t;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    InOrder,
    /// Only sync points order its commands.
    Graph,
    /// In order, on a device that can update all of these.
    Updatable(Updates),
}

/// A command buffer of a rig.
#[derive(Clone, Copy)]
pub struct CommandBuffer<'a> {
    pub rig: &'a Rig,
    pub handle: ur_exp_command_buffer_handle_t,
    kind: Kind,
    /// The sync point of the latest command, where the revision needs sync points to keep them in order.
    chain: Option<&'a Cell<Option<SyncPoint>>>,
}

/// What an appending function takes besides its command.
#[derive(Clone, Copy, Default)]
pub struct Links<'a> {
    pub after: &'a [SyncPoint],
    pub waits: &'a [ur_event_handle_t],
    pub point: Option<&'a Out<SyncPoint>>,
    pub event: Option<&'a Out<ur_event_handle_t>>,
    pub command: Option<&'a Out<CommandHandle>>,
}

/// Calls an appending function on a [`CommandBuffer`], with its own arguments and then the [`Links`].
macro_rules! append {
    ($buffer:expr, $name:ident($($argument:expr),*), $links:expr) => {{
        use $crate::{exp::command_buffer::fixtures::Links, fixtures::rig::kernel::unless_empty};
        let Links { after, waits, point, event, command } = $links;
        $buffer.rig.$name(
            $buffer.handle, $($argument,)* after.len() as u32, unless_empty(after),
            waits.len() as u32, unless_empty(waits), point, event, command,
        )
    }};
}
pub(super) use append;

impl Rig {
    /// A skip if the device has none of the kind.
    pub fn command_buffer(&self, kind: Kind) -> Step<CommandBuffer<'_>> {
        let (buffer, reference) = self.owned_command_buffer(kind)?;
        self.keep(reference);
        Ok(buffer)
    }

    /// As [`Self::command_buffer`], but it lasts only as long as the reference that comes with it.
    pub fn owned_command_buffer(
        &self,
        kind: Kind,
    ) -> Step<(CommandBuffer<'_>, Owned<'static, ur_exp_command_buffer_handle_t>)> {
        self.require_feature(ur_device_info_t::COMMAND_BUFFER_SUPPORT_EXP, "command buffers")?;
        if let Kind::Updatable(needed) = kind {
            let query = ur_device_info_t::COMMAND_BUFFER_UPDATE_CAPABILITIES_EXP;
            let offered = self.capability(query).unless_skipped()?.unwrap_or(0) as u32;
            let can = offered != 0 && self.understand(Updates::from_raw(offered)).contains(needed);
            require(can, Optional, "the device has no such updates of command buffers")?;
        }
        let is_in_order = kind != Kind::Graph;
        let has_flag = self.has_member("ur_exp_command_buffer_desc_t", "isInOrder");
        let chain = (is_in_order && !promises_order(self)).then(|| self.keep(Cell::new(None)));
        let description = self.tagged(ur_exp_command_buffer_desc_t {
            isUpdatable: matches!(kind, Kind::Updatable(_)).into(),
            isInOrder: (is_in_order && has_flag).into(),
            ..Default::default()
        })?;
        let out = Out::new();
        self.urCommandBufferCreateExp(self.context, self.device, &[description][..], &out)?.ok()?;
        let reference = self.made(&out, "phCommandBuffer")?;
        Ok((CommandBuffer { rig: self, handle: *reference, kind, chain }, reference))
    }
}

impl CommandBuffer<'_> {
    /// Appends a command, behind the latest one if the command buffer is in order.
    fn next(&self, links: Links, append: impl FnOnce(Links) -> Step<Reply>) -> CaseResult {
        let Some(chain) = self.chain else { return append(links)?.ok_if_supported() };
        let (latest, point) = (chain.get(), Out::new());
        append(Links { after: latest.as_slice(), point: Some(&point), ..links })?
            .ok_if_supported()?;
        // An adapter that takes the hint may ignore sync points, and so give none.
        chain.set(point.elements()[0]);
        Ok(())
    }

    /// Appends a command behind some others, and gives its sync point. In order, that is a dummy
    /// and `after` is not passed.
    pub fn record(
        &self,
        after: &[SyncPoint],
        append: impl FnOnce(Links) -> Step<Reply>,
    ) -> Step<SyncPoint> {
        if self.kind != Kind::Graph {
            return self.next(Links::default(), append).map(|()| 0);
        }
        let point = Out::new();
        append(Links { after, point: Some(&point), ..Links::default() })?.ok_if_supported()?;
        point.get("pSyncPoint")
    }

    /// Appends a command, and gives its handle.
    pub fn named(&self, append: impl FnOnce(Links) -> Step<Reply>) -> Step<CommandHandle> {
        let out = Out::new();
        self.next(Links { command: Some(&out), ..Links::default() }, append)?;
        let handle: CommandHandle = out.get("phCommand")?;
        ensure(!handle.0.is_null(), "the call succeeds with a null handle", "a handle", handle)?;
        Ok(handle)
    }

    /// As [`Self::named`], for a command with an event. That lasts as long as the rig.
    pub fn named_with_event(
        &self,
        append: impl FnOnce(Links) -> Step<Reply>,
    ) -> Step<CommandHandle> {
        let out = Out::new();
        let command = self.named(|links| append(Links { event: Some(&out), ..links }))?;
        self.rig.keep(self.rig.made(&out, "phEvent")?);
        Ok(command)
    }

    /// Appends a launch, which an update may turn into one of the `others`.
    pub fn launch(
        &self,
        launch: Launch,
        others: &[ur_kernel_handle_t],
        links: Links,
    ) -> Step<Reply> {
        let Launch { kernel, global, offset, local, .. } = launch;
        let (dimensions, count) = (global.len() as u32, others.len() as u32);
        let (others, sets_args) = (unless_empty(others), self.rig.sets_args_for(RECORDED_LAUNCH));
        let function =
            if sets_args { "urCommandBufferAppendKernelLaunchExp" } else { RECORDED_LAUNCH };
        let needs_offset = demands_an_offset(self.rig.declared(function)?.0);
        let offset = offset.or(needs_offset.then_some(&[0; 3][..global.len()]));
        if sets_args {
            self.rig.set_args(launch)?;
            return append!(
                self,
                urCommandBufferAppendKernelLaunchExp(
                    kernel, dimensions, offset, global, local, count, others
                ),
                links
            );
        }
        let args = self.rig.describe_args(launch.args)?;
        append!(
            self,
            urCommandBufferAppendKernelLaunchWithArgsExp(
                kernel,
                dimensions,
                offset,
                global,
                local,
                args.len() as u32,
                unless_empty(&args),
                count,
                others
            ),
            links
        )
    }

    pub fn finalize(&self) -> CaseResult {
        self.rig.urCommandBufferFinalizeExp(self.handle)?.ok()
    }

    pub fn enqueue(&self, queue: ur_queue_handle_t) -> CaseResult {
        self.rig.urEnqueueCommandBufferExp(queue, self.handle, 0, Null, Null)?.ok()
    }

    /// Enqueues it on the rig's queue, and waits for the end.
    pub fn run(&self) -> CaseResult {
        self.enqueue(self.rig.queue)?;
        self.rig.finish()
    }
}

/// The function without arguments, on a kernel that has none.
pub fn plain_launch(buffer: CommandBuffer, links: Links) -> Step<Reply> {
    let (nothing, zero, one) =
        (buffer.rig.kernel(&STANDARD, c"nothing")?, &[0usize][..], &[1usize][..]);
    append!(
        buffer,
        urCommandBufferAppendKernelLaunchExp(nothing, 1, zero, one, one, 0, Null),
        links
    )
}
