//! Makes a generated case's calls, and cleans up after them.

use std::{collections::HashMap, mem};

use urcts_api::*;
use urcts_spec::{Function, Ownership, Shape};

use super::{arguments::Arguments, memory::Frame, objects::Object};
use crate::{
    outcome::{Step, fail},
    suites::{Cx, context::Owned, rig::Rig},
    target::{Arg, Reply, built},
};

/// The functions whose valid call cannot be made twice with the same arguments.
pub(super) const SPENDING: [&str; 14] = [
    "urProgramBuild",
    "urProgramBuildExp",
    "urProgramCompile",
    "urProgramCompileExp",
    "urUSMFree",
    "urEnqueueMemUnmap",
    "urVirtualMemFree",
    "urVirtualMemMap",
    "urVirtualMemUnmap",
    "urCommandBufferFinalizeExp",
    "urBindlessImagesImageFreeExp",
    "urBindlessImagesMipmapFreeExp",
    "urBindlessImagesSampledImageHandleDestroyExp",
    "urBindlessImagesUnsampledImageHandleDestroyExp",
];

/// A function that makes something other than a handle, the function that undoes it, and the
/// parameters of the first that the second takes. Its other arguments are zero.
const UNDOING: [(&str, &str, &[&str]); 10] = [
    ("urUSMHostAlloc", "urUSMFree", &["hContext", "ppMem"]),
    ("urUSMDeviceAlloc", "urUSMFree", &["hContext", "ppMem"]),
    ("urUSMSharedAlloc", "urUSMFree", &["hContext", "ppMem"]),
    ("urEnqueueMemBufferMap", "urEnqueueMemUnmap", &["hQueue", "hBuffer", "ppRetMap"]),
    ("urEnqueueMemImageMap", "urEnqueueMemUnmap", &["hQueue", "hImage", "ppRetMap"]),
    ("urVirtualMemReserve", "urVirtualMemFree", &["hContext", "ppStart", "size"]),
    ("urVirtualMemMap", "urVirtualMemUnmap", &["hContext", "pStart", "size"]),
    (
        "urBindlessImagesImageAllocateExp",
        "urBindlessImagesImageFreeExp",
        &["hContext", "hDevice", "phImageMem"],
    ),
    (
        "urBindlessImagesSampledImageCreateExp",
        "urBindlessImagesSampledImageHandleDestroyExp",
        &["hContext", "hDevice", "phImage"],
    ),
    (
        "urBindlessImagesUnsampledImageCreateExp",
        "urBindlessImagesUnsampledImageHandleDestroyExp",
        &["hContext", "hDevice", "phImage"],
    ),
];

enum Debt {
    /// A reference to a handle of this type.
    Reference(&'static str, u64),
    Call(&'static str, Vec<u64>),
}

/// The objects and the memory that calls need, kept until the case ends.
pub struct Fixtures<'a> {
    pub cx: &'a Cx,
    /// The function that the case is about.
    pub(super) tested: &'static Function,
    pub(super) objects: HashMap<Object, u64>,
    debts: Vec<Debt>,
    // These are dropped in this order.
    rig: Option<Rig>,
    context: Option<Owned<'static, ur_context_handle_t>>,
    frames: Vec<Frame>,
}

impl<'a> Fixtures<'a> {
    pub fn new(cx: &'a Cx, tested: &'static Function) -> Self {
        let (objects, debts, frames) = Default::default();
        Self { cx, tested, objects, debts, rig: None, context: None, frames }
    }

    /// Made on first use. A context's own functions get a context that no other case shares.
    pub fn rig(&mut self) -> Step<&Rig> {
        let rig = match self.rig.take() {
            Some(rig) => rig,
            None if self.tested.group == "context" => {
                let context = self.context.insert(self.cx.new_context(&[self.cx.device])?);
                Rig::in_context(self.cx, **context)?
            }
            None => Rig::new(self.cx)?,
        };
        Ok(self.rig.insert(rig))
    }

