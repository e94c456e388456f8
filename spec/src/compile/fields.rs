//! Parameters and members, with their annotations.

use super::{Entry, Result};
use crate::{
    Api, ArrayLength, Diagnostic, Field, Notes, Ownership, Shape, renames,
    yaml::{Item, Kind, annotations, described},
};

pub(super) fn read<'a>(entry: Entry<'a>, items: &'a [Item]) -> Result<Vec<Field>> {
    let mut fields: Vec<Field> = Vec::new();
    for item in entry.items(items)? {
        let here = |message| entry.error(&item.name, message);
        let name = entry.identifier(&item.name)?;
        if fields.iter().any(|field| field.name == name) {
            return Err(here(format!("`{name}` is declared twice")));
        }
        let ty = item.ty.as_ref().ok_or_else(|| here(format!("`{name}` has no `type`")))?;
        let mut ty = entry.ctype(ty)?;
        // As in C, an array parameter is a pointer.
        if !matches!(entry.kind(), Kind::Struct | Kind::Union) && ty.array.take().is_some() {
            ty.pointers += 1;
        }
        let (notes, unknown) = notes(described(&item.desc));
        if let Some(message) = unknown.into_iter().find(|_| !entry.is_lenient) {
            return Err(here(message));
        }
        fields.push(Field { name, ty, notes });
    }
    Ok(fields)
}

/// Adds a warning for each annotation that was passed over.
pub(super) fn warn(entry: Entry<'_>, found: &mut Vec<Diagnostic>) -> Result<()> {
    for item in
        [entry.items(&entry.document.params)?, entry.items(&entry.document.members)?].concat()
    {
        let unknown = notes(described(&item.desc)).1.into_iter();
        found.extend(unknown.map(|message| entry.error(&item.name, message).warning()));
    }
    Ok(())
}

/// With a complaint about each unknown annotation.
fn notes(description: &str) -> (Notes, Vec<String>) {
    let (mut notes, mut unknown) = (Notes::default(), Vec::new());
    for annotation in annotations(description) {
        let call = annotation.strip_suffix(')').and_then(|text| text.split_once('('));
        let (word, arguments) = call.unwrap_or((annotation, ""));
        let arguments: Vec<_> = arguments.split_terminator(',').map(str::trim).collect();
        match (word.replace(char::is_whitespace, "").as_str(), arguments.as_slice()) {
            ("in", []) => notes.input = true,
            ("out", []) => notes.output = true,
            ("in,out", []) => (notes.input, notes.output) = (true, true),
            ("optional", []) => notes.optional = true,
            ("nocheck", []) => notes.nocheck = true,
            ("alloc", []) => notes.ownership = Some(Ownership::Alloc),
            ("retain", []) => notes.ownership = Some(Ownership::Retain),
            ("release", []) => notes.ownership = Some(Ownership::Release),
            ("range", [_, end]) => notes.count = Some((*end).to_owned()),
            ("typename", [a, b]) => notes.typename = Some(((*a).to_owned(), (*b).to_owned())),
            ("bounds", [a, b]) => notes.bounds = Some(((*a).to_owned(), (*b).to_owned())),
            ("tagged_by", [tag]) => notes.tagged_by = Some((*tag).to_owned()),
            _ => unknown.push(format!("`[{annotation}]` is not an annotation")),
        }
    }
    notes.indirect = renames::says_indirect(description);
    (notes, unknown)
}

pub(super) fn verify<'a>(entry: Entry<'a>, items: &'a [Item], api: &Api) -> Result<()> {
    for (field, item) in read(entry, items)?.iter().zip(entry.items(items)?) {
        let message = match api.shape(&field.ty) {
            None => format!("there is no type `{}`", field.ty.base),
            Some(Shape::Void | Shape::Array(ArrayLength::Open)) => {
                format!("`{}` has no size", field.ty)
            }
            Some(_) => continue,
        };
        return Err(entry.error(item.ty.as_ref().unwrap_or(&item.name), message));
    }
    Ok(())
}
