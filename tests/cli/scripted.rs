//! An adapter whose answer to one optional query follows a script, from process to process.

use std::{fs, sync::LazyLock};

use urcts_spec::profile;

use crate::{Desk, library::refusing_short_buffers};

/// The case that follows the script.
pub const CASE: &str = "api/device/urDeviceGetInfo/info.GPU_EU_COUNT";
/// A case that passes, and runs after it.
pub const STEADY: &str = "api/device/urDeviceGetInfo/info.NAME";

impl Desk {
    /// A desk with that adapter as `lib.so`.
    pub fn scripted() -> Self {
        static LIBRARY: LazyLock<Vec<u8>> =
            LazyLock::new(|| fs::read(Desk::compiled_script().0.path().join("lib.so")).unwrap());
        let desk = Self::new();
        desk.write("lib.so", &*LIBRARY);
        desk
    }

    fn compiled_script() -> Self {
        let api = profile::read_trusted(urcts_api::PROFILE);
        let query = api.constant("UR_DEVICE_INFO_GPU_EU_COUNT").unwrap();
        let refusal = "return UR_RESULT_ERROR_UNSUPPORTED_ENUMERATION;";
        let adapter = refusing_short_buffers()
            .replace(refusal, "return scripted(query, room, value, size);")
            .replace(
                "static char objects",
                &format!("{}static char objects", include_str!("scripted.c")),
            );
        let desk = Self::new();
        desk.compile(
            "lib.so",
            &format!("#define UR_DEVICE_INFO_GPU_EU_COUNT {query}\n{adapter}"),
            &[],
        );
        desk
    }

    /// Runs `CASE` and `STEADY`. Each process that meets the query takes the next letter of `script`,
    /// whose last one stays: `p` passes, `s` skips, `f` and `g` fail with two codes, and `c` and `v`
    /// crash with two signals.
    #[track_caller]
    pub fn play(&self, script: &str, options: &str, status: i32) -> String {
        self.write("script", script);
        self.urcts(&format!("run {CASE} {STEADY} --adapter lib.so -j1 {options}"), status).out
    }
}
