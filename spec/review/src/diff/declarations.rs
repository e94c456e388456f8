//! Tells a changed signature or layout from one that is only spelled anew.

use urcts_spec::{Api, CType, Field, Function, Record, TypeDef};

use super::{Diff, Topic};

pub(super) fn signature((old, a): (&Api, &Function), (new, b): (&Api, &Function), diff: &mut Diff) {
    let alike = same_fields((old, &a.params), (new, &b.params));
    let topic = if alike { Topic::Respelled } else { Topic::Signature };
    diff.changed(topic, &a.name, parameters(&a.params), parameters(&b.params));
}

/// Compares the two definitions of the type `name`, apart from their enumerators.
pub(super) fn definition(old: &Api, new: &Api, name: &str, diff: &mut Diff) {
    let (before, after) = match (old.types.get(name), new.types.get(name)) {
        (Some(before), Some(after)) => (before, after),
        (Some(before), None) => return diff.add(Topic::RemovedType, name, outline(before)),
        (None, Some(after)) => return diff.add(Topic::NewType, name, outline(after)),
        (None, None) => return,
    };
    let alike = match (before, after) {
        (TypeDef::Record(a), TypeDef::Record(b)) if a.union == b.union => {
            return record((old, a), (new, b), name, diff);
        }
        (TypeDef::Alias(a), TypeDef::Alias(b)) => same_type((old, a), (new, b)),
        (TypeDef::Callback(a), TypeDef::Callback(b)) => {
            same_type((old, &a.returns), (new, &b.returns))
                && same_fields((old, &a.params), (new, &b.params))
        }
        _ => false,
    };
    let topic = if alike { Topic::Respelled } else { Topic::Layout };
    diff.changed(topic, name, outline(before), outline(after));
}

fn record((old, a): (&Api, &Record), (new, b): (&Api, &Record), name: &str, diff: &mut Diff) {
    let ty = CType::named(name);
    let (Some(from), Some(to)) = (old.layout(&ty), new.layout(&ty)) else { return };
    let placed = |record: &Record, offsets: &[usize]| -> Vec<String> {
        let members = record.members.iter().zip(offsets);
        members.map(|(member, at)| format!("{} @{at}", member.ty.declare(&member.name))).collect()
    };
    let (before, after) = (placed(a, &from.offsets), placed(b, &to.offsets));
    let only = |own: &[String], other: &[String], verb: &str| {
        let own: Vec<_> = own.iter().filter(|m| !other.contains(m)).map(String::as_str).collect();
        (!own.is_empty()).then(|| format!("{verb} {}", own.join(", ")))
    };
    let measure = |what: &str, a, b| (a != b).then(|| format!("{what} {a} -> {b}"));
    let parts = [
        measure("size", from.size, to.size),
        measure("alignment", from.align, to.align),
        only(&before, &after, "loses"),
        only(&after, &before, "gains"),
    ];
    let parts: Vec<_> = parts.into_iter().flatten().collect();
    let topic = match (from.size, from.align) == (to.size, to.align) {
        _ if parts.is_empty() => return,
        true if a.union && before.iter().all(|member| after.contains(member)) => Topic::NewMember,
        true if from == to && same_fields((old, &a.members), (new, &b.members)) => Topic::Respelled,
        _ => Topic::Layout,
    };
    diff.add(topic, name, parts.join("; "));
}

/// Whether each position has the same type, and no name has gone to another position.
fn same_fields((old, a): (&Api, &[Field]), (new, b): (&Api, &[Field])) -> bool {
    let same = |(before, after): (&Field, &Field)| {
        same_type((old, &before.ty), (new, &after.ty))
            && (before.name == after.name || b.iter().all(|other| other.name != before.name))
    };
    a.len() == b.len() && a.iter().zip(b).all(same)
}

/// Whether two types differ in nothing but `const` and the aliases on the way.
pub(super) fn same_type((old, a): (&Api, &CType), (new, b): (&Api, &CType)) -> bool {
    // A change to an alias that both use is reported once, for the alias.
    let bare = |ty: &CType| CType { is_const: false, ..ty.clone() };
    bare(a) == bare(b) || bare(&resolved(old, a)) == bare(&resolved(new, b))
}

fn resolved(api: &Api, ty: &CType) -> CType {
    let mut ty = ty.clone();
    // Only a pointer can lead back to its own alias, and this ends such a loop.
    for _ in 0..api.types.len() {
        match api.types.get(&ty.base) {
            Some(TypeDef::Alias(target)) if target.array.is_none() => {
                ty.base.clone_from(&target.base);
                ty.pointers = ty.pointers.saturating_add(target.pointers);
            }
            _ => break,
        }
    }
    ty
}

fn parameters(params: &[Field]) -> String {
    let params: Vec<_> = params.iter().map(|param| param.ty.declare(&param.name)).collect();
    format!("({})", params.join(", "))
}

fn outline(definition: &TypeDef) -> String {
    match definition {
        // bindgen cannot tell `uintptr_t` from `size_t`, and neither can the ABI.
        TypeDef::Alias(ty) => ty.to_string().replace("uintptr_t", "size_t"),
        TypeDef::Handle => "handle".to_owned(),
        TypeDef::Enum(flags) if flags.mask.is_some() => "flags".to_owned(),
        TypeDef::Enum(_) => "enum".to_owned(),
        TypeDef::Record(record) => if record.union { "union" } else { "struct" }.to_owned(),
        TypeDef::Callback(f) => format!("{} (*){}", f.returns, parameters(&f.params)),
    }
}
