//! Arguments from types, annotations and the overlay's hints.

use std::ffi::CString;

use urcts_spec::{Api, CType, Extent, Function, Notes, Shape};

use super::arguments::{Arguments, Referent, Value};
use crate::{
    outcome::{Status, Step},
    target::built,
};

/// Gives a handle for a parameter's name and a type's.
type Handles<'a> = dyn FnMut(&str, &str) -> Step<u64> + 'a;

/// Arguments from the spec alone. Enumerators are numbered as in `revision`.
pub(super) fn plain_arguments(
    revision: &Api,
    function: &'static Function,
    handles: &mut Handles<'_>,
) -> Step<Arguments> {
    let values = function
        .params
        .iter()
        .map(|p| plain(revision, &p.ty, &p.notes, &mut |ty| handles(&p.name, ty), 0));
    let mut arguments = Arguments { function, values: values.collect::<Step<_>>()? };
    // An info query is one that every adapter answers if there is any such, with a buffer of just its size.
    for (query, size) in function.params.iter().filter_map(|param| param.notes.typename.as_ref()) {
        let (Some(query), Some(size)) = (function.position(query), function.position(size)) else {
            continue;
        };
        let queries = revision.enumeration(&function.params[query].ty.base).into_iter();
        let sized = queries.flat_map(|queries| &queries.enumerators).filter_map(|enumerator| {
            let answer = enumerator.query.as_ref()?;
            Some((answer.optional, enumerator.value, revision.layout(&answer.ty)?.size))
        });
        if let Some((_, value, bytes)) = sized.min_by_key(|&(optional, ..)| optional) {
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
    handles: &mut dyn FnMut(&str) -> Step<u64>,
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
    let null = (notes.optional && !notes.output && hint != Some("GIVEN")) || hint == Some("NULL");
    let reference = |to| Value::Reference { null, to };
    Ok(match built().shape(ty) {
        Some(shape)
            if shape == Shape::Handle || (ty.is_plain() && ty.base.ends_with("handle_t")) =>
        {
            reference(match handles(&ty.base) {
                Ok(handle) => Referent::Address(handle),
                Err(stop) if null || stop.status == Status::Skip => Referent::Missing(stop),
                Err(stop) => return Err(stop),
            })
        }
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
            let element =
                inner(&ty.element(), &Notes { valid: notes.valid.clone(), ..Notes::default() })?;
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
    plain_arguments(built(), function, &mut |_, _| Ok(1)).unwrap()
}
