//! A sound adapter, with the one defect that the variable `URCTS_DEFECT` names.
//!
//! Every function of the spec has a generated shim, which turns its arguments into a `Call` and
//! hands that to the defect or else to the sound adapter. A defect is a closure in `defects/`, along
//! with the cases that must catch it.

mod call;
mod defects;
mod loader;
mod synthetic;

use std::{env, fs::File, mem, sync::OnceLock};

pub use defects::{Catch, Defect, all, hazards::HANGING};

/// The variable that names the defect. Unset or empty, there is none.
pub const DEFECT: &str = "URCTS_DEFECT";
/// The variable that names a file on which each process that loads the library, and each fork of
/// such a process, holds a shared lock for as long as it lives.
pub const PRESENCE: &str = "URCTS_PRESENCE";

#[doc(hidden)]
#[allow(nonstandard_style, unused, clippy::all, reason = "generated, with C's names")]
#[allow(clippy::undocumented_unsafe_blocks, reason = "each passes on its caller's contract")]
pub mod shims {
    use std::ffi::*;

    use urcts_api::{self as bindings, *};

    use crate::{
        call::{Function, intercept, word},
        synthetic::Synthetic,
    };

    static SOUND: ur_dditable_t = entry::tables::<urcts_adapter_core::Adapter<Synthetic>>();

    mod rules {
        include!(concat!(env!("OUT_DIR"), "/rules.rs"));
    }

    include!(concat!(env!("OUT_DIR"), "/shims.rs"));
}

static PLANTED: OnceLock<Defect> = OnceLock::new();

#[used]
#[unsafe(link_section = ".init_array")]
static CONSTRUCTOR: extern "C" fn() = plant;

extern "C" fn plant() {
    if let Some(path) = env::var_os(PRESENCE) {
        let file = File::open(path).expect("the presence file exists");
        file.lock_shared().expect("the presence file can be locked");
        mem::forget(file);
    }
    let Some(name) = env::var(DEFECT).ok().filter(|name| !name.is_empty()) else { return };
    let defect = all().into_iter().chain(defects::hazards::all()).find(|d| d.name == name);
    let defect = defect.unwrap_or_else(|| panic!("{DEFECT} is `{name}`, which is no defect"));
    (PLANTED.get_or_init(|| defect).on_load)();
}
