//! The attributes that declare written cases. They are of use only inside urcts's suites.

use proc_macro::TokenStream;
use quote::quote;
use syn::{
    Expr, FnArg, Ident, ItemFn, Token,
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
/// documentation is what `urcts explain` prints. The subject is a value that implements `Subject`
/// for such a function: an entry point, a kernel function, or a table with a case for each row.
#[proc_macro_attribute]
pub fn case(arguments: TokenStream, function: TokenStream) -> TokenStream {
    let Arguments { subject, ground } = parse_macro_input!(arguments);
    let function = parse_macro_input!(function as ItemFn);
    let name = &function.sig.ident;
    let documentation = function.attrs.iter().filter(|it| it.path().is_ident("doc"));
    let lines = documentation.filter_map(|it| Some(&it.meta.require_name_value().ok()?.value));
    let parameters = function.sig.inputs.iter().filter_map(|parameter| match parameter {
        FnArg::Typed(typed) => Some(&typed.ty),
        FnArg::Receiver(_) => None,
    });
    quote! {
        #function

        const _: () = {
            use crate::declare::{self, Compute, Subject as _};
            use urcts_target::entry_points::*;

            #[linkme::distributed_slice(declare::DECLARED)]
            fn register(catalogue: &mut declare::Catalogue<'_>) {
                let heading = declare::Heading {
                    name: stringify!(#name),
                    description: concat!(#(#lines),*),
                    ground: declare::Ground::#ground,
                };
                #subject.declare(catalogue, heading, #name as fn(#(#parameters),*) -> _);
            }
        };
    }
    .into()
}

/// `#[cases]` marks a function that takes the `Catalogue`, and adds a table of cases to it.
#[proc_macro_attribute]
pub fn cases(_: TokenStream, function: TokenStream) -> TokenStream {
    let function = parse_macro_input!(function as ItemFn);
    quote!(#[linkme::distributed_slice(crate::declare::DECLARED)] #function).into()
}
