//! The arguments of a valid call: from types and annotations, the overlay's hints, and the target.

use std::ffi::CString;

use urcts_api::*;
use urcts_spec::{Api, CType, Extent, Field, Function, Notes, Shape};

use super::arguments::{Arguments, Referent, Value};
use crate::{
    outcome::{Step, StepExt, skip},
    suites::{
        Cx,
        api::device::{binary, partition::Split},
        context::Owned,
        listing,
    },
    target::built,
};

/// The objects that a call needs, kept alive until the case ends.
pub struct Fixtures<'a> {
    cx: &'a Cx,
    config: Option<Owned<'a, ur_loader_config_handle_t>>,
    /// The device does not advertise what the call asks for, so any refusal of it is right.
    pub may_be_refused: bool,
}

impl<'a> Fixtures<'a> {
    pub fn new(cx: &'a Cx) -> Self {
        Self { cx, config: None, may_be_refused: false }
    }

    /// A live handle of the type `name`.
    pub fn handle(&mut self, name: &str) -> Step<u64> {
        let pointer = match name {
            ur_adapter_handle_t::NAME => self.cx.adapter.0,
            ur_platform_handle_t::NAME => self.cx.platform.0,
            ur_device_handle_t::NAME => self.cx.device.0,
            ur_loader_config_handle_t::NAME => match &self.config {
                Some(config) => config.0,
                None => self.config.insert(self.cx.loader_config()?).0,
            },
            _ => return Err(skip(format!("the suite cannot make a {name}"))),
        };
        Ok(pointer as u64)
    }

    pub fn arguments(&mut self, function: &'static Function) -> Step<Arguments> {
        let api = &self.cx.target.revision.api;
        let mut arguments = plain_arguments(api, function, &mut |name| self.handle(name))?;
        for (param, value) in function.params.iter().zip(&mut arguments.values) {
            self.adjust(param, value)?;
        }
        Ok(arguments)
    }

    /// Sets what only the target can tell.
    fn adjust(&mut self, param: &Field, value: &mut Value) -> Step<()> {
        let cx = self.cx;
        match (param.name.as_str(), param.ty.base.as_str()) {
            ("hNativePlatform", _) => {
                *value = Value::Scalar(cx.native_platform(cx.platform)? as u64)
            }
            ("hNativeDevice", _) => *value = Value::Scalar(cx.native_device(cx.device)? as u64),
            // Whether another number of entries will do is for the written cases to judge.
            ("NumDevices", _) if let Ok(split) = Split::any(cx, cx.device) => {
                *value = Value::Scalar(listing::count(&split.list(cx, cx.device))?.into());
            }
            (_, "ur_device_binary_t") => {
                let target = binary::runnable(cx).unless_skipped()?;
                self.may_be_refused = target.is_none();
                let target = target.unwrap_or(UR_DEVICE_BINARY_TARGET_SPIRV64).to_owned();
                set(value, "pDeviceTargetSpec", Value::to(Referent::Text(target)));
            }
            (_, "ur_device_partition_properties_t") => {
                let split = Split::advertised(cx, cx.device)?.into_iter().next();
                self.may_be_refused = split.is_none();
                let properties = split.unwrap_or(Split::Equally(1)).properties(cx)?;
                let property = |(kind, value): (u32, u32)| {
                    let union = Value::Record(vec![(String::new(), Value::Scalar(value.into()))]);
                    Value::Record(vec![
                        ("type".into(), Value::Scalar(kind.into())),
                        ("value".into(), union),
                    ])
                };
                set(value, "PropCount", Value::Scalar(properties.len() as u64));
                let properties = properties.into_iter().map(property).collect();
                set(value, "pProperties", Value::to(Referent::Input(properties)));
            }
            _ => {}
        }
        Ok(())
    }
}

/// Sets a member of the struct that `pointer` points to.
fn set(pointer: &mut Value, member: &str, to: Value) {
    if let Value::Reference { to: Referent::Input(records), .. } = pointer
        && let Some(value) = records[0].member(member)
    {
        *value = to;
    }
}

type Handles<'a> = dyn FnMut(&str) -> Step<u64> + 'a;

