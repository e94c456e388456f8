//! A sound adapter, with the one defect that the variable `URCTS_DEFECT` names.
//!
//! Every function of the spec has a generated shim, which turns its arguments into a `Call` and
//! hands that to the defect or else to the sound adapter. A defect is a closure in `defects/`, along
//! with the cases that must catch it.

mod call;
mod defects;
mod lacks;
mod loader;
mod synthetic;

use std::{
    collections::HashSet,
    env,
    fs::File,
    io::Write,
    mem,
    sync::{LazyLock, Mutex, OnceLock},
};

pub use defects::{Catch, Defect, all, hazards::HANGING, leaks::lookalikes};
pub use lacks::{NULL_SLOTS, STUBS};

/// The variable that names the defect, or a batch of them. Unset or empty, there is none.
pub const DEFECT: &str = "URCTS_DEFECT";
/// The variable that names a file on which each process that loads the library, and each fork of
/// such a process, holds a shared lock for as long as it lives.
pub const PRESENCE: &str = "URCTS_PRESENCE";
/// The variable that names a file, to which each function that succeeds adds its name.
pub const SERVED: &str = "URCTS_SERVED";

#[doc(hidden)]
#[allow(nonstandard_style, unused, clippy::all, reason = "generated, with C's names")]
#[allow(clippy::undocumented_unsafe_blocks, reason = "each passes on its caller's contract")]
pub mod shims {
    use std::ffi::*;

    use urcts_api::{self as bindings, *};

    use crate::{
        call::{Function, intercept, word},
        defects::checks_the_version,
        lacks::has_slot,
        synthetic::Synthetic,
    };

    static SOUND: ur_dditable_t = entry::tables::<urcts_adapter_core::Adapter<Synthetic>>();

    mod rules {
        include!(concat!(env!("OUT_DIR"), "/rules.rs"));
    }

    include!(concat!(env!("OUT_DIR"), "/shims.rs"));
}

static PLANTED: OnceLock<Vec<Defect>> = OnceLock::new();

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
    let defects = PLANTED.get_or_init(|| defects::named(&name));
    assert!(!defects.is_empty(), "{DEFECT} is `{name}`, which is no defect");
    defects.iter().for_each(|defect| (defect.on_load)());
}

fn note_served(function: &'static str) {
    type Log = (File, HashSet<&'static str>);
    static LOG: LazyLock<Option<Mutex<Log>>> = LazyLock::new(|| {
        let file = File::options().append(true).open(env::var_os(SERVED)?);
        Some(Mutex::new((file.expect("the file of served functions exists"), HashSet::new())))
    });
    if let Some((file, noted)) = LOG.as_ref().map(|log| log.lock().unwrap()).as_deref_mut()
        && noted.insert(function)
    {
        file.write_all(format!("{function}\n").as_bytes()).expect("the file is writable");
    }
}
