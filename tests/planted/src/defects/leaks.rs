//! Leaks, and growth that only looks like one.

use std::{
    collections::VecDeque,
    fs::File,
    hint::black_box,
    mem, ptr,
    sync::{
        LazyLock, Mutex,
        atomic::{AtomicU64, Ordering::SeqCst},
        mpsc,
    },
    thread,
    time::{Duration, Instant},
};

use super::prelude::*;

/// Each function that has a leak case which the sound adapter runs.
const WATCHED: &str = "urDevicePartition urDeviceCreateWithNativeHandle urContextCreate \
    urContextCreateWithNativeHandle urQueueCreate urQueueCreateWithNativeHandle urEventRetain \
    urEventSetCallback urEventCreateWithNativeHandle urEventCreateExp urMemBufferCreate \
    urMemBufferPartition urMemBufferCreateWithNativeHandle urMemImageCreate \
    urMemImageCreateWithNativeHandle urSamplerCreate urSamplerCreateWithNativeHandle urUSMHostAlloc \
    urUSMDeviceAlloc urUSMSharedAlloc urUSMPoolCreate urVirtualMemReserve urPhysicalMemCreate \
    urVirtualMemMap urProgramCreateWithIL urProgramCreateWithBinary urProgramCreateWithNativeHandle \
    urProgramBuild urProgramCompile urProgramLink urKernelCreate urKernelCreateWithNativeHandle \
    urBindlessImagesImageAllocateExp urBindlessImagesMipmapFreeExp \
    urBindlessImagesSampledImageCreateExp urBindlessImagesUnsampledImageCreateExp \
    urCommandBufferCreateExp urCommandBufferAppendKernelLaunchExp \
    urCommandBufferAppendKernelLaunchWithArgsExp urCommandBufferAppendMemBufferCopyExp \
    urCommandBufferAppendMemBufferCopyRectExp urCommandBufferAppendMemBufferFillExp \
    urCommandBufferAppendMemBufferReadExp urCommandBufferAppendMemBufferReadRectExp \
    urCommandBufferAppendMemBufferWriteExp urCommandBufferAppendMemBufferWriteRectExp \
    urCommandBufferAppendUSMAdviseExp urCommandBufferAppendUSMFillExp \
    urCommandBufferAppendUSMMemcpyExp urCommandBufferAppendUSMPrefetchExp urEnqueueEventsWait \
    urEnqueueEventsWaitWithBarrier urEnqueueEventsWaitWithBarrierExt urEnqueueMemBufferRead \
    urEnqueueMemBufferWrite urEnqueueMemBufferReadRect urEnqueueMemBufferWriteRect \
    urEnqueueMemBufferCopy urEnqueueMemBufferCopyRect urEnqueueMemBufferFill urEnqueueMemBufferMap \
    urEnqueueMemUnmap urEnqueueMemImageRead urEnqueueMemImageWrite urEnqueueMemImageCopy \
    urEnqueueUSMFill urEnqueueUSMMemcpy urEnqueueUSMPrefetch urEnqueueUSMAdvise urEnqueueUSMFill2D \
    urEnqueueUSMMemcpy2D urEnqueueDeviceGlobalVariableRead urEnqueueDeviceGlobalVariableWrite \
    urEnqueueKernelLaunchWithArgsExp urEnqueueCommandBufferExp urBindlessImagesImageCopyExp \
    urKernelRelease urEventWait urQueueFlush urUSMPitchedAllocExp urGraphCreateExp urGraphInstantiateGraphExp \
    urUSMPoolCreateExp urIPCGetMemHandleExp urIPCGetPhysMemHandleExp urIPCGetEventHandleExp \
    urIPCOpenMemHandleExp urIPCOpenPhysMemHandleExp urIPCOpenEventHandleExp \
    urMemoryExportAllocExportableMemoryExp urBindlessImagesMapExternalLinearMemoryExp \
    urUSMHostAllocRegisterExp urUSMContextMemcpyExp urEnqueueHostTaskExp urEnqueueNativeCommandExp \
    urEnqueueTimestampRecordingExp urEnqueueGraphExp urEnqueueUSMDeviceAllocExp \
    urEnqueueUSMHostAllocExp urEnqueueUSMSharedAllocExp";

