//! Writes a typed method of `Target`, and a constant, for each function of the spec, and the
//! releases' profiles. Compiles the guard around each call.

use std::{env, error::Error, fs, path::PathBuf};

use proc_macro2::TokenStream;
use quote::quote;
use urcts_spec::{
    Api, Shape, TypeDef, bundled,
    generate::{ident, rust, rust_type},
    profile,
};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=src/os/guard.c");
    cc::Build::new()
        .file("src/os/guard.c")
        .flag("-fexceptions")
        .flag("-fno-lto")
        .compile("urcts_guard");
    let (api, out) = (bundled::for_build(), PathBuf::from(env::var("OUT_DIR")?));
    for file in [rust("calls.rs", methods(&api)), rust("entry_points.rs", entry_points(&api))] {
        fs::write(out.join(file.name), file.text)?;
    }
    // Applying the overlay here spares every worker that work.
    let profiles = bundled::RELEASES.iter().filter_map(|(name, _)| {
        let text = profile::write(&bundled::release(name)?);
        Some(quote!((#name, #text)))
    });
    Ok(fs::write(out.join("releases.rs"), quote!(&[#(#profiles),*]).to_string())?)
}

/// A constant for each function, by which a case names its subject.
fn entry_points(api: &Api) -> TokenStream {
    let constants = api.functions.keys().map(|text| {
        let name = ident(text);
        quote!(pub const #name: EntryPoint = EntryPoint(#text);)
    });
    quote!(#(#constants)*)
}

fn methods(api: &Api) -> TokenStream {
    let methods = api.functions.values().map(|function| {
        let (text, name) = (&function.name, ident(&function.name));
        let (params, args): (Vec<_>, Vec<_>) = function
            .params
            .iter()
            .map(|param| {
                let (name, ty) = (ident(&param.name), rust_type(&param.ty));
                let by_value = quote!(#name: #ty);
                match api.shape(&param.ty) {
                    Some(Shape::Pointer) => (quote!(#name: impl Pointer<#ty>), quote!(#name.arg())),
                    Some(Shape::Record(_)) => (by_value, quote!(Arg::input(&#name))),
                    Some(Shape::Enum(_)) => (by_value, quote!(Arg::Enum(#name.0))),
                    Some(Shape::Handle) => (by_value, quote!(Arg::Word(#name.0 as u64))),
                    Some(Shape::Float(_)) => (by_value, quote!(Arg::Word(#name.to_bits().into()))),
                    Some(Shape::Callback) => {
                        (by_value, quote!(Arg::Word(#name.map_or(0, |f| f as usize as u64))))
                    }
                    _ => (by_value, quote!(Arg::Word(#name as u64))),
                }
            })
            .unzip();
        quote! {
            pub fn #name(&self, #(#params),*) -> Step<Reply> {
                self.call(#text, &[#(#args),*])
            }
        }
    });
    let words = api.types.iter().filter_map(|(name, definition)| {
        let name = ident(name);
        matches!(definition, TypeDef::Handle | TypeDef::Enum(_)).then(
            || quote!(impl Word for #name { fn from_word(word: u64) -> Self { Self(word as _) } }),
        )
    });
    quote!(impl Target { #(#methods)* } #(#words)*)
}
