//! Command lists, and the queues and fences of those that are not immediate.

use std::{
    ffi::c_void,
    sync::{Arc, Mutex},
};

use crate::{
    abi::{New, Outcome, entry_points, give, items, require},
    context::Context,
    engine::{Command, Engine},
    event::{Event, Slot},
    machine::Device,
    sys::*,
};

pub struct List {
    pub device: &'static Device,
    is_in_order: bool,
    /// Only an immediate list has one.
    engine: Option<Engine>,
    recorded: Mutex<Vec<Command>>,
}

pub struct Fence(Arc<Slot>);

impl List {
    pub fn append(&self, mut command: Command) -> Outcome {
        command.follows_all |= self.is_in_order;
        match &self.engine {
            Some(engine) => return engine.submit([command]),
            None => self.recorded.lock().unwrap().push(command),
        }
        Ok(())
    }

    fn immediate(&self) -> Result<&Engine, ze_result_t> {
        self.engine.as_ref().ok_or(ZE_RESULT_ERROR_INVALID_ARGUMENT)
    }
}

/// Runs what `lists` have recorded after `waits`, and then signals.
fn execute(
    engine: &Engine,
    lists: &[&List],
    signal: Option<Arc<Slot>>,
    waits: Vec<Arc<Slot>>,
) -> Outcome {
    require(lists.iter().all(|it| it.engine.is_none()), ZE_RESULT_ERROR_INVALID_COMMAND_LIST_TYPE)?;
    let mut commands = vec![Command::barrier(None, waits)];
    for list in lists {
        commands.extend_from_slice(&list.recorded.lock().unwrap());
    }
    commands.push(Command::barrier(signal, Vec::new()));
    engine.submit(commands)
}

entry_points! {
    fn zeCommandListCreateImmediate(
        _context: &Context,
        device: &'static Device,
        description: &ze_command_queue_desc_t,
        out: New<List>,
    ) {
        let is_in_order = description.flags & ZE_COMMAND_QUEUE_FLAG_IN_ORDER != 0;
        let engine = Some(Engine::start(device, description)?);
        give(List { device, is_in_order, engine, recorded: Mutex::default() }, out)
    }

    fn zeCommandListCreate(
        _context: &Context,
        device: &'static Device,
        description: &ze_command_list_desc_t,
        out: New<List>,
    ) {
        let is_in_order = description.flags & ZE_COMMAND_LIST_FLAG_IN_ORDER != 0;
        give(List { device, is_in_order, engine: None, recorded: Mutex::default() }, out)
    }

    fn zeCommandListDestroy(list: Box<List>) {
        list.engine.map_or(Ok(()), Engine::stop)
    }

    // There is nothing to encode.
    fn zeCommandListClose(_list: &List) {
        Ok(())
    }

    fn zeCommandListReset(list: &List) {
        list.recorded.lock().unwrap().clear();
        Ok(())
    }

    fn zeCommandListIsImmediate(list: &List, out: &mut u8) {
        *out = list.engine.is_some().into();
        Ok(())
    }

    fn zeCommandListHostSynchronize(list: &List, nanoseconds: u64) {
        list.immediate()?.finish(nanoseconds)
    }

    fn zeCommandListImmediateAppendCommandListsExp(
        list: &List,
        count: u32,
        first: *const &List,
        signal: Option<&Event>,
        wait_count: u32,
        waits: *const &Event,
    ) {
        // SAFETY: Level Zero has the caller give that many lists and events.
        let (lists, waits) = unsafe { (items(first, count as usize), Event::slots(waits, wait_count)) };
        execute(list.immediate()?, lists, signal.map(Event::slot), waits)
    }

    fn zeCommandQueueCreate(
        _context: &Context,
        device: &'static Device,
        description: &ze_command_queue_desc_t,
        out: New<Engine>,
    ) {
        give(Engine::start(device, description)?, out)
    }

    fn zeCommandQueueDestroy(queue: Box<Engine>) {
        queue.stop()
    }

    fn zeCommandQueueExecuteCommandLists(
        queue: &Engine,
        count: u32,
        first: *const &List,
        fence: Option<&Fence>,
    ) {
        // SAFETY: Level Zero has the caller give that many lists.
        let lists = unsafe { items(first, count as usize) };
        execute(queue, lists, fence.map(|fence| fence.0.clone()), Vec::new())
    }

    fn zeCommandQueueSynchronize(queue: &Engine, nanoseconds: u64) {
        queue.finish(nanoseconds)
    }

    fn zeFenceCreate(_queue: &c_void, description: &ze_fence_desc_t, out: New<Fence>) {
        let slot = Slot::new(false);
        slot.current().set((description.flags & ZE_FENCE_FLAG_SIGNALED != 0).then_some([0; 2]));
        give(Fence(slot), out)
    }

    fn zeFenceDestroy(_fence: Box<Fence>) {
        Ok(())
    }

    fn zeFenceHostSynchronize(fence: &Fence, nanoseconds: u64) {
        fence.0.wait(nanoseconds)
    }

    fn zeFenceQueryStatus(fence: &Fence) {
        fence.0.wait(0)
    }

    fn zeFenceReset(fence: &Fence) {
        fence.0.set(None)
    }
}
