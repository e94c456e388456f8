//! Finds the written cases.
//!
//! A case is a function under `src/suites/api` whose documentation starts with the name of the
//! entry point that it tests, in backticks and followed by a colon. Under `src/suites/compute`,
//! `FAMILY/FUNCTION` takes the place of the entry point. One that this misses is dead code, which the
//! compiler reports. A function may also stand for a [`family`] of cases.

mod family;

use std::{error::Error, fs, path::Path};

use proc_macro2::TokenStream;
use quote::quote;
use urcts_spec::{Api, generate::ident};

use crate::plan;

const SUITES: [&str; 2] = ["api", "compute"];

pub struct Written {
    pub id: String,
    function: String,
    summary: String,
    path: Vec<String>,
    /// The path of the constant that it takes, if it is one of a family.
    row: Option<Vec<String>>,
}

pub fn find(api: &Api) -> Result<Vec<Written>, Box<dyn Error>> {
    let (mut cases, mut families) = (Vec::new(), family::Families::default());
    for suite in SUITES {
        let folder = Path::new("src/suites").join(suite);
        println!("cargo::rerun-if-changed={}", folder.display());
        search(api, &folder, &[suite.to_owned()], &mut cases, &mut families)?;
    }
    cases.extend(families.cases(api)?);
    cases.sort_by(|a, b| a.id.cmp(&b.id));
    match cases.windows(2).find(|pair| pair[0].id == pair[1].id) {
        Some(pair) => Err(format!("two cases have the ID {}", pair[0].id).into()),
        None => Ok(cases),
    }
}

fn search(
    api: &Api,
    folder: &Path,
    module: &[String],
    cases: &mut Vec<Written>,
    families: &mut family::Families,
) -> Result<(), Box<dyn Error>> {
    for entry in fs::read_dir(folder)? {
        let file = entry?.path();
        let stem = file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let module = if stem == "mod" { module.to_vec() } else { [module, &[stem]].concat() };
        if file.is_dir() {
            search(api, &file, &module, cases, families)?;
        }
        if file.extension().is_none_or(|extension| extension != "rs") {
            continue;
        }
        // The compiler explains a syntax error better than this could.
        let Ok(syntax) = syn::parse_file(&fs::read_to_string(&file)?) else { continue };
        for item in syntax.items {
            families.note(&module, &item);
            let syn::Item::Fn(item) = item else { continue };
            let documentation = documentation(&item.attrs);
            let Some((function, summary)) =
                documentation.strip_prefix('`').and_then(|text| text.split_once("`: "))
            else {
                continue;
            };
            let name = item.sig.ident.to_string();
            let unknown =
                || format!("{}: `{name}` tests `{function}`, which the spec lacks", file.display());
            let (id, function) = match function.split_once('/') {
                Some((_, last)) => (format!("compute/{function}/{name}"), last),
                None => {
                    (plan::id(api.functions.get(function).ok_or_else(unknown)?, &name), function)
                }
            };
            cases.push(Written {
                id,
                function: function.to_owned(),
                summary: summary.to_owned(),
                path: [&module[..], &[name]].concat(),
                row: None,
            });
        }
    }
    Ok(())
}

fn documentation(attributes: &[syn::Attribute]) -> String {
    let lines = attributes.iter().filter_map(|attribute| {
        let syn::Expr::Lit(literal) = &attribute.meta.require_name_value().ok()?.value else {
            return None;
        };
        let syn::Lit::Str(line) = &literal.lit else { return None };
        Some(line.value())
    });
    lines.collect::<String>().trim().to_owned()
}

pub fn registry(cases: &[Written]) -> TokenStream {
    let entries = cases.iter().map(|Written { id, function, summary, path, row }| {
        let path = path.iter().map(|segment| ident(segment));
        let body = match row.as_ref().map(|row| row.iter().map(|segment| ident(segment))) {
            Some(row) => quote!(Body::Rigged(|rig| #(#path)::*(rig, &#(#row)::*))),
            None => quote!(Body::of(#(#path)::*)),
        };
        quote!(Case::written(#id, #function, #summary, #body))
    });
    quote!(
        fn written() -> Vec<Case> {
            vec![#(#entries),*]
        }
    )
}
