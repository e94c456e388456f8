//! The adapter's side: a trait of typed entry points, the C shims over it, and their tables.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::{declarations, ident, names, rust_type};
use crate::{Api, Field, Function, Shape};

/// The functions of some groups form a trait, so that an adapter can keep them in a file of their own.
/// The last takes those of every other group.
const GROUPS: [(&[&str], &str); 22] = [
    (&["adapter"], "Adapter"),
    (&["platform"], "Platform"),
    (&["device"], "Device"),
    (&["context"], "Context"),
    (&["queue"], "Queue"),
    (&["event"], "Event"),
    (&["memory"], "Memory"),
    (&["usm"], "Usm"),
    (&["sampler"], "Sampler"),
    (&["program"], "Program"),
    (&["kernel"], "Kernel"),
    (&["enqueue"], "Enqueue"),
    (&["virtual_memory"], "VirtualMemory"),
    (&["exp_async_alloc"], "AsyncAlloc"),
    (&["exp_bindless_images"], "Bindless"),
    (&["exp_command_buffer"], "CommandBuffer"),
    (&["exp_graph"], "Graph"),
    (&["exp_inter_process_communication"], "Ipc"),
    (&["exp_memory_export"], "MemoryExport"),
    (&["exp_multi_device_compile", "exp_dynamic_link", "exp_usm_p2p"], "MultiDevice"),
    (
        &["exp_usm_context_memcpy", "exp_usm_host_alloc_register", "exp_usm_import_release"],
        "HostMemory",
    ),
    (&[], "Experimental"),
];

pub(super) fn generate(api: &Api) -> TokenStream {
    let functions = || api.functions.values().filter(|function| !function.loader_only);
    let traits: Vec<_> =
        GROUPS.iter().map(|(_, name)| format_ident!("{name}EntryPoints")).collect();
    let definitions = GROUPS.iter().zip(&traits).map(|((groups, _), name)| {
        let own = |function: &&Function| {
            let has_it = |groups: &[&str]| groups.contains(&function.group.as_str());
            has_it(groups) || (groups.is_empty() && !GROUPS.iter().any(|row| has_it(row.0)))
        };
        let methods = functions().filter(own).map(|function| {
            let (name, params) = (ident(&function.name), names(&function.params));
            let types = function.params.iter().map(|param| lift(api, function, param).0);
            quote! {
                unsafe fn #name(#(#params: #types),*) -> Result<(), Self::Error> {
                    Err(ur_result_t::ERROR_UNSUPPORTED_FEATURE.into())
                }
            }
        });
        quote!(pub trait #name: Boundary { #(#methods)* })
    });
    let shims = functions().map(|function| shim(api, function));
    let tables = api.tables.iter().map(|table| {
        let (name, ty) = (ident(&table.name), ident(&table.type_name));
        let members = table.slots.iter().map(|function| ident(&table.member(function)));
        let slots = table.slots.iter().map(|function| ident(function));
        quote!(#name: #ty { #(#members: Some(shims::#slots::<E>)),* })
    });
    let getters: Vec<_> = api.tables.iter().map(|table| table.getter()).collect();
    let exports = getters.iter().map(|getter| ident(getter));
    let members: Vec<_> = api.tables.iter().map(|table| ident(&table.name)).collect();
    quote! {
        /// Every function of an adapter. A method is called only with arguments that break no rule,
        /// and one that is left out answers `UR_RESULT_ERROR_UNSUPPORTED_FEATURE`.
        ///
        /// Each is `unsafe` to call: the caller must keep to the spec, as an application does. No type
        /// says whose a handle is, that it is not yet released, or that a native handle or a pointer
        /// in a struct is good.
        pub trait EntryPoints: #(#traits)+* {}

        impl<E: #(#traits)+*> EntryPoints for E {}

        #(#definitions)*

        mod shims {
            use super::*;
            #(#shims)*
        }

        /// The dispatch tables of `E`.
        pub const fn tables<E: EntryPoints>() -> ur_dditable_t {
            ur_dditable_t { #(#tables),* }
        }

        /// The table getter that a library of `E` exports as `name`.
        pub fn getter<E: EntryPoints>(name: &str) -> Option<Getter> {
            Some(match name {
                #(#getters => {
                    unsafe extern "C" fn get<E: EntryPoints>(version: ur_api_version_t, table: *mut c_void) -> ur_result_t {
                        unsafe { fill(version, table, const { tables::<E>().#members }) }
                    }
                    get::<E>
                })*
                _ => return None,
            })
        }

        /// Exports the table getters of an `EntryPoints` type from a `cdylib`.
        #[macro_export]
        macro_rules! export_adapter {
            ($adapter:ty) => {
                $crate::export_getters!($adapter; #(#exports)*);
            };
        }
    }
}

fn shim(api: &Api, function: &Function) -> TokenStream {
    let (name, params, raw) =
        (ident(&function.name), declarations(&function.params), names(&function.params));
    let text = &function.name;
    let lifted = function.params.iter().map(|param| lift(api, function, param).1);
    quote! {
        pub unsafe extern "C" fn #name<E: EntryPoints>(#(#params),*) -> ur_result_t {
            unsafe {
                if E::CHECKS && let Err(code) = checks::#name(#(#raw),*) {
                    return refuse::<E>(#text, code);
                }
                enter::<E>(#text, || E::#name(#(#lifted),*))
            }
        }
    }
}

/// The safe type that the annotations justify for a parameter, and the expression that makes it.
fn lift(api: &Api, function: &Function, param: &Field) -> (TokenStream, TokenStream) {
    let (name, ty, notes) = (ident(&param.name), &param.ty, &param.notes);
    let raw = (rust_type(ty), quote!(#name));
    let nullable = notes.optional || notes.nocheck;
    let maybe = |ty: TokenStream, option: TokenStream| match nullable {
        true => (quote!(Option<#ty>), option),
        false => (ty, quote!(#option.unwrap_unchecked())),
    };
    let sibling = |name: &String| function.position(name).map(|_| ident(name));
    if api.shape(ty) == Some(Shape::Handle) {
        let handle = raw.0;
        return maybe(quote!(Given<'_, #handle>), quote!(Given::new(#name)));
    }
    if ty.is_string() {
        return maybe(quote!(&CStr), quote!(string(#name)));
    }
    if !ty.is_pointer() {
        return raw;
    }
    let element = rust_type(&ty.element());
    let count = notes.count.as_ref().and_then(sibling);
    match (api.shape(&ty.element()), notes.output, count) {
        (Some(Shape::Void), true, _)
            if let Some(size) = notes.typename.as_ref().and_then(|n| sibling(&n.1)) =>
        {
            (quote!(OutSlice<'_, u8>), quote!(OutSlice::new(#name.cast(), #size as usize)))
        }
        (Some(Shape::Void), ..) => raw,
        (_, true, _) if ty.is_const && ty.pointers == 1 => raw,
        (_, true, Some(count)) => {
            (quote!(OutSlice<'_, #element>), quote!(OutSlice::new(#name, #count as usize)))
        }
        (Some(Shape::Signed(1)), true, None) => raw,
        (_, true, None) => (quote!(Out<'_, #element>), quote!(Out::new(#name))),
        (Some(Shape::Handle), false, Some(count)) => {
            (quote!(&[Option<Given<'_, #element>>]), quote!(slice(#name.cast(), #count as usize)))
        }
        (_, false, Some(count)) => (quote!(&[#element]), quote!(slice(#name, #count as usize))),
        (Some(Shape::Record(_)), false, None) => maybe(quote!(&#element), quote!(#name.as_ref())),
        _ => raw,
    }
}