const HEAP: &str = "leaks heap memory";
const LARGE: usize = 256 << 10;

fn block(bytes: usize) -> Vec<u8> {
    black_box(Vec::with_capacity(bytes))
}

fn descriptor() -> File {
    File::open("/dev/null").expect("there is a descriptor to spare")
}

fn start_idle_thread() {
    thread::spawn(|| {
        loop {
            thread::park();
        }
    });
}

fn map(bytes: usize) {
    let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;
    // SAFETY: a new mapping at an address of the kernel's choice touches nothing that exists.
    unsafe { libc::mmap(ptr::null_mut(), bytes, libc::PROT_NONE, flags, -1, 0) };
}

/// Each call of `function` also does this.
fn besides(function: &'static str, name: &str, effect: fn(&Call)) -> Defect {
    defect(function, name, move |c| c.forward().map(|()| effect(c))).caught_by("does_not_leak")
}

/// `urUSMDeviceAlloc` on a device with memory of its own, of which `used` bytes are gone once so many
/// have been allocated in all. Like a driver's, its figure moves in steps.
fn on_a_card(name: &str, used: fn(u64) -> u64) -> Defect {
    static ALLOCATED: AtomicU64 = AtomicU64::new(0);
    let hook = move |c: &Call| {
        if c.is("urUSMDeviceAlloc") {
            ALLOCATED.fetch_add(c.arg("size"), SeqCst);
            return c.forward();
        }
        match Info(c.arg(QUERY) as u32) {
            Info::TYPE => c.reply_number(word(ur_device_type_t::GPU)),
            Info::HOST_UNIFIED_MEMORY => c.reply_number(0),
            Info::GLOBAL_MEM_FREE => {
                c.reply_number((1 << 50) - used(ALLOCATED.load(SeqCst)).next_multiple_of(2 << 20))
            }
            _ => c.forward(),
        }
    };
    defect("urUSMDeviceAlloc", name, hook).also("urDeviceGetInfo").caught_by("does_not_leak")
}

pub fn all() -> Vec<Defect> {
    let small = |function| besides(function, "leaks-24-bytes", |_| mem::forget(block(24)));
    let small = WATCHED.split(' ').map(|function| small(function).saying(HEAP));
    // On a busy machine, what the target's threads hold for a moment can hide a leak.
    let all = small.chain(of_each_resource()).chain(on_one_path()).chain(in_refusals());
    all.map(Defect::race).collect()
}

fn in_refusals() -> Vec<Defect> {
    let leaking = |function, refuses: bool| {
        let hook = move |c: &Call| {
            let done = if refuses { Err(Code::ERROR_INVALID_OPERATION) } else { c.forward() };
            done.inspect_err(|_| mem::forget(block(24)))
        };
        defect(function, "leaks-as-it-refuses", hook).caught_by("refusals_do_not_leak").saying(HEAP)
    };
    let refusing =
        ["urProgramCreateWithIL", "urKernelCreate", "urQueueCreate"].map(|it| leaking(it, false));
    refusing.into_iter().chain([leaking("urCommandBufferCreateExp", true)]).collect()
}

