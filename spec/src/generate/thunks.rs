//! Calls by name: each thunk turns a list of words into one function's real arguments.

use proc_macro2::TokenStream;
use quote::quote;

use super::{ident, tables::pointer_type};
use crate::{Api, Shape};

pub(super) fn generate(api: &Api) -> TokenStream {
    let arms = api.functions.values().map(|function| {
        let (name, pointer) = (&function.name, ident(&pointer_type(&function.name)));
        let arguments = function.params.iter().enumerate().map(|(at, param)| match api.shape(&param.ty) {
            Some(Shape::Record(_)) => quote!(pointee(words[#at])),
            _ => quote!(scalar(words[#at])),
        });
        quote!(#name => |entry, words| unsafe { scalar::<#pointer>(entry as u64)(#(#arguments),*) },)
    });
    quote! {
        /// The thunk of the function `name`.
        pub fn thunk(name: &str) -> Option<Thunk> {
            Some(match name {
                #(#arms)*
                _ => return None,
            })
        }
    }
}
