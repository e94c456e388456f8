//! Streams, each of which is a thread. Work in the default stream is done at once.

use std::{
    ffi::{c_int, c_uint},
    sync::{Arc, OnceLock, mpsc},
    thread,
    time::Instant,
};

use crate::{context::current, handles::Table, status::*};

/// When a stream reached some point.
pub type Mark = Arc<OnceLock<Instant>>;

#[derive(Clone)]
pub struct Stream {
    pub device: c_int,
    work: Option<mpsc::Sender<Box<dyn FnOnce() + Send>>>,
}

pub static STREAMS: Table<Stream> = Table::new();

impl Stream {
    pub fn of(handle: usize) -> Result<Self> {
        if handle == 0 { Ok(Self { device: current()?, work: None }) } else { STREAMS.get(handle) }
    }

    pub fn push(&self, work: impl FnOnce() + Send + 'static) {
        match &self.work {
            Some(thread) => thread.send(Box::new(work)).expect("a stream's thread outlives it"),
            None => work(),
        }
    }

    pub fn mark(&self) -> Mark {
        let mark = Mark::default();
        let reached = mark.clone();
        self.push(move || _ = reached.set(Instant::now()));
        mark
    }

    pub fn finish(&self) {
        self.mark().wait();
    }
}

type Callback = Option<extern "C" fn(usize, c_uint, usize)>;

export! {
    fn cuStreamCreate(stream: Out<usize>, flags: c_uint) {
        let device = current()?;
        require(flags & !1 == 0, INVALID_VALUE)?;
        let (work, inbox) = mpsc::channel::<Box<dyn FnOnce() + Send>>();
        let run = move || inbox.into_iter().for_each(|work| work());
        thread::Builder::new().spawn(run).map_err(|_| OUT_OF_MEMORY)?;
        STREAMS.create(stream, Stream { device, work: Some(work) })
    }

    fn cuStreamDestroy_v2(stream: usize) {
        STREAMS.destroy(stream)
    }

    fn cuStreamSynchronize(stream: usize) {
        Stream::of(stream).map(|stream| stream.finish())
    }

    fn cuStreamAddCallback(stream: usize, callback: Callback, data: usize, flags: c_uint) {
        let callback = callback.filter(|_| flags == 0).ok_or(INVALID_VALUE)?;
        Stream::of(stream).map(|queue| queue.push(move || callback(stream, 0, data)))
    }
}