fn of_each_resource() -> Vec<Defect> {
    vec![
        besides("urMemBufferCreate", "leaks-a-block-a-descriptor-and-a-thread", |_| {
            mem::forget((block(LARGE), descriptor()));
            start_idle_thread();
        })
        .saying("leaks threads"),
        besides("urContextCreate", "leaks-a-thread", |_| start_idle_thread())
            .saying("leaks threads"),
        besides("urPhysicalMemCreate", "leaks-a-descriptor", |_| mem::forget(descriptor()))
            .saying("leaks file descriptors"),
        besides("urVirtualMemReserve", "leaks-a-page", |_| map(4096)).saying("leaks mapped memory"),
        on_a_card("leaks-device-memory", |allocated| allocated).saying("leaks device memory"),
        besides("urSamplerCreate", "leaks-behind-a-cache", |_| {
            mem::forget(block(if tick() < 20 { LARGE } else { 24 }));
        })
        .saying(HEAP),
    ]
}

/// Commands that leak only with some arguments. Large blocks end these cases early.
fn on_one_path() -> Vec<Defect> {
    fn leak_if(holds: bool) {
        mem::forget(holds.then(|| block(4 * LARGE)));
    }
    let read = |name, effect| besides("urEnqueueMemBufferRead", name, effect).saying(HEAP);
    vec![
        read("leaks-with-an-event", |c| leak_if(c.arg("phEvent") != 0)),
        read("leaks-without-an-event", |c| leak_if(c.arg("phEvent") == 0)),
        read("leaks-if-it-blocks", |c| leak_if(c.arg("blockingRead") != 0)),
        read("leaks-unless-it-blocks", |c| leak_if(c.arg("blockingRead") == 0)),
        read("keeps-its-wait-list", |c| {
            if let Some(event) = c.read("phEventWaitList", 0) {
                c.other("urEventRetain", &[event]).forward().expect("the event is alive");
            }
        }),
    ]
}

/// Keeps the latest `room` of what it is given.
fn cache<T: Send + 'static>(room: usize, entry: T) {
    static ENTRIES: Mutex<VecDeque<Box<dyn Send>>> = Mutex::new(VecDeque::new());
    let mut entries = ENTRIES.lock().unwrap();
    entries.push_front(Box::new(entry));
    entries.truncate(room);
}

fn free_in_batches(_: &Call) {
    static GARBAGE: Mutex<Vec<Vec<u8>>> = Mutex::new(Vec::new());
    let mut garbage = GARBAGE.lock().unwrap();
    garbage.push(block(4096));
    if garbage.len() == 128 {
        garbage.clear();
    }
}

/// Another thread frees the blocks, but only once no more have come for a while.
fn free_when_idle(_: &Call) {
    static REAPER: LazyLock<mpsc::Sender<Vec<u8>>> = LazyLock::new(|| {
        let (sender, inbox) = mpsc::channel();
        thread::spawn(move || {
            while let Ok(first) = inbox.recv() {
                let rest =
                    std::iter::from_fn(|| inbox.recv_timeout(Duration::from_millis(10)).ok());
                drop((first, rest.collect::<Vec<_>>()));
            }
        });
        sender
    });
    REAPER.send(block(4096)).expect("the thread never ends");
}

/// Sound behaviour that makes a process or a device grow. The case of each must pass.
pub fn lookalikes() -> Vec<Defect> {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    let sampler = |name, effect| besides("urSamplerCreate", name, effect);
    vec![
        sampler("caches-256-objects", |_| cache(256, block(1000))),
        besides("urEnqueueEventsWait", "keeps-2048-commands", |_| cache(2048, block(100))),
        sampler("caches-64-descriptors", |_| cache(64, descriptor())),
        sampler("pools-48-threads", |_| (tick() < 48).then(start_idle_thread).unwrap_or(())),
        sampler("starts-up-late", |_| {
            if tick() == 10 {
                mem::forget(block(100 << 20));
                map(1 << 30);
            }
        }),
        sampler("frees-in-batches", free_in_batches),
        sampler("frees-when-idle", free_when_idle),
        on_a_card("pools-64-mib", |allocated| allocated.min(64 << 20)),
        // Another process takes 4 GB a second.
        on_a_card("shares-its-card", |_| 4 * START.elapsed().as_nanos() as u64),
    ]
}
