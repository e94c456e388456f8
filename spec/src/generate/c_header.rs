//! `ur_api.h` and `ur_ddi.h`, for C and C++.

use std::collections::HashSet;

use super::tables::pointer_type;
use crate::{Api, Enum, Function, TypeDef, enumerator_prefix, mask_name, parameter_list};

const OPEN: &str = "\n#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n";
const CLOSE: &str = "\n#ifdef __cplusplus\n}\n#endif\n";

pub(super) fn api(api: &Api) -> String {
    let mut text =
        "#pragma once\n#include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>\n".to_owned();
    text += OPEN;
    for definition in &api.macros {
        let name = &definition.name;
        let mut body = format!("#define {name} {}\n", definition.value);
        if let Some(condition) = &definition.condition {
            let otherwise =
                definition.otherwise.as_ref().map(|v| format!("#else\n#define {name} {v}\n"));
            body = format!("#if {condition}\n{body}{}#endif\n", otherwise.unwrap_or_default());
        }
        text += &format!("#ifndef {}\n{body}#endif\n", name.split('(').next().unwrap_or(name));
    }
    // Records are named first, so that anything can point to them.
    for (name, definition) in &api.types {
        if let TypeDef::Record(record) = definition {
            text += &format!("typedef {} {name} {name};\n", keyword(record.union));
        }
    }
    let mut written = HashSet::new();
    api.types.keys().for_each(|name| define(api, name, &mut written, &mut text));
    text.extend(api.functions.values().map(|function| prototype(api, function)));
    text + CLOSE
}

fn keyword(union: bool) -> &'static str {
    if union { "union" } else { "struct" }
}

/// Writes the type `name` after those that it needs.
fn define<'a>(api: &'a Api, name: &'a str, written: &mut HashSet<&'a str>, text: &mut String) {
    let Some(definition) = api.types.get(name).filter(|_| written.insert(name)) else { return };
    let needs: Vec<_> = match definition {
        TypeDef::Alias(ty) => vec![ty],
        TypeDef::Record(record) => record.members.iter().map(|member| &member.ty).collect(),
        TypeDef::Callback(f) => f.params.iter().map(|p| &p.ty).chain([&f.returns]).collect(),
        TypeDef::Handle | TypeDef::Enum(_) => Vec::new(),
    };
    for ty in needs.into_iter().filter(|ty| ty.pointers == 0 || api.record(&ty.base).is_none()) {
        define(api, &ty.base, written, text);
    }
    *text += &match definition {
        TypeDef::Alias(ty) => format!("\ntypedef {};\n", ty.declare(name)),
        TypeDef::Handle => format!("\ntypedef struct {name}_ *{name};\n"),
        TypeDef::Enum(definition) => enumeration(name, definition),
        TypeDef::Callback(f) => {
            format!("\ntypedef {} (*{name})({});\n", f.returns, parameter_list(&f.params))
        }
        TypeDef::Record(record) => {
            let members: String =
                record.members.iter().map(|m| format!("  {};\n", m.ty.declare(&m.name))).collect();
            format!("\n{} {name} {{\n{members}}};\n", keyword(record.union))
        }
    };
}

fn enumeration(name: &str, enumeration: &Enum) -> String {
    let prefix = enumerator_prefix(name);
    let tag = name.replace("_flags_t", "_flag_t");
    let mut text = format!("\ntypedef enum {tag} {{\n");
    for enumerator in &enumeration.enumerators {
        let query = enumerator.query.as_ref();
        let tags = [
            query.map(|query| query.ty.to_string()),
            query.filter(|query| query.optional).map(|_| "optional-query".to_owned()),
            enumerator.deprecated.then(|| "deprecated-value".to_owned()),
        ];
        let tags: String = tags.into_iter().flatten().map(|tag| format!("[{tag}]")).collect();
        if !tags.is_empty() {
            text += &format!("  /// {tags}\n");
        } else if enumeration.enumerators.iter().any(|it| it.deprecated) {
            // Clang would give it the comment of an earlier enumerator.
            text += "  /// In use.\n";
        }
        text += &format!("  {prefix}{} = {:#x},\n", enumerator.name, enumerator.value);
    }
    text += &format!("  {prefix}FORCE_UINT32 = 0x7fffffff\n}} {tag};\n");
    if let Some(mask) = enumeration.mask {
        text += &format!("typedef uint32_t {name};\n#define {} {mask:#x}\n", mask_name(name));
    }
    text
}

fn prototype(api: &Api, function: &Function) -> String {
    let rules = api.rules(function);
    let mut text = "\n/// @returns\n".to_owned();
    for code in &function.codes {
        text += &format!("///   - UR_RESULT_{code}\n");
        let rules = rules.iter().filter(|rule| rule.code == *code);
        text.extend(rules.map(|rule| format!("///     + `{}`\n", rule.text)));
    }
    format!("{text}UR_APIEXPORT {};\n", function.prototype())
}

pub(super) fn tables(api: &Api) -> String {
    let mut text = format!("#pragma once\n#include \"ur_api.h\"\n{OPEN}");
    let mut whole = String::new();
    for table in &api.tables {
        let mut members = String::new();
        for name in &table.slots {
            let (pointer, params) =
                (pointer_type(name), parameter_list(&api.functions[name].params));
            text += &format!("typedef ur_result_t (*{pointer})({params});\n");
            members += &format!("  {pointer} {};\n", table.member(name));
        }
        let (ty, getter) = (&table.type_name, table.getter());
        text += &format!("\ntypedef struct {ty} {{\n{members}}} {ty};\n\n");
        text += &format!(
            "UR_APIEXPORT ur_result_t {getter}(ur_api_version_t version, {ty}* pDdiTable);\n\n"
        );
        whole += &format!("  {ty} {};\n", table.name);
    }
    format!("{text}typedef struct ur_dditable_t {{\n{whole}}} ur_dditable_t;\n{CLOSE}")
}