    /// Makes a valid call, and waits for what it enqueues. What it makes is released with `self`.
    pub(super) fn call(&mut self, arguments: &Arguments) -> Step<Reply> {
        let function = arguments.function;
        let reply = self.enter(arguments, false)?;
        if reply.code != ur_result_t::SUCCESS {
            return Ok(reply);
        }
        self.debts.retain(|debt| !matches!(debt, Debt::Call(name, _) if *name == function.name));
        for (position, param) in function.params.iter().enumerate() {
            let handles = match param.notes.ownership {
                Some(Ownership::Retain) => arguments.values[position].plain().into_iter().collect(),
                _ if built().shape(&param.ty.element()) == Some(Shape::Handle) => {
                    self.written(position).into_iter().filter(|&word| word != 0).collect()
                }
                _ => Vec::new(),
            };
            self.debts.extend(handles.into_iter().map(|it| Debt::Reference(&param.ty.base, it)));
        }
        if let Some((_, undo, names)) = UNDOING.iter().find(|row| row.0 == function.name) {
            let words = names.iter().map(|name| self.word(arguments, name));
            self.debts.push(Debt::Call(undo, words.collect::<Step<_>>()?));
        }
        if function.name.starts_with("urEnqueue") || function.name.ends_with("ImageCopyExp") {
            let queue = ur_queue_handle_t(self.word(arguments, "hQueue")? as _);
            self.cx.urQueueFinish(queue)?.ok()?;
        }
        Ok(reply)
    }

    /// Makes a call that breaks a rule. Once one is accepted, nothing more is cleaned up.
    pub(super) fn call_breaking(&mut self, arguments: &Arguments) -> Step<Reply> {
        let reply = self.enter(arguments, true)?;
        self.cx.trail.set_breaking(self.cx.tainted.load(std::sync::atomic::Ordering::Relaxed));
        Ok(reply)
    }

    fn enter(&mut self, arguments: &Arguments, breaking: bool) -> Step<Reply> {
        for (param, value) in arguments.function.params.iter().zip(&arguments.values) {
            if param.notes.ownership == Some(Ownership::Release)
                && let Some(handle @ 1..) = value.plain()
            {
                // Without a reference of its own to spend, the call would free what is still in use.
                let retained = self.cx.count(&param.ty.base, Ownership::Retain, handle)?;
                retained.map_or(Ok(()), |reply| reply.ok()).map_err(|stop| stop.blocking())?;
            }
        }
        self.cx.trail.set_breaking(breaking);
        self.frames.push(Frame::new(arguments));
        self.frames[self.frames.len() - 1].call(self.cx, &arguments.function.name)
    }

    fn written(&self, position: usize) -> Vec<u64> {
        self.frames.last().map(|frame| frame.written(position)).unwrap_or_default()
    }

    /// What the latest call, which had `arguments`, took or gave through the parameter `name`.
    pub(super) fn word(&self, arguments: &Arguments, name: &str) -> Step<u64> {
        let position = arguments.function.position(name).expect("the function has the parameter");
        // A native handle may be 0, as that of CUDA's first device is.
        let native = arguments.function.params[position].ty.base == "ur_native_handle_t";
        let written = || self.written(position).into_iter().rfind(|&word| native || word != 0);
        let word = arguments.values[position].plain().or_else(written);
        word.ok_or_else(|| {
            fail(format!("the call succeeds, and leaves `{name}` null or unwritten"))
        })
    }

    /// Has `function` called in the end, unless a case calls it.
    pub(super) fn owe(&mut self, function: &'static str, words: &[u64]) {
        self.debts.push(Debt::Call(function, words.into()));
    }

    /// Takes over a reference.
    pub(super) fn adopt<H: Handle>(&mut self, owned: Owned<'_, H>) -> u64 {
        let handle = mem::ManuallyDrop::new(owned).as_ptr() as u64;
        self.debts.push(Debt::Reference(H::NAME, handle));
        handle
    }
}

impl Drop for Fixtures<'_> {
    fn drop(&mut self) {
        // A command may still be running, and the worker is about to be replaced.
        if self.cx.trail.is_breaking() {
            mem::forget((self.context.take(), mem::take(&mut self.frames)));
            return;
        }
        // Other cases judge the codes of these calls.
        while let Some(debt) = self.debts.pop() {
            match debt {
                Debt::Reference(type_name, handle) => {
                    let _ = self.cx.count(type_name, Ownership::Release, handle);
                }
                Debt::Call(name, mut words) => {
                    words.resize(built().functions[name].params.len(), 0);
                    let args: Vec<_> = words.into_iter().map(Arg::Word).collect();
                    let _ = self.cx.call(name, &args);
                    let _ = self.rig.as_ref().map(Rig::finish);
                }
            }
        }
    }
}
