//! Importing host memory for faster copies.

use super::prelude::*;

#[distributed_slice(FEATURES)]
static FEATURE: Feature =
    Feature::new("exp_usm_import_release", &[(unadvertised("import of host memory"), All)]);
