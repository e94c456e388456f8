//! A worker's second process, for the cases that share things between two. To that process, the worker
//! is the runner.

use std::{
    io::{self, Write},
    sync::atomic::{AtomicBool, Ordering::SeqCst},
    time::{Duration, Instant},
};

use urcts_suites::{Channel, START_PARTNER};
use urcts_target::{
    Description, Selection, Target,
    outcome::{CaseResult, Cause, Outcome, Status, Step, Stop, internal},
};

use crate::{
    Launcher, blame,
    os::process::{Process, WorkerFailure, wait_for_any},
    patience,
    protocol::{Request, Response},
};

/// Variables, with their values.
pub type Marks = &'static [(&'static str, &'static str)];

static WAS_SHUT_OUT: AtomicBool = AtomicBool::new(false);

/// Whether a partner has failed to use the device since the last call. Only the runner can tell whether
/// that is a fault.
pub fn was_shut_out() -> bool {
    WAS_SHUT_OUT.swap(false, SeqCst)
}

struct Partner {
    process: Process,
    /// Of the worker that asks.
    own: &'static Target,
    /// For each request.
    timeout: Duration,
}

/// Lets this worker's cases start partners on its device.
pub fn offer(own: &'static Target, device: Description, marks: Marks, timeout: Duration) {
    // No request has more to do than to start a driver, or to build a small program.
    let timeout = patience::part_of(timeout, 2);
    START_PARTNER.get_or_init(|| {
        Box::new(move || Ok(Box::new(Partner::start(own, &device, marks, timeout)?)))
    });
}

impl Partner {
    fn start(
        own: &'static Target,
        device: &Description,
        marks: Marks,
        timeout: Duration,
    ) -> Step<Self> {
        let spawn = || {
            let environment =
                marks.iter().map(|&(name, value)| (name.into(), value.into())).collect();
            let launcher = Launcher { environment, ..Launcher::of_this_program()? };
            Process::spawn(&launcher, &own.selection.library)
        };
        let process =
            spawn().map_err(|why| internal(format!("it cannot start a process: {why}")))?;
        let mut partner = Self { process, own, timeout };
        let selection = Selection { trace: None, ..own.selection.clone() };
        partner.step(&Request::Load { selection, target: Box::new(device.clone()), timeout })?;
        let hanging = own.conduct.hanging();
        let check = Request::Check { hanging: hanging.clone() };
        let opened = partner.step(&Request::Open).and_then(|_| partner.step(&check));
        let is_refused = |Cause { harm, failed_in, .. }: &Cause| {
            harm.is_some() && !failed_in.as_ref().is_some_and(|function| hanging.contains(function))
        };
        WAS_SHUT_OUT.store(opened.as_ref().is_err_and(|stop| is_refused(&stop.cause)), SeqCst);
        opened.map(|_| partner)
    }

    /// While this waits, the runner's timeout is put off.
    fn exchange(&mut self, request: &Request) -> Result<Response, WorkerFailure> {
        self.process.send(request);
        let asked = Instant::now();
        loop {
            wait_for_any([&self.process]);
            self.own.crash_log.advance(0, asked.elapsed().as_millis() as u64);
            let response = self
                .process
                .poll(|silence| (silence.in_all > self.timeout).then_some(self.timeout));
            if let Some(response) = response {
                // It belongs with what the target prints in this worker.
                let _ = io::stderr().write_all(&self.process.take_printed());
                return response;
            }
        }
    }

    fn step(&mut self, request: &Request) -> Step<Vec<u8>> {
        match self.exchange(request) {
            Ok(Response::Assisted(answer)) => Ok(answer),
            Ok(Response::Done(Outcome { status: Status::Pass, .. }, _)) => Ok(Vec::new()),
            Ok(Response::Done(outcome, _)) => Err(outcome.into()),
            other => Err(self.blame(other.err().unwrap_or(WorkerFailure::Garbled))),
        }
    }

    fn blame(&self, failure: WorkerFailure) -> Stop {
        let last_call = self.process.last_call();
        if !last_call.in_target {
            return internal(format!("its second process stopped ({failure})"));
        }
        // The ending would be taken for this worker's own.
        let outcome = blame::outcome(None, blame::real_failure(failure, &last_call), last_call);
        Outcome { ending: None, ..outcome }.into()
    }
}

impl Channel for Partner {
    fn ask(&mut self, part: usize, message: &[u8]) -> Step<Vec<u8>> {
        self.step(&Request::Assist { part, message: message.to_vec() })
    }

    fn close(mut self: Box<Self>) -> CaseResult {
        match self.exchange(&Request::Exit { releases: true }) {
            Err(WorkerFailure::Died(status)) if status.success() => Ok(()),
            other => Err(self.blame(other.err().unwrap_or(WorkerFailure::Garbled))),
        }
    }
}
