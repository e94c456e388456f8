//! Immediate command lists, each with a thread.
//!
//! Only events and barriers order a list's commands. So that a missing one shows, the thread takes
//! the newest command that may run.

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex},
    thread::{self, JoinHandle},
};

use crate::{
    abi::{New, Outcome, entry_points, give, items, require},
    context::Context,
    event::{Event, LOST, PROGRESS, Signal},
    machine::{Device, MACHINE},
    sys::*,
};

/// How many commands the thread looks at.
const WINDOW: usize = 16;

/// What a command does. An error is a fault of the device.
pub type Work = Box<dyn FnOnce() -> Result<(), String> + Send>;

/// The events of a command.
pub struct Order {
    signal: Option<Signal>,
    waits: Vec<Signal>,
}

impl Order {
    /// # Safety
    /// `waits` has `count` events.
    pub unsafe fn new(signal: Option<&Event>, count: u32, waits: *const &Event) -> Self {
        // SAFETY: the caller vouches for the events.
        let waits = unsafe { items(waits, count as usize) }.iter();
        let share = |event: &Event| event.signal.clone();
        Self { signal: signal.map(share), waits: waits.copied().map(share).collect() }
    }
}

struct Command {
    order: Order,
    /// `None` for a barrier.
    work: Option<Work>,
}

/// `None` once the list is destroyed. It changes only under [`LOST`].
type Backlog = Mutex<Option<VecDeque<Command>>>;

pub struct List {
    pub device: &'static Device,
    backlog: Arc<Backlog>,
    thread: JoinHandle<()>,
}

impl List {
    pub fn append(&self, order: Order, work: Option<Work>) -> Outcome {
        let lost = LOST.lock().unwrap();
        require(!*lost, ZE_RESULT_ERROR_DEVICE_LOST)?;
        self.backlog.lock().unwrap().as_mut().unwrap().push_back(Command { order, work });
        PROGRESS.notify_all();
        Ok(())
    }
}

fn take(backlog: &mut VecDeque<Command>) -> Option<Command> {
    let mut newest = None;
    for (index, Command { order, work }) in backlog.iter().enumerate().take(WINDOW) {
        let after_all = work.is_none() && order.waits.is_empty();
        if order.waits.iter().all(|it| it.get().is_some()) && (index == 0 || !after_all) {
            newest = Some(index);
        }
        if work.is_none() {
            break;
        }
    }
    backlog.remove(newest?)
}

fn serve(device: &Device, backlog: &Backlog) {
    let ticks = || MACHINE.now(device.model).1 & u64::MAX >> (64 - device.model.timer_bits[1]);
    let mut lost = LOST.lock().unwrap();
    loop {
        let Some(next) = backlog.lock().unwrap().as_mut().map(take) else { return };
        let Some(Command { order, work }) = next else {
            lost = PROGRESS.wait(lost).unwrap();
            continue;
        };
        drop(lost);
        let (start, result, end) = (ticks(), work.map_or(Ok(()), |work| work()), ticks());
        lost = LOST.lock().unwrap();
        if let Err(fault) = result {
            eprintln!("the simulated device is lost: {fault}");
            *lost = true;
        }
        if let Some(signal) = order.signal {
            signal.get_or_init(|| [start, end]);
        }
        PROGRESS.notify_all();
    }
}

entry_points! {
    fn zeCommandListCreateImmediate(
        _context: &Context,
        device: &'static Device,
        description: &ze_command_queue_desc_t,
        out: New<List>,
    ) {
        // Only the compute engines are simulated, and only asynchronously.
        let synchronous = description.mode == ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS;
        require(description.ordinal == 0 && !synchronous, ZE_RESULT_ERROR_UNSUPPORTED_FEATURE)?;
        let backlog = Arc::new(Mutex::new(Some(VecDeque::new())));
        let served = backlog.clone();
        let thread = thread::Builder::new().spawn(move || serve(device, &served));
        let thread = thread.map_err(|_| ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY)?;
        give(List { device, backlog, thread }, out)
    }

    fn zeCommandListDestroy(list: Box<List>) {
        let lost = LOST.lock().unwrap();
        let idle = list.backlog.lock().unwrap().take().unwrap().is_empty();
        assert!(idle || *lost, "a list is destroyed before its commands have run");
        drop(lost);
        PROGRESS.notify_all();
        require(list.thread.join().is_ok(), ZE_RESULT_ERROR_UNKNOWN)
    }
}
