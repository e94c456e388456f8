//! Enumerations, flags and their extensions.

use super::{Entry, Result, Version, parse_version};
use crate::{
    Api, CType, Enum, Enumerator, Query, TypeDef,
    condition::parse_integer,
    is_identifier,
    yaml::{File, Item, Kind, annotations, described, expand},
};

/// The latest version that `ur_api_version_t` names.
pub(super) fn api_version(files: &[File]) -> Version {
    let documents = files.iter().flat_map(|file| &file.documents);
    documents
        .filter(|d| d.name.as_ref().is_some_and(|name| expand(&name.value) == "ur_api_version_t"))
        .flat_map(|document| &document.etors)
        .filter_map(|item| item.name.value.split_once('_').and_then(parse_version))
        .max()
        .unwrap_or((1, 0))
}

pub(super) fn declare(entry: Entry<'_>) -> Result<Enum> {
    let name = entry.name()?;
    let mask = name.ends_with("_flags_t").then_some(u32::MAX);
    let mut enumeration = Enum { mask, enumerators: Vec::new() };
    append(entry, &mut enumeration)?;
    let last = enumeration.enumerators.last().cloned();
    let last = last.ok_or_else(|| entry.complaint("this enum has no `etors`"))?;
    if name.ends_with("version_t") && enumeration.named("CURRENT").is_none() {
        enumeration.enumerators.push(Enumerator { name: "CURRENT".to_owned(), ..last });
    }
    Ok(enumeration)
}

pub(super) fn extend(entry: Entry<'_>, api: &mut Api) -> Result<()> {
    if entry.kind() != Kind::Enum || !entry.document.extend {
        return Ok(());
    }
    let name = entry.name()?;
    let Some(TypeDef::Enum(enumeration)) = api.types.get_mut(&name) else {
        return Err(entry.complaint(format!("there is no enum `{name}` to extend")));
    };
    append(entry, enumeration)?;
    enumeration.enumerators.sort_by_key(|enumerator| enumerator.value);
    Ok(())
}

fn append(entry: Entry<'_>, enumeration: &mut Enum) -> Result<()> {
    let is_flags = enumeration.mask.is_some();
    // An enumerator of a later version still takes up its value.
    let mut next = Some(u32::from(is_flags));
    for item in &entry.document.etors {
        let value = match &item.value {
            Some(text) => value(&expand(&text.value)).ok_or_else(|| {
                let forms = "a 32-bit number, $X_BIT(n) or $X_MAKE_VERSION(major, minor)";
                entry.error(text, format!("`{}` is not {forms}", text.value))
            })?,
            None => next.ok_or_else(|| entry.error(&item.name, "this value overflows 32 bits"))?,
        };
        next = if is_flags { value.max(1).checked_mul(2) } else { value.checked_add(1) };
        if !entry.exists(item.version.as_ref())? {
            continue;
        }
        let name = item.name.value.clone();
        if !is_identifier(&name.replacen(|c: char| c.is_ascii_digit(), "_0", 1)) {
            return Err(entry.error(&item.name, format!("`{name}` is not a valid name")));
        }
        if enumeration.named(&name).is_some() {
            return Err(entry.error(&item.name, format!("`{name}` is declared twice")));
        }
        let notes = annotations(described(&item.desc));
        enumeration.mask = enumeration.mask.map(|mask| mask & !value);
        enumeration.enumerators.push(Enumerator {
            name,
            value,
            query: query_type(entry, item)?.map(|ty| Query {
                ty,
                optional: notes.contains(&"optional-query"),
                volatile: false,
            }),
            deprecated: notes.contains(&"deprecated-value"),
            experimental: entry.file.stem().starts_with("exp-"),
        });
    }
    Ok(())
}

fn value(text: &str) -> Option<u32> {
    let arguments = |name| text.trim().strip_prefix(name)?.strip_suffix(')');
    if let Some(bit) = arguments("UR_BIT(") {
        return 1u32.checked_shl(bit.trim().parse().ok()?);
    }
    if let Some(version) = arguments("UR_MAKE_VERSION(") {
        let (major, minor) = parse_version(version.split_once(',')?)?;
        return Some(u32::from(u16::try_from(major).ok()?) << 16 | (minor & 0xffff));
    }
    parse_integer(text.trim())?.try_into().ok()
}

/// The type in brackets that starts the description of an info query.
fn query_type(entry: Entry<'_>, item: &Item) -> Result<Option<CType>> {
    if !entry.document.typed_etors {
        return Ok(None);
    }
    match annotations(described(&item.desc)).first() {
        Some(ty) => expand(ty).parse().map(Some).map_err(|e: String| entry.error(&item.name, e)),
        None => Err(entry.error(&item.name, "with `typed_etors`, `desc` starts with `[type]`")),
    }
}

pub(super) fn verify(entry: Entry<'_>, api: &Api) -> Result<()> {
    for item in entry.items(&entry.document.etors)? {
        let Some(ty) = query_type(entry, item)? else { continue };
        if api.layout(&CType { array: None, ..ty.clone() }).is_none() {
            return Err(entry.error(&item.name, format!("there is no type `{ty}`")));
        }
    }
    Ok(())
}
