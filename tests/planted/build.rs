//! Generates a shim for every function of the spec, and a test for each of its rules.

use std::{env, error::Error, fs, path::PathBuf};

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use urcts_spec::{
    Api, Function, RuleText, Shape, Table, bundled,
    generate::{for_api_crate, ident, rust_type},
};

fn main() -> Result<(), Box<dyn Error>> {
    let (out, api) = (PathBuf::from(env::var("OUT_DIR")?), bundled::for_build());
    let files = for_api_crate(&one_rule_each(&api));
    let checks = files.into_iter().find(|file| file.name == "checks.rs").ok_or("no checks.rs")?;
    fs::write(out.join("rules.rs"), checks.text)?;

    let functions = || api.functions.values();
    let facts = functions().map(|function| facts(&api, function));
    let shims = functions().enumerate().map(|(index, function)| shim(&api, index, function));
    let getters = api.tables.iter().map(|table| getter(&api, table));
    let fills = api.tables.iter().map(|table| {
        let (getter, member) = (ident(&table.getter()), ident(&table.name));
        quote!(let _ = #getter(ur_api_version_t::CURRENT, &raw mut all.#member);)
    });
    let exports = functions().map(|function| {
        let (name, (params, names)) = (ident(&function.name), parameters(function));
        quote! {
            #[unsafe(no_mangle)]
            unsafe extern "C" fn #name(#params) -> ur_result_t {
                unsafe { $crate::shims::#name(true, #names) }
            }
        }
    });
    let code = quote! {
        pub static FUNCTIONS: &[Function] = &[#(#facts),*];
        #(#shims)*
        #(#getters)*
        /// What the getters give.
        pub static EXPORTED: std::sync::LazyLock<ur_dditable_t> = std::sync::LazyLock::new(|| unsafe {
            let mut all: ur_dditable_t = core::mem::zeroed();
            #(#fills)*
            all
        });
        #[macro_export]
        macro_rules! export_loader { () => { #(#exports)* } }
    };
    Ok(fs::write(out.join("shims.rs"), code.to_string())?)
}

/// An API with a function `<name>_<n>` for each rule, whose generated check tests that rule alone.
fn one_rule_each(api: &Api) -> Api {
    let singles = api.functions.values().flat_map(|function| {
        api.rules(function).into_iter().enumerate().map(|(at, rule)| {
            let name = format!("{}_{at}", function.name);
            let rules = vec![RuleText { condition: rule.text, code: rule.code }];
            (name.clone(), Function { name, rules, loader_only: true, ..function.clone() })
        })
    });
    Api { functions: singles.collect(), tables: Vec::new(), ..api.clone() }
}

/// The declarations of the parameters, and their names.
fn parameters(function: &Function) -> (TokenStream, TokenStream) {
    let names: Vec<_> = function.params.iter().map(|param| ident(&param.name)).collect();
    let types = function.params.iter().map(|param| rust_type(&param.ty));
    (quote!(#(#names: #types),*), quote!(#(#names),*))
}

fn facts(api: &Api, function: &Function) -> TokenStream {
    let Function { name, loader_only, params, .. } = function;
    let names = params.iter().map(|param| &param.name);
    let outputs = params.iter().filter(|p| p.notes.output && !p.notes.input).map(|p| &p.name);
    let settings = params.iter().filter(|param| {
        let is_reference =
            matches!(api.shape(&param.ty), Some(Shape::Pointer | Shape::Handle | Shape::Callback));
        !param.notes.output && (param.notes.optional || !is_reference)
    });
    let settings = settings.map(|param| &param.name);
    let is_query = params.iter().any(|p| p.notes.output && p.notes.typename.is_some());
    let rules = api.rules(function).into_iter().map(|rule| {
        let (id, code) = (rule.id, ident(&rule.code));
        quote!((#id, ur_result_t::#code))
    });
    let sound = match api.tables.iter().find(|table| table.slots.contains(name)) {
        Some(table) => {
            let (member, table) = (ident(&table.member(name)), ident(&table.name));
            quote!(SOUND.#table.#member.unwrap() as *const c_void)
        }
        None => quote!(core::ptr::null()),
    };
    quote!(Function {
        name: #name,
        loader_only: #loader_only,
        is_query: #is_query,
        params: &[#(#names),*],
        outputs: &[#(#outputs),*],
        settings: &[#(#settings),*],
        rules: &[#(#rules),*],
        sound: || #sound,
    })
}

fn shim(api: &Api, index: usize, function: &Function) -> TokenStream {
    let (name, (params, names)) = (ident(&function.name), parameters(function));
    let words = function.params.iter().map(|param| {
        let name = ident(&param.name);
        match api.shape(&param.ty) {
            Some(Shape::Record(_)) => quote!(&raw const #name as u64),
            _ => quote!(word(#name)),
        }
    });
    let rules = (0..api.rules(function).len()).map(|at| format_ident!("{name}_{at}"));
    quote! {
        pub unsafe fn #name(through_loader: bool, #params) -> ur_result_t {
            unsafe {
                let broken = [#(rules::#rules(#names).is_err()),*];
                intercept(&FUNCTIONS[#index], &[#(#words),*], &broken, through_loader)
            }
        }
    }
}

fn getter(api: &Api, table: &Table) -> TokenStream {
    let (text, ty) = (table.getter(), ident(&table.type_name));
    let slots = table.slots.iter().map(|function| {
        let (member, name) = (ident(&table.member(function)), ident(function));
        let (params, names) = parameters(&api.functions[function]);
        quote!(#member: {
            unsafe extern "C" fn slot(#params) -> ur_result_t {
                unsafe { #name(false, #names) }
            }
            has_slot(#function).then_some(slot as _)
        })
    });
    let name = ident(&text);
    quote! {
        #[unsafe(no_mangle)]
        unsafe extern "C" fn #name(version: ur_api_version_t, table: *mut #ty) -> ur_result_t {
            if table.is_null() {
                return ur_result_t::ERROR_INVALID_NULL_POINTER;
            }
            if version != ur_api_version_t::CURRENT && checks_the_version() {
                return ur_result_t::ERROR_UNSUPPORTED_VERSION;
            }
            unsafe { table.write(#ty { #(#slots),* }) };
            ur_result_t::SUCCESS
        }
    }
}
