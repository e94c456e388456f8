//! Reusable events whose state lies in memory that several processes have.

use std::{
    os::fd::OwnedFd,
    sync::{
        Arc, Mutex,
        atomic::{AtomicU64, Ordering::SeqCst},
    },
    thread,
    time::Duration,
};

use urcts_api::{ur_device_info_t as Info, ur_queue_flags_t, ur_result_t as Code};

use super::Ticket;
use crate::{
    Backend, Command, Context, Error, Event, Queue, Result, Usm,
    context::ContextObject,
    device::DeviceObject,
    event::Signal,
    lock,
    queue::{Order, QueueObject},
};

/// How often a wait for another process looks at the counts.
const PAUSE: Duration = Duration::from_micros(100);

/// An event is complete while as many signals have ended as were enqueued.
#[repr(C)]
struct Counts {
    enqueued: AtomicU64,
    ended: AtomicU64,
}

/// Shared memory that starts with [`Counts`].
#[derive(Clone)]
struct Page(Arc<dyn Usm>);

impl Page {
    fn map<B: Backend>(
        context: &ContextObject<B>,
        physical: &<B::Context as Context>::Physical,
    ) -> Result<Self> {
        Ok(Self(context.sharing()?.map(physical, 0, size_of::<Counts>())?.into()))
    }

    fn counts(&self) -> &Counts {
        // SAFETY: `map` gave aligned memory of that size which the host can use, and every process
        // reaches it only through these atomics.
        unsafe { &*self.0.pointer().cast() }
    }
}

pub(crate) struct SharedEvent<B: Backend> {
    page: Page,
    /// The latest signal that this process has enqueued or waited for, with its number.
    known: Mutex<Option<(u64, Arc<Signal<B>>)>>,
    /// `None` for an event that was opened, which cannot be passed on.
    physical: Option<<B::Context as Context>::Physical>,
}

impl<B: Backend> SharedEvent<B> {
    pub fn create(context: &ContextObject<B>, device: &DeviceObject<B>) -> Result<Self> {
        device.require(Info::IPC_EVENT_SUPPORT_EXP)?;
        let (size, _) = context.driver.granularity(&device.driver, size_of::<Counts>())?;
        let physical = context.driver.physical(&device.driver, size)?;
        let page = Page::map(context, &physical)?;
        page.counts().enqueued.store(0, SeqCst);
        page.counts().ended.store(0, SeqCst);
        Ok(Self { page, known: Mutex::default(), physical: Some(physical) })
    }

    pub fn open(context: &ContextObject<B>, ticket: Ticket) -> Result<Self> {
        let physical = Ticket { offset: 0, size: size_of::<Counts>(), ..ticket }.open(context)?;
        Ok(Self { page: Page::map(context, &physical)?, known: Mutex::default(), physical: None })
    }

    pub fn export(&self, context: &ContextObject<B>) -> Result<OwnedFd> {
        let opened = || Error::new(Code::ERROR_INVALID_EVENT, "an opened event cannot be exported");
        context.sharing()?.export(self.physical.as_ref().ok_or_else(opened)?)
    }

    /// Enqueues a barrier, and behind it the end of a new signal.
    pub fn signal(&self, queue: &QueueObject<B>, order: Order<'_>) -> Result<()> {
        let (page, mut known) = (self.page.clone(), lock(&self.known));
        let mut number = 0;
        let event = queue.submit_with(order, |after, _| {
            // SAFETY: a barrier has no pointer.
            let barrier = unsafe { queue.driver.enqueue(Command::Barrier, after) }?;
            number = page.counts().enqueued.fetch_add(1, SeqCst) + 1;
            let end = move || {
                page.counts().ended.fetch_max(number, SeqCst);
                Ok(())
            };
            // A signal that will never end would hold every waiter for ever.
            queue.driver.call(Arc::new(end.clone()), &[&barrier]).inspect_err(|_| drop(end()))
        })?;
        *known = Some((number, Arc::new(Signal::new(event, Some(queue)))));
        Ok(())
    }

    /// The latest signal of any process, or `None` if there is none, or it was another's and has ended.
    pub fn latest(&self, context: &ContextObject<B>) -> Result<Option<Arc<Signal<B>>>> {
        let (page, mut known) = (self.page.clone(), lock(&self.known));
        let number = page.counts().enqueued.load(SeqCst);
        let has_ended = page.counts().ended.load(SeqCst) >= number;
        if known.as_ref().is_none_or(|(own, _)| *own != number) {
            if has_ended {
                return Ok(None);
            }
            // It is another process's, so a queue that nothing else uses waits for it.
            let queue = context.driver.queue(&context.devices[0].driver, ur_queue_flags_t(0))?;
            let wait = move || {
                while page.counts().ended.load(SeqCst) < number {
                    thread::sleep(PAUSE);
                }
                Ok(())
            };
            let event = Arc::new(queue.call(Arc::new(wait), &[])?);
            *known = Some((number, Arc::new(Signal { timed: None, ..Signal::new(event, None) })));
        }
        let signal = known.as_ref().map(|(_, signal)| signal.clone());
        // Another process may have seen the end just before the driver's event has.
        if let Some(signal) = signal.as_ref().filter(|_| has_ended) {
            signal.driver.wait()?;
        }
        Ok(signal)
    }
}
