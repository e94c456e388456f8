//! The arguments of a valid call: the defaults, and what only the target can tell.

use urcts_api::*;
use urcts_spec::{Field, Function};

use super::{
    Fixtures, Object,
    arguments::{Arguments, Referent, Value},
    defaults::plain_arguments,
    features,
};
use crate::{
    outcome::{Optional, Status, Step, StepExt, Stop, Untested, Verdict, require, skip},
    suites::{
        api::{
            device::{binary, partition::Split},
            global_variables,
        },
        info,
        rig::{program::Language, standard::iota},
    },
    target::Fenced,
};

pub(super) struct Valid {
    pub arguments: Arguments,
    pub prospect: Prospect,
}

/// What to expect of a valid call.
#[derive(PartialEq)]
pub(super) enum Prospect {
    Succeeds,
    /// The device does not advertise what the call asks for, so any refusal of it is right.
    MayBeRefused,
    /// There is none here, for this reason. The arguments are stand-ins, fit only to break a rule.
    Impossible(Stop),
}

impl Valid {
    /// Takes the first skip as the reason that the call is impossible.
    fn needs(&mut self, step: Verdict) -> Verdict {
        match step {
            Err(stop) if stop.status == Status::Skip => {
                if !matches!(self.prospect, Prospect::Impossible(_)) {
                    self.prospect = Prospect::Impossible(stop);
                }
                Ok(())
            }
            other => other,
        }
    }

    fn may_be_refused(&mut self, may: bool) {
        if may && self.prospect == Prospect::Succeeds {
            self.prospect = Prospect::MayBeRefused;
        }
    }

    /// Sets a member of the struct that `param` points to.
    fn set_member(&mut self, param: &Field, member: &str, to: Value) {
        if let Some(position) = self.arguments.function.position(&param.name)
            && let Value::Reference { to: Referent::Input(records), .. } =
                &mut self.arguments.values[position]
            && let Some(value) = records[0].member(member)
        {
            *value = to;
        }
    }
}

