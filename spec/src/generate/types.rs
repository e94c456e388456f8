//! The Rust types. `prelude.rs` holds what they share.

use std::ffi::CString;

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::{declarations, ident, names, rust_type};
use crate::{
    Api, ArrayLength, CType, Callback, Enum, Macro, Record, TypeDef, enumerator_prefix,
    is_identifier,
};

pub(super) fn generate(api: &Api) -> TokenStream {
    let strings = api.macros.iter().filter_map(string_constant);
    let types = api.types.iter().map(|(name, definition)| {
        let ty = ident(name);
        match definition {
            TypeDef::Handle => quote!(handle!(#ty);),
            TypeDef::Alias(target) => {
                let target = rust_type(target);
                quote!(pub type #ty = #target;)
            }
            TypeDef::Callback(callback) => {
                let callback = function_pointer(callback);
                quote!(pub type #ty = Option<#callback>;)
            }
            TypeDef::Enum(definition) => enumeration(api, name, definition),
            TypeDef::Record(definition) => record(api, name, definition),
        }
    });
    quote!(#(#strings)* #(#types)*)
}

fn string_constant(definition: &Macro) -> Option<TokenStream> {
    let text = definition.value.strip_prefix('"')?.strip_suffix('"')?;
    let plain = is_identifier(&definition.name) && !text.contains(['"', '\\']);
    let value = Literal::c_string(&CString::new(text).ok().filter(|_| plain)?);
    let name = ident(&definition.name);
    Some(quote!(pub const #name: &CStr = #value;))
}

pub(super) fn function_pointer(callback: &Callback) -> TokenStream {
    let params = declarations(&callback.params);
    let returns = rust_type(&callback.returns);
    let returns = (callback.returns != CType::named("void")).then(|| quote!(-> #returns));
    quote!(unsafe extern "C" fn(#(#params),*) #returns)
}

fn enumeration(api: &Api, name: &str, enumeration: &Enum) -> TokenStream {
    let (ty, prefix) = (ident(name), enumerator_prefix(name));
    let texts = enumeration.enumerators.iter().map(|enumerator| &enumerator.name);
    let constants: Vec<_> = texts.clone().map(|text| ident(text)).collect();
    let values = enumeration.enumerators.iter().map(|e| Literal::u32_unsuffixed(e.value));
    let traits = match enumeration.mask {
        Some(mask) => quote!(flags!(#ty, #prefix, #mask);),
        None => quote!(enumeration!(#ty, #prefix, write_enum);),
    };
    let queries = info_query(api, enumeration).map(|body| quote!(impl InfoQuery for #ty { #body }));
    quote! {
        #[repr(transparent)]
        #[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
        pub struct #ty(pub u32);
        impl #ty {
            #(pub const #constants: Self = Self(#values);)*
            const NAMED: &[(&str, Self)] = &[#((#texts, Self::#constants)),*];
        }
        #traits
        #queries
    }
}

fn info_query(api: &Api, enumeration: &Enum) -> Option<TokenStream> {
    let arms = enumeration.enumerators.iter().filter_map(|enumerator| {
        let query = enumerator.query.as_ref()?;
        let (name, type_name, optional) =
            (ident(&enumerator.name), query.ty.to_string(), query.optional);
        let size = api.layout(&CType { array: None, ..query.ty.clone() })?.size;
        let count = match query.ty.array {
            None => quote!(Some(1)),
            Some(ArrayLength::Fixed(length)) => quote!(Some(#length)),
            Some(ArrayLength::Open) => quote!(None),
        };
        Some(quote!(Self::#name => (#type_name, #size, #count, #optional),))
    });
    let arms: Vec<_> = arms.collect();
    (!arms.is_empty()).then(|| {
        quote! {
            #[inline]
            fn declared(self) -> Option<Declared> {
                let (type_name, element_size, count, optional) = match self {
                    #(#arms)*
                    _ => return None,
                };
                Some(Declared { type_name, element_size, count, optional })
            }
        }
    })
}

fn record(api: &Api, name: &str, record: &Record) -> TokenStream {
    let ty = ident(name);
    let members = declarations(&record.members);
    let definition = if record.union {
        quote! {
            #[derive(Clone, Copy)]
            pub union #ty { #(pub #members),* }
            impl fmt::Debug for #ty {
                fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                    f.debug_struct(#name).finish_non_exhaustive()
                }
            }
        }
    } else {
        quote!(#[derive(Debug, Clone, Copy)] pub struct #ty { #(pub #members),* })
    };
    let zeroed = quote!(unsafe { core::mem::zeroed() });
    let (default, tagged) = match api.structure_type(name).map(|tag| ident(&tag.name)) {
        Some(tag) => (
            quote!(Self { stype: Self::STYPE, ..#zeroed }),
            quote! {
                impl Tagged for #ty {
                    const STYPE: ur_structure_type_t = ur_structure_type_t::#tag;
                    fn stype(&mut self) -> &mut ur_structure_type_t { &mut self.stype }
                }
            },
        ),
        None => (zeroed, quote!()),
    };
    // The suite reads and writes arguments by the model's layout, so the compiler must agree.
    let layout = api.layout(&CType::named(name)).expect("records are sized");
    let (size, align, offsets, fields) =
        (layout.size, layout.align, layout.offsets, names(&record.members));
    quote! {
        #[repr(C)]
        #definition
        impl Default for #ty {
            /// SAFETY: members are numbers, raw pointers and optional functions, all valid as zero.
            fn default() -> Self { #default }
        }
        #tagged
        const _: ([(); #size], [(); #align] #(, [(); #offsets])*) = (
            [(); size_of::<#ty>()],
            [(); align_of::<#ty>()]
            #(, [(); core::mem::offset_of!(#ty, #fields)])*
        );
    }
}
