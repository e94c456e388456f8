//! What the releases of 2025 say in other words.

use std::{ffi::c_void, sync::LazyLock};

use urcts_api::ur_result_t;
use urcts_spec::{Api, Enum, Enumerator, Function, compare::same_declaration};

use crate::{Arg, Reply, Target, outcome::Step};

/// The enumerators that cases use and that have had another name: type, name and former name.
const RENAMED: [(&str, &str, &str); 3] = [
    ("ur_device_info_t", "IMAGE_SUPPORT", "IMAGE_SUPPORTED"),
    ("ur_device_info_t", "HOST_PIPE_READ_WRITE_SUPPORT", "HOST_PIPE_READ_WRITE_SUPPORTED"),
    ("ur_usm_migration_flags_t", "HOST_TO_DEVICE", "DEFAULT"),
];

/// The enumerator that another revision calls `name`.
pub(super) fn counterpart<'a>(
    own: &'a Enum,
    type_name: &str,
    name: &str,
) -> Option<&'a Enumerator> {
    own.named(name).or_else(|| {
        let mut renamed = RENAMED.into_iter().filter(|(ty, ..)| *ty == type_name);
        let (_, now, former) = renamed.find(|&(_, now, former)| name == now || name == former)?;
        own.named(now).or_else(|| own.named(former))
    })
}

pub(super) const PLATFORM_GET: &str = "urPlatformGet";

static RELEASE_2025_2: LazyLock<Api> =
    LazyLock::new(|| crate::revision::release("2025.2").expect("that release is bundled"));

/// `urPlatformGet` as it was when it took a list of adapters.
fn listing() -> &'static Function {
    &RELEASE_2025_2.functions[PLATFORM_GET]
}

/// Whether `api` declares `urPlatformGet` as [`listing`] does.
pub(super) fn lists_adapters(api: &Api) -> bool {
    api.functions.get(PLATFORM_GET).is_some_and(|own| own.position("phAdapters").is_some())
        && same_declaration(&RELEASE_2025_2, api, listing())
}

impl Target {
    /// Makes today's call of `urPlatformGet` with a list of one adapter. No device is found without it.
    pub(super) fn list_platforms(&self, address: usize, args: &[Arg<'_>]) -> Step<Reply> {
        type Listing = unsafe extern "C-unwind" fn(u64, u32, u32, u64, u64) -> ur_result_t;
        let adapters = [args[0].word() as *const c_void];
        let args = [&[Arg::input(&adapters), Arg::Word(1)], &args[1..]].concat();
        self.invoke(listing(), &args, |words| {
            // SAFETY: `lists_adapters` has seen that the revision declares the function so.
            unsafe {
                let function = std::mem::transmute::<usize, Listing>(address);
                function(words[0], words[1] as u32, words[2] as u32, words[3], words[4])
            }
        })
    }
}