impl Fixtures<'_> {
    pub(super) fn valid(&mut self, function: &'static Function) -> Step<Valid> {
        let cx = self.cx;
        let mut handles = |param: &str, ty: &str| self.handle(&function.name, param, ty);
        let arguments = plain_arguments(&cx.revision.api, function, &mut handles)?;
        let mut valid = Valid { arguments, prospect: Prospect::Succeeds };
        valid.needs(features::check(cx, function))?;
        valid.needs(valid.arguments.missing().map_or(Ok(()), |why| Err(why.clone())))?;
        for param in &function.params {
            let adjusted = self.adjust(param, &mut valid);
            valid.needs(adjusted)?;
        }
        Ok(valid)
    }

    /// The arguments that come before the query, in a valid call of the tested info function.
    pub fn subject(&mut self) -> Step<Vec<u64>> {
        let Valid { arguments, prospect } = self.valid(self.tested)?;
        if let Prospect::Impossible(why) = prospect {
            return Err(why);
        }
        let subject = arguments.values[..arguments.values.len() - 4].iter().map(Value::plain);
        subject
            .collect::<Option<_>>()
            .ok_or_else(|| skip(Untested, "the suite cannot make what is queried"))
    }

    fn adjust(&mut self, param: &Field, valid: &mut Valid) -> Verdict {
        let (cx, function) = (self.cx, valid.arguments.function);
        if let Some(object) = pointee(function, &param.name) {
            valid.arguments.set(&param.name, Value::at(self.object(object)?));
        }
        match (function.name.as_str(), param.name.as_str()) {
            (_, "size") if function.group == "virtual_memory" => {
                valid.arguments.set("size", Value::Scalar(self.object(Object::Granularity)?));
            }
            ("urDeviceSelectBinary", "pBinaries") => {
                let target = binary::runnable(cx).unless_skipped()?;
                valid.may_be_refused(target.is_none());
                let target = target.unwrap_or(UR_DEVICE_BINARY_TARGET_SPIRV64).to_owned();
                valid.set_member(param, "pDeviceTargetSpec", Value::to(Referent::Text(target)));
            }
            // Whether another number of entries will do is for the written cases to judge.
            ("urDevicePartition", "NumDevices") if let Ok(split) = Split::any(cx, cx.device) => {
                let count = crate::suites::listing::count(&split.list(cx, cx.device))?;
                valid.arguments.set("NumDevices", Value::Scalar(count.into()));
            }
            ("urDevicePartition", "pProperties") => {
                let split = Split::advertised(cx, cx.device)?.into_iter().next();
                valid.may_be_refused(split.is_none());
                let properties = split.unwrap_or(Split::Equally(1)).properties(cx)?;
                let property = |(kind, value): (u32, u32)| {
                    let union = Value::Record(vec![(String::new(), Value::Scalar(value.into()))]);
                    Value::Record(vec![
                        ("type".into(), Value::Scalar(kind.into())),
                        ("value".into(), union),
                    ])
                };
                valid.set_member(param, "PropCount", Value::Scalar(properties.len() as u64));
                let properties = properties.into_iter().map(property).collect();
                valid.set_member(param, "pProperties", Value::to(Referent::Input(properties)));
            }
            // No query says whether a kernel has an address.
            ("urProgramGetFunctionPointer", "pFunctionName") => valid.may_be_refused(true),
            (name, "name" | "pGlobalVariableName") if name.contains("GlobalVariable") => {
                let variable = Referent::Text(global_variables::LARGE.name.to_owned());
                valid.arguments.set(&param.name, Value::to(variable));
            }
            ("urCommandBufferUpdateKernelLaunchExp", "pUpdateKernelLaunch") => {
                valid.set_member(param, "newWorkDim", Value::Scalar(1));
                // The recorded kernel has no arguments.
                for count in ["numNewMemObjArgs", "numNewPointerArgs", "numNewValueArgs"] {
                    valid.set_member(param, count, Value::Scalar(0));
                }
            }
            // These follow `rig::bindless`. The copy is from host memory, whose rows have 16 pixels.
            (_, "pImageDesc" | "pSrcImageDesc" | "pDstImageDesc")
                if function.group == "exp_bindless_images" =>
            {
                for (member, value) in [("depth", 0), ("arraySize", 0), ("numMipLevel", 1)] {
                    valid.set_member(param, member, Value::Scalar(value));
                }
                if param.name == "pSrcImageDesc" {
                    valid.set_member(param, "rowPitch", Value::Scalar(64));
                }
            }
            (_, "imageCopyFlags") => {
                let direction = cx.revision.api.constant("UR_EXP_IMAGE_COPY_FLAG_HOST_TO_DEVICE");
                valid.arguments.set(&param.name, Value::Scalar(direction.unwrap_or(0).into()));
            }
            // A migration has a direction.
            ("urCommandBufferAppendUSMPrefetchExp", "flags") => {
                let direction = cx.revision.api.constant("UR_USM_MIGRATION_FLAG_HOST_TO_DEVICE");
                valid.arguments.set("flags", Value::Scalar(direction.unwrap_or(0).into()));
            }
            // Whether indirect access can be turned off is for a written case to judge.
            ("urKernelSetExecInfo", "pPropValue") => {
                valid.arguments.set("pPropValue", self.hold(&[1])?.0);
            }
            // The property that is set is about USM.
            ("urKernelSetExecInfo", "propName") => {
                valid.may_be_refused(!cx.advertises(ur_device_info_t::USM_DEVICE_SUPPORT)?);
            }
            ("urProgramCreateWithIL", "pIL") => {
                require(cx.language()? == Language::SpirV, Optional, "the device has no SPIR-V")?;
                let (address, length) = self.hold(&cx.lower(iota)?.bytes)?;
                valid.arguments.set("pIL", address);
                valid.arguments.set("length", length);
            }
            ("urProgramCreateWithBinary", "ppBinaries") => {
                let bytes = if let Language::Compiled(_) = cx.language()? {
                    cx.lower(iota)?.bytes
                } else {
                    let program = ur_program_handle_t(self.object(Object::Program)? as _);
                    info::binaries(cx, program, Fenced::FILL)?.swap_remove(0)
                };
                let (address, length) = self.hold(&bytes)?;
                valid.arguments.set("ppBinaries", Value::to(Referent::Input(vec![address])));
                valid.arguments.set("pLengths", Value::to(Referent::Input(vec![length])));
            }
            _ => {}
        }
        Ok(())
    }

    /// The address and the length of a lasting copy of `bytes`.
    fn hold(&mut self, bytes: &[u8]) -> Step<(Value, Value)> {
        Ok((Value::at(self.rig()?.host(bytes).at(0) as u64), Value::Scalar(bytes.len() as u64)))
    }
}

/// What an untyped pointer must point to, if host memory will not do.
fn pointee(function: &Function, param: &str) -> Option<Object> {
    let name = function.name.as_str();
    let named = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
    Some(match (name, param) {
        ("urEnqueueMemUnmap", "pMappedPtr") => Object::Mapping,
        ("urUSMFree" | "urUSMGetMemAllocInfo", "pMem") => Object::Allocation,
        ("urBindlessImagesImageCopyExp", "pDst") => Object::ImageMemory,
        ("urVirtualMemReserve", _) => return None,
        ("urVirtualMemFree" | "urVirtualMemMap", "pStart") => Object::Reserved,
        (_, "pStart") => Object::Backed,
        (_, "pMem" | "pMemory") if named(&["USMPrefetch", "USMAdvise"]) => Object::SharedUsm,
        (_, "pMem" | "pMemory") if named(&["USMFill"]) => Object::Usm,
        (_, "pSrc") if named(&["Memcpy"]) => Object::Usm,
        (_, "pDst") if named(&["Memcpy"]) => Object::OtherUsm,
        _ => return None,
    })
}
