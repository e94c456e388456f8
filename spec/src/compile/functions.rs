//! Entry points and their rules.

use super::{Entry, Result, fields};
use crate::{
    Api, Diagnostic, Field, Function, RuleText, Shape, condition, enumerator_prefix, mask_name,
    yaml::{Kind, Returned, expand},
};

/// What any function may return.
const COMMON_CODES: [&str; 4] =
    ["SUCCESS", "ERROR_UNINITIALIZED", "ERROR_DEVICE_LOST", "ERROR_ADAPTER_SPECIFIC"];

/// The function's class, such as `urDevice`, and its whole name.
pub(super) fn names(entry: Entry<'_>) -> Result<(String, String)> {
    let class = entry.identifier(entry.required("class", &entry.document.class)?)?;
    let name = entry.required("name", &entry.document.name)?;
    let mut whole = name.clone();
    whole.value.insert_str(0, &class);
    Ok((class, entry.identifier(&whole)?))
}

pub(super) fn declare(
    entry: Entry<'_>,
    api: &mut Api,
    warnings: &mut Vec<Diagnostic>,
) -> Result<()> {
    if entry.kind() != Kind::Function {
        return Ok(());
    }
    let (_, name) = names(entry)?;
    let params = fields::read(entry, &entry.document.params)?;
    let mut rules: Vec<_> = params.iter().flat_map(|param| implied(api, param)).collect();
    let mut codes = COMMON_CODES.map(str::to_owned).to_vec();
    codes.extend(rules.iter().map(|rule| rule.code.clone()));
    let is_code = |code: &str| api.constant(&format!("UR_RESULT_{code}")).is_some();
    if let Some(rule) = rules.iter().find(|rule| !is_code(&rule.code)) {
        return Err(entry.complaint(format!("ur_result_t lacks {}, which this needs", rule.code)));
    }

    for clause in entry.document.returns.iter().flat_map(Returned::clauses) {
        if let Some(slip) = clause.slip {
            let message = format!("{slip}; the entry is kept as if written rightly");
            warnings.push(entry.error(&clause.code, message).warning());
        }
        let written = expand(&clause.code.value);
        let Some(code) = written.strip_prefix("UR_RESULT_").filter(|code| is_code(code)) else {
            // A code that is only listed constrains nothing, and upstream has misspelt some.
            let unknown = entry.error(&clause.code, format!("there is no result code `{written}`"));
            if clause.expressions().next().is_some() {
                return Err(unknown);
            }
            warnings.push(unknown.warning());
            continue;
        };
        codes.push(code.to_owned());
        for half in clause.conditions.iter().filter(|c| c.value.matches('`').count() == 1) {
            let message = "this condition lacks a backtick, so it is read as prose and not checked";
            warnings.push(entry.error(half, message).warning());
        }
        for (at, text) in clause.expressions() {
            let condition = expand(text).split_whitespace().collect::<Vec<_>>().join(" ");
            condition::parse(api, &params, &condition).map_err(|error| entry.error(at, error))?;
            rules.push(RuleText { condition, code: code.to_owned() });
        }
    }
    codes.sort();
    codes.dedup();

    let group = entry.file.stem().replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    let loader_only = entry.document.loader_only;
    let function =
        Function { name: name.clone(), group, loader_only, callable: false, params, rules, codes };
    match api.functions.insert(name.clone(), function) {
        Some(_) => Err(entry.complaint(format!("the function `{name}` is declared twice"))),
        None => Ok(()),
    }
}

/// The rules that a parameter's type and annotations imply.
fn implied(api: &Api, param: &Field) -> Vec<RuleText> {
    if param.notes.nocheck {
        return Vec::new();
    }
    let mut rules: Vec<_> = implied_for(api, param, &param.name).into_iter().collect();
    let described = ["desc_t", "properties_t"].iter().any(|end| param.ty.base.ends_with(end));
    if described
        && param.ty.pointers == 1
        && let Some(record) = api.record(&param.ty.base)
    {
        let guard = format!("NULL != {} && ", param.name);
        let guard = if param.notes.optional { guard.as_str() } else { "" };
        // The spec implies no rule for the members of a base.
        for member in record.members.iter().filter(|m| !m.notes.nocheck && m.name != "stype") {
            let rule = implied_for(api, member, &format!("{}->{}", param.name, member.name));
            rules.extend(
                rule.map(|r| RuleText { condition: format!("{guard}{}", r.condition), ..r }),
            );
        }
    }
    rules
}

fn implied_for(api: &Api, field: &Field, place: &str) -> Option<RuleText> {
    let null = format!("NULL == {place}");
    let (condition, code) = match api.shape(&field.ty)? {
        Shape::Pointer | Shape::Callback if !field.notes.optional => (null, "NULL_POINTER"),
        Shape::Handle if !field.notes.optional => (null, "NULL_HANDLE"),
        Shape::Enum(flags) if flags.mask.is_some() => {
            (format!("{} & {place}", mask_name(&field.ty.base)), "ENUMERATION")
        }
        Shape::Enum(enumeration) => {
            let (prefix, last) = (enumerator_prefix(&field.ty.base), &enumeration.last()?.name);
            (format!("{prefix}{last} < {place}"), "ENUMERATION")
        }
        _ => return None,
    };
    Some(RuleText { condition, code: format!("ERROR_INVALID_{code}") })
}
