//! Written cases that hold for each row of a table.
//!
//! A row is a constant whose documentation is just the name of an entry point, in backticks. A
//! function documented as "Each `Type`: ..." takes a rig and a row of that type, and makes one case
//! per row. "Each `Type` with `name`: ..." keeps to the entry points that have a parameter whose name
//! starts so.

use urcts_spec::Api;

use super::{Written, documentation};
use crate::plan;

#[derive(Default)]
pub struct Families {
    rows: Vec<Row>,
    checks: Vec<Check>,
}

struct Row {
    table: String,
    function: String,
    path: Vec<String>,
}

struct Check {
    table: String,
    parameter: String,
    summary: String,
    name: String,
    module: Vec<String>,
}

impl Families {
    pub fn note(&mut self, module: &[String], item: &syn::Item) {
        match item {
            syn::Item::Const(item) => self.rows.extend(Row::of(module, item)),
            syn::Item::Fn(item) => self.checks.extend(Check::of(module, item)),
            _ => {}
        }
    }

    pub fn cases(&self, api: &Api) -> Result<Vec<Written>, String> {
        let mut cases = Vec::new();
        for check in &self.checks {
            for row in self.rows.iter().filter(|row| row.table == check.table) {
                let function = api.functions.get(&row.function).ok_or_else(|| {
                    format!(
                        "{} describes `{}`, which the spec lacks",
                        row.path.join("::"),
                        row.function
                    )
                })?;
                if function.params.iter().any(|param| param.name.starts_with(&check.parameter)) {
                    cases.push(Written {
                        id: plan::id(function, &check.name),
                        function: row.function.clone(),
                        summary: check.summary.clone(),
                        path: [&check.module[..], std::slice::from_ref(&check.name)].concat(),
                        row: Some(row.path.clone()),
                    });
                }
            }
        }
        Ok(cases)
    }
}

impl Row {
    fn of(module: &[String], item: &syn::ItemConst) -> Option<Self> {
        let syn::Type::Path(ty) = &*item.ty else { return None };
        Some(Self {
            table: ty.path.get_ident()?.to_string(),
            function: documentation(&item.attrs).strip_prefix('`')?.strip_suffix('`')?.to_owned(),
            path: [module, &[item.ident.to_string()]].concat(),
        })
    }
}

impl Check {
    fn of(module: &[String], item: &syn::ItemFn) -> Option<Self> {
        let documentation = documentation(&item.attrs);
        let (subject, summary) = documentation.strip_prefix("Each `")?.split_once("`: ")?;
        let (table, parameter) = subject.split_once("` with `").unwrap_or((subject, ""));
        Some(Self {
            table: table.to_owned(),
            parameter: parameter.to_owned(),
            summary: summary.to_owned(),
            name: item.sig.ident.to_string(),
            module: module.to_vec(),
        })
    }
}
