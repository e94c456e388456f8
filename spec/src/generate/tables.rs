//! The Rust dispatch tables.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::{ident, types::function_pointer};
use crate::{Api, CType, Callback};

/// `ur_pfnDeviceGet_t` for `urDeviceGet`.
pub(super) fn pointer_type(function: &str) -> String {
    format!("ur_pfn{}_t", function.strip_prefix("ur").unwrap_or(function))
}

pub(super) fn generate(api: &Api) -> TokenStream {
    let pointers = api.functions.values().map(|function| {
        let name = format_ident!("{}", pointer_type(&function.name));
        let callback =
            Callback { returns: CType::named("ur_result_t"), params: function.params.clone() };
        let pointer = function_pointer(&callback);
        quote!(pub type #name = #pointer;)
    });
    let tables = api.tables.iter().map(|table| {
        let name = ident(&table.type_name);
        let members = table.slots.iter().map(|function| ident(&table.member(function)));
        let types = table.slots.iter().map(|function| ident(&pointer_type(function)));
        quote! {
            #[repr(C)]
            #[derive(Debug, Clone, Copy, Default)]
            pub struct #name { #(pub #members: Option<#types>),* }
        }
    });
    let members = api.tables.iter().map(|table| ident(&table.name));
    let types = api.tables.iter().map(|table| ident(&table.type_name));
    quote! {
        #(#pointers)*
        #(#tables)*
        /// Every table. The loader dispatches through the first word of a handle, which points here.
        #[repr(C)]
        #[derive(Debug, Clone, Copy, Default)]
        pub struct ur_dditable_t { #(pub #members: #types),* }
    }
}
