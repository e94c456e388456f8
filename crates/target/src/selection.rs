//! What to test, and what was found there.

use std::{
    env,
    ffi::OsString,
    fmt,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use crate::{BuiltIn, KernelCompiler};

/// A library and how to treat it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Selection {
    pub library: Library,
    /// The user's word on its revision: a bundled name, a profile file or a spec folder.
    pub abi: Option<String>,
    /// The profile of that folder, once it has been [read](Self::compile_abi).
    pub compiled_abi: Option<PathBuf>,
    /// With a case's ID, it decides that case's random numbers.
    pub seed: u64,
    pub effort: Effort,
    /// It takes the place of every other way to give the device a kernel.
    pub kernel_compiler: Option<KernelCompiler>,
    /// Where workers record their calls, if they are to.
    pub trace: Option<crate::trace::Destination>,
}

/// How much the `compute` cases try.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Effort {
    pub depth: Depth,
    /// The only vector width to try, if not all.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub width: Option<u8>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Depth {
    /// Special values and a seeded sample.
    #[default]
    Quick,
    /// Every input where there are at most 2^32, and otherwise a large sample.
    Full,
}

impl Effort {
    pub const WIDTHS: [u8; 6] = [1, 2, 3, 4, 8, 16];
}

impl Selection {
    /// Fixed, so that two runs agree unless the user asks for other numbers.
    pub const DEFAULT_SEED: u64 = 0;

    pub fn new(library: Library) -> Self {
        Self {
            library,
            abi: None,
            compiled_abi: None,
            seed: Self::DEFAULT_SEED,
            effort: Effort::default(),
            kernel_compiler: None,
            trace: None,
        }
    }
}

/// Paths are `OsString`s because those serialize whatever their bytes.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Library {
    BuiltIn(String),
    Adapter(OsString),
    Loader { path: OsString, layers: Vec<String> },
}

impl Library {
    /// A built-in adapter if `text` is a bare word, and otherwise a file.
    pub fn adapter(text: &Path, built_in: &[BuiltIn]) -> Self {
        let is_built_in = |word: &str| built_in.iter().any(|adapter| adapter.name == word);
        match text.to_str() {
            Some(word) if is_built_in(word) || !(word.contains(['/', '.']) || text.exists()) => {
                Self::BuiltIn(word.to_owned())
            }
            _ => Self::Adapter(text.into()),
        }
    }

    /// The layers that the options have named.
    pub fn layers(&self) -> &[String] {
        match self {
            Self::Loader { layers, .. } => layers,
            _ => &[],
        }
    }

    /// Whether a layer checks the backticked rules, so that none may go unchecked.
    pub fn validates(&self) -> bool {
        self.checks_with("UR_LAYER_PARAMETER_VALIDATION")
    }

    /// Whether a layer counts references, and prints those that are left.
    pub fn checks_leaks(&self) -> bool {
        self.checks_with("UR_LAYER_LEAK_CHECKING")
    }

    /// Whether this part of the validation layer is on.
    pub fn checks_with(&self, layer: &str) -> bool {
        let Self::Loader { layers, .. } = self else { return false };
        let from_environment = env::var("UR_ENABLE_LAYERS").unwrap_or_default();
        let mut layers = layers.iter().map(String::as_str).chain(from_environment.split(','));
        layers.any(|name| [layer, "UR_LAYER_FULL_VALIDATION"].contains(&name))
    }
}

impl fmt::Display for Library {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BuiltIn(name) => name.fmt(f),
            Self::Adapter(path) | Self::Loader { path, .. } => PathBuf::from(path).display().fmt(f),
        }
    }
}

/// One device of a library: a target of the result file.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Description {
    pub library: String,
    pub layers: Vec<String>,
    pub abi: String,
    pub backend: String,
    pub platform: String,
    pub device: String,
    pub driver: String,
    /// A `ur_device_type_t` in lower case, if the device tells.
    pub device_type: Option<String>,
    /// The indices of its adapter, its platform and itself.
    pub position: [usize; 3],
}

/// A library's devices.
#[derive(Debug, Serialize, Deserialize)]
pub struct Discovery {
    pub targets: Vec<Description>,
    /// What kept some of its adapters or platforms from listing any.
    pub obstacles: Vec<String>,
    /// What should have listed devices and has not: an adapter library that a loader was told to load,
    /// or an adapter or a platform whose listing call fails.
    pub unlisted: Vec<String>,
    pub has_an_empty_adapter: bool,
}
