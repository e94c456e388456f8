//! Dispatch tables from `ur_api_funcs.def`, which lists the functions in the order of their slots.

use crate::{Table, bundled, compile::tables::type_name};

/// The list does not say where a table ends. A function's name does, given today's classes.
pub(super) fn tables(list: &str) -> Result<Vec<Table>, String> {
    let known = bundled::spec().map_err(|errors| errors.to_string())?.api.tables;
    let classes = known.iter().map(|table| table.name.trim_end_matches("Exp"));
    let listed = list.lines().filter_map(|l| l.trim().strip_prefix("_UR_API(")?.strip_suffix(')'));
    let mut named = Vec::new();
    for function in listed.filter(|function| !function.starts_with("urLoader")) {
        let class = (classes.clone())
            .filter(|class| function.starts_with(&format!("ur{class}")))
            .max_by_key(|class| class.len())
            .ok_or_else(|| format!("`{function}` belongs to no known table"))?;
        let suffix = if function.ends_with("Exp") { "Exp" } else { "" };
        named.push((format!("{class}{suffix}"), function.to_owned()));
    }
    let mut tables: Vec<Table> = Vec::new();
    for run in named.chunk_by(|a, b| a.0 == b.0) {
        // The adapter's functions had no class until their table came first.
        let name =
            if run[0].1 == "urAdapterGet" && !tables.is_empty() { "Global" } else { &run[0].0 };
        if tables.iter().any(|table| table.name == name) {
            return Err(format!("`{}` is listed apart from the rest of its table", run[0].1));
        }
        let slots = run.iter().map(|(_, function)| function.clone()).collect();
        tables.push(Table { name: name.to_owned(), type_name: type_name(name), slots });
    }
    if tables.is_empty() {
        Err("ur_api_funcs.def lists no function".to_owned())
    } else {
        Ok(tables)
    }
}
