//! What bindgen and a C compiler make of released headers, and of ours.

use std::{collections::BTreeSet, fs, path::PathBuf};

use rstest::rstest;
use urcts_spec::{
    Api, CType, TypeDef, bundled, compare::differences, enumerator_prefix, headers, profile,
};

use crate::common::{generated, run_c, run_rust};

/// Where our model of upstream's `main` differs from release 2026.2.1.
const SINCE_2026_2: [&str; 6] = [
    // Upstream has changed these.
    "Type ur_exp_image_user_pitch_desc_t: absent -> 32 bytes { ur_structure_type_t stype @0; \
     const void* pNext @8; size_t rowPitch @16; size_t slicePitch @24 }",
    "Value UR_STRUCTURE_TYPE_EXP_IMAGE_USER_PITCH_DESC: absent -> 8201",
    "Mask UR_KERNEL_LAUNCH_PROPERTIES_FLAGS_MASK: 0xffffff80 -> 0xfffffff0",
    // Upstream's generator does not take `void *`, with its space, for a pointer. We do.
    "Rule urIPCGetMemHandleExp pMem-null: absent -> ERROR_INVALID_NULL_POINTER",
    "Rule urMemoryExportExportMemoryHandleExp pMem-null: absent -> ERROR_INVALID_NULL_POINTER",
    "Rule urMemoryExportExportMemoryHandleExp pMemHandleRet-null: absent -> \
     ERROR_INVALID_NULL_POINTER",
];

fn released(version: &str) -> PathBuf {
    urcts_testkit::runtime(&format!("headers-{version}/unified-runtime"))
}

fn changes(old: &Api, new: &Api) -> Vec<String> {
    differences(old, new).iter().map(ToString::to_string).collect()
}

#[test]
#[ignore = "needs `cargo xtask interop`"]
fn the_latest_release_agrees_with_our_model() {
    let theirs = headers::import(&released("2026.2.1")).unwrap();
    assert_eq!(changes(&theirs, &bundled::spec().unwrap().api), SINCE_2026_2);
}

/// With no model in between: cc measures Intel's headers, and rustc our bindings.
#[test]
#[ignore = "needs `cargo xtask interop`"]
fn the_latest_release_agrees_with_our_compiled_bindings() {
    let (ours, theirs) = (bundled::spec().unwrap().api, bundled::release("2026.2").unwrap());
    let offset = |ty: &str, member: &str| {
        let escaped = urcts_spec::generate::ident(member);
        (format!("offsetof({ty}, {member})"), format!("std::mem::offset_of!({ty}, {escaped})"))
    };
    let size = |ty: &str| (format!("sizeof({ty})"), format!("size_of::<{ty}>()"));
    let mut facts = Vec::new();
    for (name, definition) in theirs.types.iter() {
        assert!(ours.layout(&CType::named(name)).is_some(), "{name}");
        facts.push(size(name));
        match definition {
            TypeDef::Record(r) => facts.extend(r.members.iter().map(|m| offset(name, &m.name))),
            TypeDef::Enum(enumeration) => {
                let values = enumeration.enumerators.iter().map(|e| {
                    let constant = urcts_spec::generate::ident(&e.name);
                    (enumerator_prefix(name) + &e.name, format!("{name}::{constant}.0 as usize"))
                });
                facts.extend(values);
            }
            _ => {}
        }
    }
    for table in &theirs.tables {
        facts.extend([size(&table.type_name), offset("ur_dditable_t", &table.name)]);
        facts.extend(table.slots.iter().map(|f| offset(&table.type_name, &table.member(f))));
    }

    let folder = generated(&ours);
    let list: String = facts.iter().map(|(_, rust)| format!("{rust},\n")).collect();
    let program =
        format!("use bindings::*; fn main() {{ for n in [{list}] {{ println!(\"{{n}}\") }} }}");
    let rust = run_rust(folder.path(), &program);
    let intel = released("2026.2.1");
    for header in ["ur_api.h", "ur_ddi.h"] {
        let text = fs::read_to_string(intel.join(header)).unwrap();
        let text = text
            .replace("\"unified-runtime/", "\"")
            .replace("<unified-runtime/ur_api.h>", "\"ur_api.h\"");
        fs::write(folder.path().join(header), format!("#pragma GCC system_header\n{text}"))
            .unwrap();
    }
    let prelude =
        "#include <stdbool.h>\n#pragma GCC diagnostic ignored \"-Wdeprecated-declarations\"\n";
    fs::write(folder.path().join("ur_checks.h"), prelude).unwrap();
    let prints: String =
        facts.iter().map(|(c, _)| format!("printf(\"%zu\\n\", (size_t){c});\n")).collect();
    let c = run_c(folder.path(), &format!("int main(void) {{ {prints} }}"));
    assert!(facts.len() > 1500 && c.lines().count() == facts.len());
    for ((c, rust), (fact, _)) in c.lines().zip(rust.lines()).zip(&facts) {
        assert_eq!(c, rust, "{fact}");
    }
}

#[rstest]
#[case("2026.2", "2026.2.1")]
#[case("2026.1", "2026.1.2")]
#[case("2026.0", "2026.0.0")]
#[ignore = "needs `cargo xtask interop`"]
fn a_committed_profile_is_a_fresh_import(#[case] name: &str, #[case] version: &str) {
    let fresh = profile::write(&headers::import(&released(version)).unwrap());
    assert!(bundled::RELEASES.contains(&(name, &fresh)), "import spec/abi/{name}.json again");
}

/// Releases before 2026.0 have only the list, and this one has both.
#[test]
#[ignore = "needs `cargo xtask interop`"]
fn the_list_of_functions_gives_the_same_tables_as_the_header() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["ur_api.h", "ur_api_funcs.def"] {
        fs::copy(released("2026.0.0").join(name), folder.path().join(name)).unwrap();
    }
    let listed = profile::write(&headers::import(folder.path()).unwrap());
    assert!(bundled::RELEASES.contains(&("2026.0", &listed)));
}

#[test]
#[ignore = "needs `cargo xtask interop`"]
fn our_own_headers_import_to_the_same_model() {
    let api = bundled::spec().unwrap().api;
    let imported = headers::import(generated(&api).path()).unwrap();
    assert_eq!(changes(&api, &imported), [""; 0]);
    // No caller can tell that a value is deprecated, so `changes` leaves it out.
    let deprecated = |api: &Api| {
        let all = api.enumerations().flat_map(|(_, enumeration)| &enumeration.enumerators);
        BTreeSet::from_iter(all.filter(|it| it.deprecated).map(|it| it.name.clone()))
    };
    assert_eq!(deprecated(&imported), deprecated(&api));
}
