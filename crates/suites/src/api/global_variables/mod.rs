//! A program's global variables, which the host finds by name.

mod data;
mod ordering;
mod pointer;

use std::ffi::CString;

use urcts_target::built;

use crate::fixtures::{
    capabilities,
    prelude::*,
    rig::{Event, kernel::Launch},
    variables::{Variable, describe},
};

/// A program of the case's own, whose variables have their initial values.
struct Variables<'a> {
    rig: &'a Rig,
    program: ur_program_handle_t,
}

impl<'a> Variables<'a> {
    fn new(rig: &'a Rig) -> Step<Self> {
        let function = &built().functions["urEnqueueDeviceGlobalVariableRead"];
        capabilities::require_for(rig, function)?;
        let program = rig.built_program(rig.context, &rig.lower(describe)?)?;
        Ok(Self { rig, program: **rig.keep(program) })
    }

    fn read(&self, variable: Variable, offset: usize, count: usize) -> Step<Vec<u8>> {
        let (&Self { rig, program }, name) = (self, variable.name);
        let host = rig.blank(count);
        rig.urEnqueueDeviceGlobalVariableRead(
            rig.queue, program, name, true, count, offset, host, 0, Null, Null,
        )?
        .ok()?;
        rig.finish()?;
        host.checked_bytes()
    }

    fn write(&self, variable: Variable, offset: usize, bytes: &[u8]) -> CaseResult {
        let (&Self { rig, program }, name) = (self, variable.name);
        let (host, count) = (rig.host(bytes), bytes.len());
        rig.urEnqueueDeviceGlobalVariableWrite(
            rig.queue, program, name, true, count, offset, host, 0, Null, Null,
        )?
        .ok()?;
        rig.finish()
    }

    /// A read of the whole must give `model`; `message` says what it means if not.
    fn holds(&self, variable: Variable, model: &[u8], message: &str) -> CaseResult {
        same_bytes(message, model, &self.read(variable, 0, variable.size)?)
    }

    /// Enqueues the variable's `get` or `set` kernel.
    fn start(
        &self,
        queue: ur_queue_handle_t,
        verb: &str,
        variable: Variable,
        buffer: ur_mem_handle_t,
    ) -> Step<Event> {
        let name = CString::new(variable.kernel(verb)).expect("it is an identifier");
        let kernel = **self.rig.keep(self.rig.new_kernel(self.program, &name)?);
        self.rig.start(queue, Launch::new(kernel, &[variable.size / 4], &[buffer.into()]))
    }

    /// Runs that kernel to its end.
    fn run(&self, verb: &str, variable: Variable, buffer: ur_mem_handle_t) -> CaseResult {
        let _event = self.start(self.rig.queue, verb, variable, buffer)?;
        self.rig.finish()
    }
}