/// Arguments from the spec alone. Enumerators are numbered as in `revision`.
fn plain_arguments(
    revision: &Api,
    function: &'static Function,
    handles: &mut Handles<'_>,
) -> Step<Arguments> {
    let values = function.params.iter().map(|p| plain(revision, &p.ty, &p.notes, handles, 0));
    let mut arguments = Arguments { function, values: values.collect::<Step<_>>()? };
    // An info query is one that every adapter answers, with a buffer of just its size.
    for (query, size) in function.params.iter().filter_map(|param| param.notes.typename.as_ref()) {
        let (Some(query), Some(size)) = (function.position(query), function.position(size)) else {
            continue;
        };
        let queries = revision.enumeration(&function.params[query].ty.base).into_iter();
        let sized = queries.flat_map(|queries| &queries.enumerators).find_map(|enumerator| {
            let answer = enumerator.query.as_ref().filter(|answer| !answer.optional)?;
            Some((enumerator.value, revision.layout(&answer.ty)?.size))
        });
        if let Some((value, bytes)) = sized {
            arguments.values[query] = Value::Scalar(value.into());
            arguments.values[size] = Value::Scalar(bytes as u64);
        }
    }
    Ok(arguments)
}

fn plain(
    revision: &Api,
    ty: &CType,
    notes: &Notes,
    handles: &mut Handles<'_>,
    depth: usize,
) -> Step<Value> {
    /// Stands in for any callback. In C's calling convention the caller cleans up, so ignoring the
    /// arguments is harmless.
    extern "C" fn ignore() {}
    /// A struct may point to one of its own kind.
    const DEEPEST: usize = 6;

    let hint = notes.valid.as_deref();
    let number = hint.and_then(|text| revision.constant(text).map(u64::from).or(text.parse().ok()));
    let mut inner = |ty: &CType, notes: &Notes| plain(revision, ty, notes, handles, depth + 1);
    // An optional input is left out, and an optional output is asked for.
    let null = (notes.optional && !notes.output) || hint == Some("NULL");
    let reference = |to| Value::Reference { null, to };
    Ok(match built().shape(ty) {
        Some(Shape::Handle) => match handles(&ty.base) {
            Err(_) if null => reference(Referent::Address(0)),
            handle => reference(Referent::Address(handle?)),
        },
        Some(Shape::Callback) => reference(Referent::Address(ignore as *const () as u64)),
        Some(Shape::Pointer) if ty.is_string() => {
            reference(Referent::Text(CString::new(hint.unwrap_or_default()).unwrap_or_default()))
        }
        Some(Shape::Pointer) if notes.output => reference(Referent::Output),
        Some(Shape::Pointer) if depth >= DEEPEST => Value::Scalar(0),
        Some(Shape::Pointer) => {
            // An array of numbers with no count is a size in up to three dimensions.
            let is_sizes = notes.count.is_none()
                && matches!(built().shape(&ty.element()), Some(Shape::Unsigned(_)));
            let element = inner(&ty.element(), &Notes::default())?;
            reference(Referent::Input(vec![element; if is_sizes { 3 } else { 1 }]))
        }
        Some(Shape::Array(Extent::Fixed(length))) => {
            Value::Array(vec![inner(&ty.element(), notes)?; length])
        }
        Some(Shape::Record(record)) => {
            let members = record.members.iter().take(if record.union { 1 } else { usize::MAX });
            let members =
                members.map(|member| Ok((member.name.clone(), inner(&member.ty, &member.notes)?)));
            let mut value = Value::Record(members.collect::<Step<_>>()?);
            if let Some(tag) = revision.structure_type(&ty.base) {
                value
                    .member("stype")
                    .into_iter()
                    .for_each(|stype| *stype = Value::Scalar(tag.value.into()));
            }
            if let Some(next) = value.member("pNext") {
                *next = Value::Scalar(0);
            }
            value
        }
        _ if let Some(number) = number => Value::Scalar(number),
        Some(Shape::Enum(flags)) if flags.mask.is_some() => Value::Scalar(0),
        Some(Shape::Enum(_)) => {
            let first = revision.enumeration(&ty.base).and_then(|e| e.enumerators.first());
            Value::Scalar(first.map_or(0, |first| first.value.into()))
        }
        Some(Shape::Unsigned(_) | Shape::Signed(_)) => Value::Scalar(1),
        _ => Value::Scalar(0),
    })
}

/// Arguments with made-up handles, for testing the solver without a target.
#[cfg(test)]
pub(super) fn placeholder_arguments(function: &'static Function) -> Arguments {
    plain_arguments(built(), function, &mut |_| Ok(1)).unwrap()
}
