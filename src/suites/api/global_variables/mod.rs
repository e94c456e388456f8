//! A program's global variables, which the host finds by name.

pub mod data;
pub mod ordering;
pub mod pointer;

use std::ffi::{CStr, CString};

use urcts_kernel::{Error, Module, Type};

use super::prelude::*;
use crate::{
    suites::{
        rig::{Event, kernel::Launch, program::Language},
        support,
    },
    target::built,
};

/// An array of 32-bit words.
#[derive(Clone, Copy)]
pub struct Variable {
    pub name: &'static CStr,
    /// In bytes.
    size: usize,
}

pub const LARGE: Variable = Variable { name: c"table", size: 268 };
/// Its name starts with the other's, so that a careless look-up shows.
const SMALL: Variable = Variable { name: c"table_end", size: 20 };
const BOTH: [Variable; 2] = [LARGE, SMALL];

impl Variable {
    fn initial(self) -> Vec<u8> {
        pattern(self.size as u64, self.size)
    }

    /// Other bytes than it starts with.
    fn changed(self) -> Vec<u8> {
        self.initial().iter().map(|byte| !byte).collect()
    }

    fn kernel(self, verb: &str) -> String {
        format!("{verb}_{}", self.name.to_string_lossy())
    }
}

/// Each variable, with the kernels `get_NAME` and `set_NAME`, which copy it to and from a buffer.
pub fn describe(module: &mut Module, _: Language) -> Result<(), Error> {
    BOTH.into_iter().try_for_each(|variable| {
        let bytes = variable.initial();
        let words = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word).into());
        let array = module.variable(&variable.name.to_string_lossy(), Type::U32, words)?;
        module.kernel(&variable.kernel("get"), |k| {
            let (out, i) = (k.parameter(Type::U32.global()), k.global_id(0));
            out.store(i, k.array(&array).load(i));
        })?;
        module.kernel(&variable.kernel("set"), |k| {
            let (from, i) = (k.parameter(Type::U32.global()), k.global_id(0));
            k.array(&array).store(i, from.load(i));
        })
    })
}

/// A program of the case's own, whose variables have their initial values.
struct Variables<'a> {
    rig: &'a Rig,
    program: ur_program_handle_t,
}

impl<'a> Variables<'a> {
    fn new(rig: &'a Rig) -> Step<Self> {
        let function = &built().functions["urEnqueueDeviceGlobalVariableRead"];
        support::require_features(rig, function)?;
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

    fn write(&self, variable: Variable, offset: usize, bytes: &[u8]) -> Verdict {
        let (&Self { rig, program }, name) = (self, variable.name);
        let (host, count) = (rig.host(bytes), bytes.len());
        rig.urEnqueueDeviceGlobalVariableWrite(
            rig.queue, program, name, true, count, offset, host, 0, Null, Null,
        )?
        .ok()?;
        rig.finish()
    }

    /// A read of the whole must give `model`; `message` says what it means if not.
    fn holds(&self, variable: Variable, model: &[u8], message: &str) -> Verdict {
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
    fn run(&self, verb: &str, variable: Variable, buffer: ur_mem_handle_t) -> Verdict {
        let _event = self.start(self.rig.queue, verb, variable, buffer)?;
        self.rig.finish()
    }
}
