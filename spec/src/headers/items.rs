//! bindgen's Rust items to the model.

use std::collections::HashMap;

use quote::ToTokens;
use syn::{Item, Type};

use super::comments;
use crate::{
    Api, ArrayLength, CType, Callback, Enum, Enumerator, Field, Function, Notes, Primitive, Record,
    Table, TypeDef, condition::parse_integer, enumerator_prefix, mask_name,
};

type Result<T> = std::result::Result<T, String>;

pub(super) fn read(file: &syn::File) -> Result<Api> {
    let mut api = Api::default();
    let mut constants = HashMap::new();
    let mut measures = Vec::new();
    for item in &file.items {
        match item {
            Item::Const(item) if item.ident == "_" => measures.extend(clang_measures(&item.expr)),
            Item::Const(item) => drop(constants.insert(item.ident.to_string(), number(&item.expr))),
            Item::ForeignMod(block) => {
                for item in &block.items {
                    if let syn::ForeignItem::Fn(item) = item {
                        let function = function(item)?;
                        api.functions.insert(function.name.clone(), function);
                    }
                }
            }
            item => api.types.extend(definition(item)?),
        }
    }
    measures.iter().try_for_each(|(what, value)| verify_measure(&api, what, *value))?;
    merge_flags(&mut api, &constants)?;
    Ok(api)
}

fn definition(item: &Item) -> Result<Option<(String, TypeDef)>> {
    let record = |union, fields: &mut dyn Iterator<Item = &syn::Field>| {
        let members = fields.map(|f| field(&f.ident, &f.ty)).collect::<Result<_>>()?;
        Ok::<_, String>(TypeDef::Record(Record { union, members }))
    };
    let (name, definition) = match item {
        // The struct behind a handle is never defined.
        Item::Struct(item) if item.ident.to_string().ends_with("_t_") => return Ok(None),
        Item::Struct(item) => (&item.ident, record(false, &mut item.fields.iter())?),
        Item::Union(item) => (&item.ident, record(true, &mut item.fields.named.iter())?),
        Item::Mod(item) => (&item.ident, TypeDef::Enum(enumeration(item)?)),
        Item::Type(item)
            if item.ident.to_string().ends_with("_handle_t") && is_pointer(&item.ty) =>
        {
            (&item.ident, TypeDef::Handle)
        }
        Item::Type(item) => match callback(&item.ty) {
            Some(callback) => (&item.ident, TypeDef::Callback(callback?)),
            None => (&item.ident, TypeDef::Alias(ctype(&item.ty)?)),
        },
        _ => return Ok(None),
    };
    Ok(Some((name.to_string(), definition)))
}

fn is_pointer(ty: &Type) -> bool {
    matches!(ty, Type::Ptr(_))
}

fn enumeration(module: &syn::ItemMod) -> Result<Enum> {
    let type_name = module.ident.to_string();
    let prefix = enumerator_prefix(&type_name);
    let mut enumerators = Vec::new();
    for item in module.content.iter().flat_map(|(_, items)| items) {
        let Item::Const(item) = item else { continue };
        let full = item.ident.to_string();
        let name = full.strip_prefix(&prefix).ok_or(format!("`{full}` is in `{type_name}`"))?;
        let comment = comments::text(&item.attrs);
        if name != "FORCE_UINT32" {
            enumerators.push(Enumerator {
                name: name.to_owned(),
                value: number(&item.expr).ok_or(format!("`{full}` has no 32-bit value"))?,
                query: comments::query(&comment).filter(|_| type_name.ends_with("_info_t")),
                deprecated: comment.contains("[deprecated-value]"),
                experimental: name.ends_with("_EXP"),
            });
        }
    }
    Ok(Enum { mask: None, enumerators })
}

fn function(item: &syn::ForeignItemFn) -> Result<Function> {
    let mut params = Vec::new();
    for input in &item.sig.inputs {
        if let syn::FnArg::Typed(input) = input {
            params.push(field(&input.pat, &input.ty)?);
        }
    }
    let name = item.sig.ident.to_string();
    if return_type(&item.sig.output)? != CType::named("ur_result_t") {
        return Err(format!("`{name}` does not return ur_result_t"));
    }
    let (codes, rules) = comments::returns(&comments::text(&item.attrs));
    Ok(Function {
        name,
        group: String::new(),
        loader_only: true,
        callable: false,
        params,
        rules,
        codes,
    })
}

/// The function type inside `Option<unsafe extern "C" fn(..)>`.
fn callback(ty: &Type) -> Option<Result<Callback>> {
    let Type::Path(path) = ty else { return None };
    let syn::PathArguments::AngleBracketed(generics) = &path.path.segments.last()?.arguments else {
        return None;
    };
    let syn::GenericArgument::Type(Type::FnPtr(function)) = generics.args.first()? else {
        return None;
    };
    let params = function.inputs.iter().map(|p| field(&p.name.as_ref().map(|n| &n.0), &p.ty));
    let params = params.collect::<Result<_>>();
    Some(params.and_then(|params| Ok(Callback { returns: return_type(&function.output)?, params })))
}

