//! The attribute that declares a written case. It is of use only inside urcts's suites.

use proc_macro::TokenStream;
use quote::quote;
use syn::{
    Expr, Ident, ItemFn, Token,
    parse::{Parse, ParseStream},
    parse_macro_input,
};

struct Arguments {
    subject: Expr,
    ground: Ident,
}

impl Parse for Arguments {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let (subject, _): (_, Token![,]) = (input.parse()?, input.parse()?);
        Ok(Self { subject, ground: input.parse()? })
    }
}

/// `#[case(SUBJECT, GROUND)]` makes a function a case.
///
/// The function's name ends the case's ID, its parameter says what the case needs, and its
/// documentation is what `urcts explain` prints. The subject is a value that has a `declare` method
/// for such a function: an entry point, a kernel function, or a table with a case for each row.
#[proc_macro_attribute]
pub fn case(arguments: TokenStream, function: TokenStream) -> TokenStream {
    let Arguments { subject, ground } = parse_macro_input!(arguments);
    let function = parse_macro_input!(function as ItemFn);
    let name = &function.sig.ident;
    let documentation = function.attrs.iter().filter(|it| it.path().is_ident("doc"));
    let lines = documentation.filter_map(|it| Some(&it.meta.require_name_value().ok()?.value));
    quote! {
        #function

        const _: () = {
            use crate::suites::declare::{self, subjects::*};

            #[linkme::distributed_slice(declare::DECLARED)]
            fn register(catalogue: &mut declare::Catalogue<'_>) {
                let heading = declare::Heading {
                    name: stringify!(#name),
                    summary: concat!(#(#lines),*),
                    ground: declare::Ground::#ground,
                };
                #subject.declare(catalogue, heading, #name);
            }
        };
    }
    .into()
}
