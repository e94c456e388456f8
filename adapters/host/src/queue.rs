//! Queues. Each has a thread that runs its commands in order, which an out-of-order queue may too.

use std::{
    panic::{self, AssertUnwindSafe},
    sync::{Arc, mpsc},
    thread,
};

use urcts_adapter_core::{
    Command, Device, Error, Event, Pixel, Place, Queue, Result, Strided, Task,
};
use urcts_api::{ur_queue_flags_t, ur_result_t};

use crate::{
    context::HostContext,
    event::{HostEvent, Progress},
    kernel::Launch,
    memory::Rows,
    native::Shared,
};

pub type HostQueue = Shared<Worker>;

/// Dropping it lets the thread end once it has run everything.
pub struct Worker {
    jobs: mpsc::Sender<Job>,
    /// How many threads a kernel may use.
    threads: usize,
    pub(crate) flags: ur_queue_flags_t,
}

struct Job {
    work: Work,
    after: Vec<HostEvent>,
    event: HostEvent,
}

enum Work {
    Nothing,
    Copy { to: Rows, from: Rows, extent: [usize; 3] },
    Fill { to: usize, pattern: Vec<u8>, size: usize },
    Launch(Launch),
    Call(Task),
}

impl Worker {
    pub(crate) fn start(threads: usize, flags: ur_queue_flags_t) -> Result<Self> {
        let (jobs, received) = mpsc::channel();
        let started = thread::Builder::new().spawn(move || received.into_iter().for_each(Job::run));
        started
            .map_err(|error| Error::new(ur_result_t::ERROR_OUT_OF_RESOURCES, error.to_string()))?;
        Ok(Self { jobs, threads, flags })
    }

    fn work<D: Device>(&self, command: Command<'_, HostContext<D>>) -> Result<Work> {
        let line = |place| Rows { start: address(&place), row_pitch: 0, slice_pitch: 0 };
        let bytes = |image: &Pixel<'_, HostContext<D>>, [width, rows, slices]: [usize; 3]| {
            [width * image.description.pixel, rows, slices]
        };
        Ok(match command {
            Command::Marker
            | Command::Barrier
            | Command::Prefetch { .. }
            | Command::Advise { .. } => Work::Nothing,
            Command::Copy { to, from, size } => {
                Work::Copy { to: line(to), from: line(from), extent: [size, 1, 1] }
            }
            Command::CopyBox { to, from, extent } => {
                Work::Copy { to: rows(to), from: rows(from), extent }
            }
            Command::ReadImage { to, from, extent } => {
                Work::Copy { to: rows(to), from: pixels(&from), extent: bytes(&from, extent) }
            }
            Command::WriteImage { to, from, extent } => {
                Work::Copy { to: pixels(&to), from: rows(from), extent: bytes(&to, extent) }
            }
            Command::CopyImage { to, from, extent } => {
                Work::Copy { to: pixels(&to), from: pixels(&from), extent: bytes(&to, extent) }
            }
            Command::Fill { to, pattern, size } => {
                Work::Fill { to: address(&to), pattern: pattern.to_vec(), size }
            }
            Command::Launch { kernel, range, arguments, .. } => {
                Work::Launch(Launch::new(kernel, range, arguments, self.threads)?)
            }
        })
    }

    fn send(&self, work: Work, after: &[&HostEvent]) -> Result<HostEvent> {
        let (event, after) =
            (Progress::queued(), after.iter().map(|&event| event.clone()).collect());
        self.jobs
            .send(Job { work, after, event: event.clone() })
            .map_err(|_| ur_result_t::ERROR_DEVICE_LOST)?;
        Ok(event)
    }
}

impl Job {
    fn run(self) {
        let failed = self.after.iter().filter(|event| event.wait().is_err()).count();
        self.event.run(|| match failed {
            // SAFETY: whoever enqueued the work vouched for its memory until it completes.
            0 => panic::catch_unwind(AssertUnwindSafe(|| unsafe { self.work.run() }))
                .unwrap_or_else(|_| {
                    Err(Error::new(ur_result_t::ERROR_ADAPTER_SPECIFIC, "a command panicked"))
                }),
            _ => Err(ur_result_t::ERROR_IN_EVENT_LIST_EXEC_STATUS.into()),
        });
    }
}

impl Work {
    /// # Safety
    /// Its addresses are good for the bytes that it names.
    unsafe fn run(&self) -> Result<()> {
        // SAFETY: the caller vouches for every address.
        unsafe {
            match self {
                Self::Nothing => {}
                Self::Copy { to, from, extent } => to.copy_from(*from, *extent),
                Self::Launch(launch) => launch.run()?,
                Self::Call(task) => task()?,
                Self::Fill { to, pattern, size } => {
                    // What is filled so far is the pattern for as much again.
                    let (to, mut filled) = (*to as *mut u8, pattern.len().min(*size));
                    to.copy_from(pattern.as_ptr(), filled);
                    while filled < *size {
                        let more = filled.min(size - filled);
                        to.add(filled).copy_from(to, more);
                        filled += more;
                    }
                }
            }
        }
        Ok(())
    }
}

fn address<D: Device>(place: &Place<'_, HostContext<D>>) -> usize {
    match place {
        Place::Buffer(buffer, offset) => buffer.rows.start + offset,
        Place::Pointer(pointer) => *pointer as usize,
    }
}

fn rows<D: Device>(Strided { start, row_pitch, slice_pitch }: Strided<'_, HostContext<D>>) -> Rows {
    Rows { start: address(&start), row_pitch, slice_pitch }
}

fn pixels<D: Device>(
    Pixel { image, description, origin: [x, y, z] }: &Pixel<'_, HostContext<D>>,
) -> Rows {
    image.rows.at([x * description.pixel, *y, *z])
}

impl<D: Device> Queue<HostContext<D>> for HostQueue {
    unsafe fn enqueue(
        &self,
        command: Command<'_, HostContext<D>>,
        after: &[&HostEvent],
    ) -> Result<HostEvent> {
        self.send(self.work(command)?, after)
    }

    fn call(&self, task: Task, after: &[&HostEvent]) -> Result<HostEvent> {
        self.send(Work::Call(task), after)
    }

    unsafe fn task(&self, command: Command<'_, HostContext<D>>) -> Result<Task> {
        let work = self.work(command)?;
        // SAFETY: the caller vouches for the addresses whenever the task runs.
        Ok(Arc::new(move || unsafe { work.run() }))
    }

    fn fills(&self, _: usize) -> bool {
        true
    }

    fn finish(&self) -> Result<()> {
        self.send(Work::Nothing, &[])?.wait()
    }
}
