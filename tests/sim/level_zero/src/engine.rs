//! What runs the commands of a queue or of an immediate list: a thread.
//!
//! Only events, barriers and an in-order list order commands. So that a missing one shows, the
//! thread takes the newest command that may run.

use std::{
    collections::VecDeque,
    ptr,
    sync::{Arc, Mutex, Weak},
    thread::{self, JoinHandle},
};

use crate::{
    abi::{Outcome, require},
    event::{LOST, PROGRESS, Signal, Slot, span, wait},
    machine::{Device, MACHINE},
    output::Output,
    sys::*,
};

/// How many commands the thread looks at.
const WINDOW: usize = 16;

/// What a command does. An error is a fault of the device.
pub type Work = Arc<dyn Fn(&Output) -> Result<(), String> + Send + Sync>;

/// A command, whose events are `E`.
#[derive(Clone)]
pub struct Command<E = Arc<Slot>> {
    pub work: Option<Work>,
    pub signal: Option<E>,
    pub waits: Vec<E>,
    /// It starts after every earlier command.
    pub follows_all: bool,
    /// Every later command starts after it.
    pub precedes_all: bool,
}

impl Command {
    pub fn barrier(signal: Option<Arc<Slot>>, waits: Vec<Arc<Slot>>) -> Self {
        Self { work: None, signal, waits, follows_all: true, precedes_all: true }
    }
}

#[derive(Default)]
struct Backlog {
    waiting: VecDeque<Command<Signal>>,
    /// Of commands that have run.
    held: Vec<Output>,
    is_running: bool,
    is_closed: bool,
}

/// An engine's backlog, with its device.
type Listed = (&'static Device, Weak<Mutex<Backlog>>);

static BACKLOGS: Mutex<Vec<Listed>> = Mutex::new(Vec::new());

fn drain(backlog: &Mutex<Backlog>, nanoseconds: u64) -> Outcome {
    wait(nanoseconds, || {
        let backlog = backlog.lock().unwrap();
        backlog.waiting.is_empty() && !backlog.is_running
    })?;
    backlog.lock().unwrap().held.drain(..).for_each(|output| output.print());
    Ok(())
}

/// Waits for every engine of `device`.
pub fn finish_all(device: &Device) -> Outcome {
    let all = BACKLOGS.lock().unwrap().clone();
    let mut own =
        all.iter().filter(|(own, _)| ptr::eq(*own, device)).filter_map(|(_, it)| it.upgrade());
    own.try_for_each(|backlog| drain(&backlog, u64::MAX))
}

pub struct Engine {
    /// It changes only under [`LOST`].
    backlog: Arc<Mutex<Backlog>>,
    is_synchronous: bool,
    thread: JoinHandle<()>,
}

impl Engine {
    pub fn start(
        device: &'static Device,
        of: &ze_command_queue_desc_t,
    ) -> Result<Self, ze_result_t> {
        // The two groups are for compute and for copies.
        require(of.ordinal < 2, ZE_RESULT_ERROR_INVALID_ARGUMENT)?;
        let backlog = Arc::<Mutex<Backlog>>::default();
        let mut all = BACKLOGS.lock().unwrap();
        all.retain(|(_, backlog)| backlog.strong_count() > 0);
        all.push((device, Arc::downgrade(&backlog)));
        drop(all);
        let served = backlog.clone();
        let thread = thread::Builder::new().spawn(move || serve(device, &served));
        let thread = thread.map_err(|_| ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY)?;
        Ok(Self { backlog, is_synchronous: of.mode == ZE_COMMAND_QUEUE_MODE_SYNCHRONOUS, thread })
    }

    pub fn submit(&self, commands: impl IntoIterator<Item = Command>) -> Outcome {
        let lost = LOST.lock().unwrap();
        require(!*lost, ZE_RESULT_ERROR_DEVICE_LOST)?;
        for Command { work, signal, waits, follows_all, precedes_all } in commands {
            let waits = waits.iter().map(|event| event.current()).collect();
            let signal = signal.map(|event| event.next());
            let command = Command { work, signal, waits, follows_all, precedes_all };
            self.backlog.lock().unwrap().waiting.push_back(command);
        }
        drop(lost);
        PROGRESS.notify_all();
        if self.is_synchronous { self.finish(u64::MAX) } else { Ok(()) }
    }

    pub fn finish(&self, nanoseconds: u64) -> Outcome {
        drain(&self.backlog, nanoseconds)
    }

    pub fn stop(self) -> Outcome {
        let (lost, mut backlog) = (LOST.lock().unwrap(), self.backlog.lock().unwrap());
        assert!(
            backlog.waiting.is_empty() || *lost,
            "a list is destroyed before its commands have run"
        );
        backlog.is_closed = true;
        drop((backlog, lost));
        PROGRESS.notify_all();
        require(self.thread.join().is_ok(), ZE_RESULT_ERROR_UNKNOWN)
    }
}

impl Backlog {
    fn take(&mut self) -> Option<Command<Signal>> {
        let mut newest = None;
        for (index, command) in self.waiting.iter().enumerate().take(WINDOW) {
            let is_due = index == 0 || !command.follows_all;
            if is_due && command.waits.iter().all(|it| it.times().is_some()) {
                newest = Some(index);
            }
            if command.precedes_all {
                break;
            }
        }
        self.is_running = newest.is_some();
        self.waiting.remove(newest?)
    }
}

fn serve(device: &Device, backlog: &Mutex<Backlog>) {
    let mut lost = LOST.lock().unwrap();
    while !backlog.lock().unwrap().is_closed {
        let next = backlog.lock().unwrap().take().map(|next| (next.work, next.signal));
        let Some((work, signal)) = next else {
            lost = PROGRESS.wait(lost).unwrap();
            continue;
        };
        drop(lost);
        thread::sleep(MACHINE.pause);
        let output = Output::default();
        let ticks = || device.kernel_ticks();
        let (start, result, end) = (ticks(), work.map_or(Ok(()), |work| work(&output)), ticks());
        lost = LOST.lock().unwrap();
        if let Err(fault) = result {
            eprintln!("the simulated device is lost: {fault}");
            *lost = true;
        }
        if let Some(signal) = signal {
            signal.end(span(start, end), output.clone());
        }
        let mut backlog = backlog.lock().unwrap();
        backlog.held.push(output);
        backlog.held.retain(|output| !output.is_empty());
        backlog.is_running = false;
        PROGRESS.notify_all();
    }
}
