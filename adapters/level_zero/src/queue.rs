//! A queue: an immediate command list. Such a list keeps no order of its own, so in an in-order
//! queue each command waits for the event of the one before.

use std::{
    collections::VecDeque,
    ptr,
    sync::{Arc, Mutex, Weak},
};

use urcts_adapter_core::{Command, Error, Event, Foreign, Native, Queue, Result, lock};
use urcts_api::{ur_queue_flags_t as Flags, ur_result_t};

use crate::{
    command::Appender,
    context::{Shared, ZeContext},
    device::ZeDevice,
    event::ZeEvent,
    handle::{Handle, adopt, create},
    sys::*,
};

/// Members are dropped in this order.
pub struct ZeQueue {
    list: Handle<_ze_command_list_handle_t>,
    /// The commands not yet seen to be complete, oldest first. Its lock guards `list` too.
    pending: Arc<History>,
    flags: Flags,
    longest_pattern: usize,
    device: ZeDevice,
    context: Arc<Shared>,
}

struct Pending {
    event: ZeEvent,
    _after: Vec<ZeEvent>,
}

type History = Mutex<VecDeque<Pending>>;

/// Forgets the oldest commands, as far as they are complete. It waits for each all the same, since that
/// is when Intel's driver prints a kernel's output.
fn retire(pending: &mut VecDeque<Pending>) -> Result<()> {
    while let Some(done) = pending.pop_front_if(|oldest| oldest.event.is_complete()) {
        done.event.wait()?;
    }
    Ok(())
}

/// Every queue over one list shares its history, or their commands would not follow each other.
fn history(list: usize) -> Arc<History> {
    static ALL: Mutex<Vec<(usize, Weak<History>)>> = Mutex::new(Vec::new());
    let mut all = lock(&ALL);
    all.retain(|(_, history)| history.strong_count() > 0);
    let known =
        all.iter().filter(|(own, _)| *own == list).find_map(|(_, history)| history.upgrade());
    known.unwrap_or_else(|| {
        let history = Arc::default();
        all.push((list, Arc::downgrade(&history)));
        history
    })
}

impl ZeQueue {
    /// A queue over `foreign`, which is an immediate command list, or else over a new one.
    pub(crate) fn new(
        context: &Arc<Shared>,
        device: &ZeDevice,
        flags: Flags,
        foreign: Option<Foreign>,
    ) -> Result<Self> {
        let none = || Error::new(ur_result_t::ERROR_INVALID_DEVICE, "the device runs no kernels");
        let (ordinal, group) = device.compute_group()?.ok_or_else(none)?;
        let description = ze_command_queue_desc_t {
            stype: ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC,
            pNext: ptr::null(),
            ordinal,
            index: 0,
            flags: 0,
            mode: ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS,
            priority: if flags.contains(Flags::PRIORITY_HIGH) {
                ZE_COMMAND_QUEUE_PRIORITY_PRIORITY_HIGH
            } else if flags.contains(Flags::PRIORITY_LOW) {
                ZE_COMMAND_QUEUE_PRIORITY_PRIORITY_LOW
            } else {
                ZE_COMMAND_QUEUE_PRIORITY_NORMAL
            },
        };
        // SAFETY: the handles are live, and the application vouches for its list.
        let list = unsafe {
            match foreign {
                Some(list) => adopt!(context.loader, list, zeCommandListDestroy),
                None => create!(
                    context.loader,
                    zeCommandListCreateImmediate(context.handle.raw, device.handle, &description),
                    zeCommandListDestroy
                ),
            }
        }?;
        Ok(Self {
            pending: history(list.raw as usize),
            list,
            flags,
            longest_pattern: group.maxMemoryFillPatternSize,
            device: device.clone(),
            context: context.clone(),
        })
    }
}

impl Native for ZeQueue {
    fn native(&self) -> Option<usize> {
        self.list.native()
    }
}

impl Queue<ZeContext> for ZeQueue {
    unsafe fn enqueue(
        &self,
        command: Command<'_, ZeContext>,
        after: &[&ZeEvent],
    ) -> Result<ZeEvent> {
        let mut pending = lock(&self.pending);
        retire(&mut pending)?;

        let mut after: Vec<_> = after.iter().copied().cloned().collect();
        // With no events a barrier waits for all, even what the application appended itself.
        let after_all = after.is_empty() && matches!(command, Command::Marker | Command::Barrier);
        if !after_all && !self.flags.contains(Flags::OUT_OF_ORDER_EXEC_MODE_ENABLE) {
            after.extend(pending.back().map(|last| last.event.clone()));
        }
        let timer = self.flags.contains(Flags::PROFILING_ENABLE).then_some(&self.device);
        let event = ZeEvent::new(&self.context, timer)?;
        let waits: Vec<_> = after.iter().map(ZeEvent::raw).collect();
        let appender = Appender {
            list: self.list.raw,
            device: &self.device,
            signal: event.raw(),
            waits: &waits,
        };
        // SAFETY: the caller vouches for the command. `pending` is locked, and keeps the events.
        unsafe { appender.append(command) }?;
        pending.push_back(Pending { event: event.clone(), _after: after });
        Ok(event)
    }

    fn fills(&self, pattern_size: usize) -> bool {
        pattern_size.is_power_of_two() && pattern_size <= self.longest_pattern
    }

    fn finish(&self) -> Result<()> {
        // SAFETY: a marker has no pointer.
        unsafe { self.enqueue(Command::Marker, &[]) }?.wait()?;
        retire(&mut lock(&self.pending))
    }
}
