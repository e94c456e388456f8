//! Applies `overlay/hints.yml`, and the user's own overlay, to a revision.

use std::{ops::Range, path::Path};

use indexmap::IndexMap;
use serde::Deserialize;

use crate::{
    Api, CType, Diagnostic, Field, Shape, TypeDef,
    cases::{USER_OVERLAY, USM_HINTS},
    enumerator_prefix, yaml,
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Hints {
    format: u32,
    #[serde(default)]
    counts: IndexMap<String, String>,
    #[serde(default)]
    valid: IndexMap<String, String>,
    #[serde(default)]
    callable: Vec<String>,
    #[serde(default)]
    volatile: Vec<String>,
}

/// Returns the entries that name nothing in `api`.
pub(crate) fn apply(api: &mut Api) -> Result<Vec<String>, Diagnostic> {
    let path = Path::new("spec/overlay/hints.yml");
    let unused = apply_file(api, path, include_bytes!("../overlay/hints.yml"))?;
    for name in padded_queries(api) {
        mark_volatile(api, &name);
    }
    Ok(unused)
}

/// Applies the user's overlay in `folder`, if there is one. Each of its entries must take effect.
pub(crate) fn apply_users(api: &mut Api, folder: &Path) -> Result<(), Diagnostic> {
    let path = folder.join(USER_OVERLAY);
    if path.symlink_metadata().is_err() {
        return Ok(());
    }
    let before = api.clone();
    if let Some(key) = apply_file(api, &path, &yaml::read(&path)?)?.first() {
        return Err(Diagnostic::about(&path, format!("`{key}` names nothing in the spec")));
    }
    let changed = fields(api).zip(fields(&before)).filter(|(now, before)| now.1 != before.1);
    for ((owner, field, siblings), (_, earlier, _)) in changed {
        let name = format!("{owner}.{}", field.name);
        let function = api.functions.get(owner);
        let hint =
            field.notes.valid.as_ref().filter(|&it| Some(it) != earlier.notes.valid.as_ref());
        let fault = if let Some(hint) =
            hint.filter(|hint| !suits(api, field, hint, function.is_some()))
        {
            format!("`{hint}` is no value for {name}, a `{}`", field.ty)
        } else if let Some(count) =
            field.notes.count.as_ref().filter(|it| !counts(api, it, field, siblings))
        {
            format!("`{count}` cannot count {name}; that takes a pointer, and an integer beside it")
        } else if function.is_some_and(|it| !it.callable) {
            format!("the entry for {name} takes effect only if {owner} is under `callable`")
        } else {
            continue;
        };
        return Err(Diagnostic::about(&path, fault));
    }
    Ok(())
}

fn apply_file(api: &mut Api, path: &Path, bytes: &[u8]) -> Result<Vec<String>, Diagnostic> {
    let mut unused = Vec::new();
    for hints in yaml::parse_as::<Hints>(path, bytes)?.1 {
        if hints.format != 1 {
            return Err(Diagnostic::about(path, format!("unknown format {}", hints.format)));
        }
        for (key, count) in hints.counts {
            if !annotate(api, &key, |field| field.notes.count = Some(count.clone())) {
                unused.push(key);
            }
        }
        for (key, value) in hints.valid {
            if !annotate(api, &key, |field| field.notes.valid = Some(value.clone())) {
                unused.push(key);
            }
        }
        for name in hints.callable {
            match api.functions.get_mut(&name) {
                Some(function) => function.callable = true,
                None => unused.push(name),
            }
        }
        unused.extend(hints.volatile.into_iter().filter(|name| mark_volatile(api, name).is_none()));
    }
    Ok(unused)
}

/// Each parameter and member, with the name of its function or struct, and all the fields of that.
fn fields(api: &Api) -> impl Iterator<Item = (&String, &Field, &[Field])> {
    let params = api.functions.iter().map(|(name, function)| (name, &function.params));
    let members = api.types.keys().filter_map(|name| Some((name, &api.record(name)?.members)));
    params.chain(members).flat_map(|(owner, all)| all.iter().map(move |it| (owner, it, &all[..])))
}

fn counts(api: &Api, count: &str, array: &Field, siblings: &[Field]) -> bool {
    let is_integer =
        |it: &Field| matches!(api.shape(&it.ty), Some(Shape::Unsigned(_) | Shape::Signed(_)));
    array.ty.is_pointer() && siblings.iter().any(|it| it.name == count && is_integer(it))
}

/// Whether the valid call can make an argument for `field` from `hint`.
fn suits(api: &Api, field: &Field, hint: &str, is_parameter: bool) -> bool {
    let element = if field.ty.is_plain() { field.ty.clone() } else { field.ty.element() };
    let may_be_null = !field.ty.is_plain() || field.notes.optional;
    let fits = |range: Range<i128>| match api.constant(hint) {
        Some(number) => range.contains(&number.into()),
        None => hint.parse().is_ok_and(|number| range.contains(&number)),
    };
    match api.shape(&element) {
        _ if field.ty.is_string() || (may_be_null && ["GIVEN", "NULL"].contains(&hint)) => true,
        Some(Shape::Void) => is_parameter && USM_HINTS.contains(&hint),
        _ if field.notes.output => false,
        Some(Shape::Enum(own)) if api.constant(hint).is_some() => {
            own.enumerators.iter().any(|it| hint == enumerator_prefix(&element.base) + &it.name)
        }
        Some(Shape::Enum(_)) => fits(0..1 << 32),
        Some(Shape::Unsigned(bytes)) => fits(0..1 << (8 * bytes)),
        Some(Shape::Signed(bytes)) => fits(-(1 << (8 * bytes - 1))..1 << (8 * bytes - 1)),
        Some(Shape::Bool) => matches!(api.number(hint), Some(0 | 1)),
        _ => false,
    }
}

/// Changes each parameter or member that `key` names, and says whether there was one.
fn annotate(api: &mut Api, key: &str, change: impl Fn(&mut Field)) -> bool {
    let Some((owner, name)) = key.split_once('.') else { return false };
    let (owner, name) = (pattern(owner), pattern(name));
    let params = api.functions.iter_mut().map(|(name, function)| (name, &mut function.params));
    let members = api.types.iter_mut().filter_map(|(name, definition)| match definition {
        TypeDef::Record(record) => Some((name, &mut record.members)),
        _ => None,
    });
    let fields = params.chain(members).filter(|(own, _)| owner(own)).flat_map(|(_, all)| all);
    let mut found = false;
    for field in fields.filter(|field| name(&field.name)) {
        change(field);
        found = true;
    }
    found
}

/// A test for a name, in which one `*` stands for any text.
fn pattern(text: &str) -> impl Fn(&str) -> bool {
    let ends = text.split_once('*');
    move |name| match ends {
        Some((start, end)) => name.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
        None => name == text,
    }
}

/// The queries that answer with a struct that has padding, whose bytes may be anything.
fn padded_queries(api: &Api) -> Vec<String> {
    let size = |ty: &CType| api.layout(ty).map(|layout| layout.size);
    let is_padded = |ty: &CType| {
        let Some(Shape::Record(record)) = api.shape(ty) else { return false };
        record.members.iter().map(|member| size(&member.ty)).sum::<Option<_>>() < size(ty)
    };
    let queries = api.enumerations().flat_map(|(type_name, enumeration)| {
        let all = enumeration.enumerators.iter();
        let padded = all.filter(|it| it.query.as_ref().is_some_and(|query| is_padded(&query.ty)));
        padded.map(move |it| enumerator_prefix(type_name) + &it.name)
    });
    queries.collect()
}

fn mark_volatile(api: &mut Api, name: &str) -> Option<()> {
    api.types.iter_mut().find_map(|(type_name, definition)| {
        let TypeDef::Enum(enumeration) = definition else { return None };
        let short = name.strip_prefix(&enumerator_prefix(type_name))?;
        let enumerator = enumeration.enumerators.iter_mut().find(|e| e.name == short)?;
        enumerator.query.as_mut()?.volatile = true;
        Some(())
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_hint_names_something_in_the_bundled_spec() {
        let mut api = crate::bundled::spec().unwrap().api;
        assert_eq!(super::apply(&mut api).unwrap(), Vec::<String>::new());
    }

    #[test]
    fn only_structs_with_padding_count_as_padded() {
        let padded = super::padded_queries(&crate::bundled::spec().unwrap().api);
        assert_eq!(
            padded,
            ["UR_PHYSICAL_MEM_INFO_PROPERTIES", "UR_EXP_COMMAND_BUFFER_INFO_DESCRIPTOR"]
        );
    }
}
