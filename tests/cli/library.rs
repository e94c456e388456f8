//! Small libraries, compiled on the spot.

use std::process::Command;

use urcts_spec::{Api, bundled, profile};

use crate::Desk;

const IMPLEMENTED: [&str; 4] = ["urAdapterGet", "urPlatformGet", "urDeviceGet", "urDeviceGetInfo"];

/// The source of an adapter whose getters leave the last `unwritten(table)` slots alone.
pub fn source(revision: &str, devices: u32, unwritten: impl Fn(&str) -> usize) -> String {
    let api =
        bundled::release(revision).unwrap_or_else(|| profile::read_trusted(urcts_api::PROFILE));
    let mut text = format!("#define DEVICES {devices}\n");
    text += &format!("#define LISTS_ADAPTERS {}\n", u8::from(revision == "2025.2"));
    for name in [
        "UR_DEVICE_INFO_NAME",
        "UR_RESULT_ERROR_UNSUPPORTED_ENUMERATION",
        "UR_RESULT_ERROR_UNSUPPORTED_FEATURE",
    ] {
        text += &format!("#define {name} {}\n", api.constant(name).unwrap());
    }
    let entry = |name: &str| if IMPLEMENTED.contains(&name) { name } else { "unsupported" }.into();
    text + include_str!("adapter.c") + &getters(&api, unwritten, entry)
}

/// The functions that fill the tables, with the `entry` of each slot but the last `unwritten(table)`.
pub fn getters(
    api: &Api,
    unwritten: impl Fn(&str) -> usize,
    entry: impl Fn(&str) -> String,
) -> String {
    let mut text = String::new();
    for table in &api.tables {
        text += &format!("int {}(int version, void **table) {{\n", table.getter());
        let written = table.slots.len().saturating_sub(unwritten(&table.name));
        for (slot, name) in table.slots[..written].iter().enumerate() {
            text += &format!("  table[{slot}] = {};\n", entry(name));
        }
        text += "  return 0;\n}\n";
    }
    text
}

/// The source of an adapter whose one query passes its case.
pub fn refusing_short_buffers() -> String {
    let api = profile::read_trusted(urcts_api::PROFILE);
    let code = api.constant("UR_RESULT_ERROR_INVALID_SIZE").unwrap();
    let refusal = "if (value && room < 6) return UR_RESULT_ERROR_INVALID_SIZE;\nif (value)";
    let adapter = source("main", 1, |_| 0).replace("if (value && room >= 6)", refusal);
    format!("#define UR_RESULT_ERROR_INVALID_SIZE {code}\n{adapter}")
}

impl Desk {
    /// Compiles `source` to the shared library `name`.
    pub fn compile(&self, name: &str, source: &str, flags: &[&str]) {
        self.write("library.c", source);
        let mut cc = Command::new("cc");
        cc.args(["-shared", "-fPIC", "library.c", "-o", name]).args(flags).current_dir(&self.0);
        assert!(cc.status().unwrap().success());
    }

    /// A desk with `lib.so`, an adapter with whole tables.
    pub fn with_adapter(revision: &str, devices: u32) -> Self {
        let desk = Self::new();
        desk.compile("lib.so", &source(revision, devices, |_| 0), &[]);
        desk
    }

    /// A desk with `lib.so`, an adapter that runs `statements` of C++ when it is asked for the query of
    /// [`ACTING`].
    pub fn acting(statements: &str, flags: &[&str]) -> Self {
        let api = profile::read_trusted(urcts_api::PROFILE);
        let query = api.constant("UR_DEVICE_INFO_GPU_EU_COUNT").unwrap();
        let name = "  const char *name = device";
        let hook = format!("  void act(void);\n  if (query == {query}) act();\n{name}");
        let desk = Self::new();
        let headers =
            ["cstdio", "cstdlib", "stdexcept", "thread"].map(|it| format!("#include <{it}>\n"));
        let act = format!(
            "{}namespace adapter {{ void work(int size) {{ {statements} }} }}\n\
             extern \"C\" void act() {{ adapter::work(8); }}\n",
            headers.concat()
        );
        desk.write("act.cpp", act);
        let source = refusing_short_buffers().replace(name, &hook);
        desk.compile("lib.so", &source, &[&["act.cpp", "-lstdc++"], flags].concat());
        desk
    }
}

/// The case in which an [acting](Desk::acting) adapter acts.
pub const ACTING: &str = crate::scripted::CASE;
