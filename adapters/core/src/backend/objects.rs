//! The objects that a back end's context makes.

use std::{
    ffi::{CStr, c_void},
    os::fd::OwnedFd,
    sync::Arc,
};

use urcts_api::*;

use super::{Command, Context, Foreign, Limits, context::unsupported};
use crate::{Answer, Result};

/// An object that may have a handle in the driver.
pub trait Native: Send + Sync + 'static {
    /// That handle.
    fn native(&self) -> Option<ur_native_handle_t> {
        None
    }
}

/// Work for a thread of the host, which may be run again and again.
pub type Task = Arc<dyn Fn() -> Result<()> + Send + Sync>;

/// A queue. The core finishes it before it drops it, unless it has only [called](Self::call) a task.
pub trait Queue<C: Context>: Native {
    /// Enqueues `command` to run after `after`, and in an in-order queue after every earlier one.
    /// It does not wait for the command, and may be called from many threads at once.
    ///
    /// # Safety
    /// Each pointer in the command is good for the bytes that it names until the command completes.
    unsafe fn enqueue(&self, command: Command<'_, C>, after: &[&C::Event]) -> Result<C::Event>;

    /// Enqueues `task`, as [`Self::enqueue`] does a command. Called only for a device that reports host
    /// tasks, graphs or IPC of events.
    fn call(&self, _task: Task, _after: &[&C::Event]) -> Result<C::Event> {
        unsupported()
    }

    /// A task that carries `command` out. Called only for a device that reports graphs.
    ///
    /// # Safety
    /// The command's objects outlive the task, and its pointers are good whenever the task runs.
    unsafe fn task(&self, _command: Command<'_, C>) -> Result<Task> {
        unsupported()
    }

    /// Whether a [`Command::Fill`] may have a pattern of this size. The core copies any other.
    fn fills(&self, pattern_size: usize) -> bool;

    /// The size in bytes of a queue on the device. Not called for any other.
    fn size(&self) -> Result<u64> {
        unsupported()
    }

    /// Sees that what is enqueued will run.
    fn flush(&self) -> Result<()> {
        Ok(())
    }

    /// Waits for every command, without keeping other threads from enqueueing or querying.
    fn finish(&self) -> Result<()>;
}

/// A command's event. It may outlive its queue.
pub trait Event: Native {
    /// How far the command has come. Asking again and again must see it complete.
    fn status(&self) -> Result<ur_event_status_t>;

    /// Waits for the command, from any thread.
    fn wait(&self) -> Result<()>;

    /// A time of the command in nanoseconds, or `None` if the driver does not record that one. Not
    /// called for a queue without profiling, unless the device reports timestamp recording.
    fn time(&self, query: ur_profiling_info_t) -> Result<Option<u64>>;
}

/// A buffer, a sub-buffer or an image.
pub trait Memory: Native + Sized {
    /// A part of a buffer, which lies within it.
    fn part(&self, flags: ur_mem_flags_t, origin: usize, size: usize) -> Result<Self>;
}

/// A USM allocation. The core finishes the context's queues before it drops one.
pub trait Usm: Send + Sync + 'static {
    /// Its start.
    fn pointer(&self) -> *mut c_void;

    /// A file that holds it from now on, and where in the file it starts. Called only for device USM,
    /// while no command runs, in a context that has [`Sharing`](super::Sharing).
    fn share(&self) -> Result<(OwnedFd, usize)> {
        unsupported()
    }
}

/// A program.
pub trait Program<C: Context>: Native {
    /// Takes note of a byte array among the metadata that came with its binaries.
    fn annotate(&mut self, _name: &CStr, _value: &[u8]) -> Result<()> {
        Ok(())
    }

    /// Makes it an executable for each of its devices.
    fn build(&self, options: &CStr) -> Result<()>;

    /// As [`Self::build`], but an import may stay unresolved until [`Context::link_dynamically`].
    fn build_unresolved(&self, _options: &CStr) -> Result<()> {
        unsupported()
    }

    /// Makes it a compiled object for each of its devices.
    fn compile(&self, options: &CStr) -> Result<()>;

    /// Sets a specialization constant for later builds. Called only if the device reports
    /// `PROGRAM_SET_SPECIALIZATION_CONSTANTS`.
    fn specialize(&self, _id: u32, _value: &[u8]) -> Result<()> {
        unsupported()
    }

    /// Its binary for `device`; empty if there is none yet.
    fn binary(&self, device: &C::Device) -> Result<Vec<u8>>;

    /// The names of its kernels, if the driver can list them.
    fn kernel_names(&self) -> Result<Option<Vec<String>>>;

    /// The answer to a query about its last build for `device`.
    fn build_info(
        &self,
        device: &C::Device,
        query: ur_program_build_info_t,
    ) -> Result<Option<Answer>>;

    /// The kernel `name`.
    fn kernel(&self, name: &CStr) -> Result<C::Kernel>;

    /// Wraps a driver's kernel of this program.
    ///
    /// # Safety
    /// It is a kernel of this back end's driver.
    unsafe fn adopt_kernel(&self, _kernel: Foreign) -> Result<C::Kernel> {
        unsupported()
    }

    /// The address of a device function.
    fn function(&self, _device: &C::Device, _name: &CStr) -> Result<*mut c_void> {
        unsupported()
    }

    /// The address and the size of a global variable, which a [`Command::Copy`] can reach.
    fn variable(&self, _device: &C::Device, _name: &CStr) -> Result<(*mut c_void, usize)> {
        unsupported()
    }
}

/// A kernel. Its arguments come with each launch.
pub trait Kernel<C: Context>: Native {
    /// The answer to `query`. The core answers `REFERENCE_COUNT`, `CONTEXT` and `PROGRAM` itself.
    fn info(&self, query: ur_kernel_info_t) -> Result<Option<Answer>>;

    /// What work-groups it can have on `device`.
    fn limits(&self, device: &C::Device) -> Result<Limits>;

    /// Whether its last work-groups may be smaller than the rest. Asked only for such a launch.
    fn runs_non_uniform_groups(&self, _device: &C::Device) -> Result<bool> {
        Ok(false)
    }

    /// The answer to `query`. The core answers `WORK_GROUP_SIZE` and `COMPILE_WORK_GROUP_SIZE` from
    /// [`Self::limits`].
    fn group_info(
        &self,
        device: &C::Device,
        query: ur_kernel_group_info_t,
    ) -> Result<Option<Answer>>;

    /// The answer to `query`.
    fn sub_group_info(
        &self,
        device: &C::Device,
        query: ur_kernel_sub_group_info_t,
    ) -> Result<Option<Answer>>;

    /// Passes on a setting. Where kernels reach all USM anyway, there is nothing to do.
    fn set_exec_info(&self, _setting: ur_kernel_exec_info_t, _value: &[u8]) -> Result<()> {
        Ok(())
    }

    /// The most groups of a cooperative launch, on a device that advertises those.
    fn cooperative_groups(
        &self,
        _device: &C::Device,
        _local: [usize; 3],
        _local_memory: usize,
    ) -> Result<u32> {
        unsupported()
    }
}

/// The sampler of a back end that has none.
impl Native for std::convert::Infallible {}