fn return_type(output: &syn::ReturnType) -> Result<CType> {
    match output {
        syn::ReturnType::Default => Ok(CType::named("void")),
        syn::ReturnType::Type(_, ty) => ctype(ty),
    }
}

fn field(name: &impl ToTokens, ty: &Type) -> Result<Field> {
    // bindgen appends an underscore to a Rust keyword.
    let name = name.to_token_stream().to_string().trim_end_matches('_').to_owned();
    Ok(Field { name, ty: ctype(ty)?, notes: Notes::default() })
}

fn ctype(ty: &Type) -> Result<CType> {
    match ty {
        Type::Ptr(pointer) => {
            let inner = ctype(&pointer.elem)?;
            let to_const = matches!(pointer.mutability, syn::PointerMutability::Const(_));
            let is_const = if inner.pointers == 0 { to_const } else { inner.is_const };
            Ok(CType { is_const, pointers: inner.pointers + 1, ..inner })
        }
        Type::Array(array) if let Some(length) = number(&array.len) => {
            Ok(CType { array: Some(ArrayLength::Fixed(length as usize)), ..ctype(&array.elem)? })
        }
        // An enumeration is `name::Type`.
        Type::Path(path)
            if let Some(last) = path.path.segments.iter().rfind(|s| s.ident != "Type") =>
        {
            let name = last.ident.to_string();
            Ok(CType::named(Primitive::from_rust(&name).map_or(&name, |primitive| primitive.c)))
        }
        _ => Err(format!("the type `{}` is not supported", ty.to_token_stream())),
    }
}

fn number(expr: &syn::Expr) -> Option<u32> {
    parse_integer(expr.to_token_stream().to_string().trim_end_matches("usize"))?.try_into().ok()
}

/// bindgen states each of clang's measures as `["Size of T"][size_of::<T>() - 24usize];`.
fn clang_measures(block: &syn::Expr) -> Vec<(String, u32)> {
    let syn::Expr::Block(block) = block else { return Vec::new() };
    let measure = |statement: &syn::Stmt| {
        let syn::Stmt::Expr(syn::Expr::Index(index), _) = statement else { return None };
        let syn::Expr::Binary(difference) = &*index.index else { return None };
        let what = index.expr.to_token_stream().to_string();
        Some((what.split('"').nth(1)?.to_owned(), number(&difference.right)?))
    };
    block.block.stmts.iter().filter_map(measure).collect()
}

fn verify_measure(api: &Api, what: &str, clang: u32) -> Result<()> {
    let layout = |name| api.layout(&CType::named(name));
    let ours = match what.rsplit_once(' ') {
        Some(("Size of", name)) => layout(name).map(|layout| layout.size),
        Some(("Alignment of", name)) => layout(name).map(|layout| layout.align),
        Some(("Offset of field:", path)) => path.split_once("::").and_then(|(name, member)| {
            let members = &api.record(name)?.members;
            let index = members.iter().position(|m| m.name == member.trim_end_matches('_'))?;
            Some(layout(name)?.offsets[index])
        }),
        _ => None,
    };
    if ours == Some(clang as usize) {
        Ok(())
    } else {
        Err(format!("{what} is {clang}, not {ours:?}"))
    }
}

/// C has an integer `x_flags_t`, an enum `x_flag_t` and a mask; the model has one type.
fn merge_flags(api: &mut Api, constants: &HashMap<String, Option<u32>>) -> Result<()> {
    let names: Vec<_> = api.types.keys().filter(|n| n.ends_with("_flags_t")).cloned().collect();
    for name in names {
        let bits = api.types.shift_remove(&name.replace("_flags_t", "_flag_t"));
        let mask = constants.get(&mask_name(&name)).copied().flatten();
        let (Some(TypeDef::Enum(bits)), Some(_)) = (bits, mask) else {
            return Err(format!("`{name}` lacks its enum or its mask"));
        };
        api.types.insert(name, TypeDef::Enum(Enum { mask, ..bits }));
    }
    Ok(())
}

/// Turns the structs of `ur_ddi.h` into tables, and drops the rest of that header.
pub(super) fn take_tables(api: &mut Api) -> Result<Vec<Table>> {
    let members = |name: &str| api.record(name).map(|r| &r.members).ok_or(format!("no `{name}`"));
    let mut tables = Vec::new();
    for member in members("ur_dditable_t")? {
        let (name, type_name) = (member.name.clone(), member.ty.base.clone());
        let mut table = Table { name, type_name, slots: Vec::new() };
        for slot in members(&table.type_name)? {
            let name = table.function(&slot.name);
            let types = |fields: &[Field]| fields.iter().map(|f| f.ty.clone()).collect::<Vec<_>>();
            match (api.types.get(&slot.ty.base), api.functions.get(&name)) {
                (Some(TypeDef::Callback(pointer)), Some(function))
                    if types(&pointer.params) == types(&function.params) => {}
                _ => return Err(format!("the slot `{}` does not match `{name}`", slot.name)),
            }
            table.slots.push(name);
        }
        tables.push(table);
    }
    for table in &tables {
        api.functions.shift_remove(&table.getter());
    }
    api.types.retain(|name, _| !name.starts_with("ur_pfn") && !name.ends_with("dditable_t"));
    Ok(tables)
}
