//! Macros and named types.

use super::{Entry, Result, enums, fields};
use crate::{
    Api, CType, Callback, Macro, Primitive, Record, Shape, TypeDef,
    yaml::{Kind, Text, expand},
};

/// Adds what `entry` declares, without looking at any other type.
pub(super) fn declare(entry: Entry<'_>, api: &mut Api) -> Result<()> {
    let document = entry.document;
    let definition = match entry.kind() {
        Kind::Header | Kind::Function | Kind::Class | Kind::Manifest => return Ok(()),
        Kind::Enum if document.extend => return Ok(()),
        Kind::Macro => {
            let expanded = |text: &Text| expand(&text.value);
            api.macros.push(Macro {
                name: expanded(entry.required("name", &document.name)?),
                value: expanded(entry.required("value", &document.value)?),
                condition: document.condition.as_ref().map(expanded),
                otherwise: document.altvalue.as_ref().map(expanded),
            });
            return Ok(());
        }
        Kind::Typedef => TypeDef::Alias(entry.ctype(entry.required("value", &document.value)?)?),
        Kind::Handle => match &document.alias {
            _ if entry.name()?.ends_with("native_handle_t") => {
                TypeDef::Alias(CType::named("uintptr_t"))
            }
            Some(alias) => TypeDef::Alias(entry.ctype(alias)?),
            None => TypeDef::Handle,
        },
        Kind::Enum => TypeDef::Enum(enums::declare(entry)?),
        Kind::Struct | Kind::Union => TypeDef::Record(Record {
            union: entry.kind() == Kind::Union,
            members: fields::read(entry, &document.members)?,
        }),
        Kind::FptrTypedef => TypeDef::Callback(Callback {
            returns: entry.ctype(entry.required("return", &document.return_type)?)?,
            params: fields::read(entry, &document.params)?,
        }),
    };
    let name = entry.name()?;
    if Primitive::named(&name).is_some() || api.types.insert(name.clone(), definition).is_some() {
        return Err(entry.complaint(format!("the type `{name}` is declared twice")));
    }
    Ok(())
}

/// Puts a struct's base in front of its own members.
pub(super) fn inherit(entry: Entry<'_>, api: &mut Api) -> Result<()> {
    let Some(base) = entry.document.base.as_ref().filter(|_| entry.kind() == Kind::Struct) else {
        return Ok(());
    };
    let name = entry.identifier(base)?;
    let unknown = || entry.error(base, format!("there is no struct `{name}`"));
    let inherited = api.record(&name).ok_or_else(unknown)?.members.clone();
    if let Some(TypeDef::Record(record)) = api.types.get_mut(&entry.name()?) {
        if let Some(own) =
            record.members.iter().find(|m| inherited.iter().any(|i| i.name == m.name))
        {
            return Err(entry.error(base, format!("the base already has a member `{}`", own.name)));
        }
        record.members.splice(0..0, inherited);
    }
    Ok(())
}

/// Sees that every type which `entry` mentions exists and has a size where it needs one.
pub(super) fn verify(entry: Entry<'_>, api: &mut Api) -> Result<()> {
    let document = entry.document;
    match entry.kind() {
        Kind::Header | Kind::Macro | Kind::Class | Kind::Manifest => return Ok(()),
        Kind::Enum => return enums::verify(entry, api),
        Kind::Function => return fields::verify(entry, &document.params, api),
        Kind::Struct | Kind::Union => fields::verify(entry, &document.members, api)?,
        Kind::FptrTypedef => {
            fields::verify(entry, &document.params, api)?;
            let returns = entry.required("return", &document.return_type)?;
            let ty = entry.ctype(returns)?;
            if api.shape(&ty) != Some(Shape::Void) && api.layout(&ty).is_none() {
                return Err(entry.error(returns, format!("a function cannot return `{ty}`")));
            }
        }
        Kind::Typedef | Kind::Handle => {}
    }
    let name = entry.name()?;
    let causes = "it is empty, contains itself or names an unknown type";
    let sizeless = || entry.complaint(format!("`{name}` has no size: {causes}"));
    api.layout(&CType::named(&name)).map(drop).ok_or_else(sizeless)
}
