//! The argument checks: one function per entry point, in Rust and in C.

use proc_macro2::TokenStream;
use quote::quote;

use super::{
    declarations,
    guarded::{Language, Writer},
    ident,
};
use crate::{Api, parameter_list};

pub(super) fn rust(api: &Api) -> TokenStream {
    let writer = Writer { api, language: Language::Rust };
    let functions = api.functions.values().map(|function| {
        let (name, params) = (ident(&function.name), declarations(&function.params));
        let rules = api.rules(function);
        let docs =
            rules.iter().map(|rule| format!(" - `{}`: `UR_RESULT_{}`", rule.text, rule.code));
        let tests = rules.iter().map(|rule| {
            let test: TokenStream = writer.test(&rule.condition).parse().expect("valid tokens");
            let code = ident(&rule.code);
            quote!(if #test { return Err(ur_result_t::#code); })
        });
        quote! {
            #(#[doc = #docs])*
            ///
            /// # Safety
            /// Each pointer is null or points to what the spec says.
            #[inline(always)]
            pub unsafe fn #name(#(#params),*) -> Result<(), ur_result_t> {
                unsafe { #(#tests)* }
                Ok(())
            }
        }
    });
    quote! {
        use super::bindings::*;
        use core::ffi::*;
        #(#functions)*
    }
}

pub(super) fn c(api: &Api) -> String {
    let writer = Writer { api, language: Language::C };
    let mut text = "#pragma once\n#include \"ur_api.h\"\n".to_owned();
    for function in api.functions.values() {
        let (name, params) = (&function.name, parameter_list(&function.params));
        text += &format!("\nstatic inline ur_result_t {name}_check({params}) {{\n");
        text.extend(function.params.iter().map(|param| format!("  (void){};\n", param.name)));
        for rule in api.rules(function) {
            let (test, code) = (writer.test(&rule.condition), rule.code);
            text += &format!("  if ({test})\n    return UR_RESULT_{code};\n");
        }
        text += "  return UR_RESULT_SUCCESS;\n}\n";
    }
    text
}
