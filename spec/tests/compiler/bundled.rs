//! The committed spec and profiles.

use std::path::Path;

use rstest::rstest;
use urcts_spec::{Spec, bundled, generate, profile};

#[test]
fn the_spec_has_every_function_and_rule() {
    let Spec { api, warnings, .. } = bundled::spec().unwrap();
    assert_eq!(api.functions.len(), 251);
    let core = api.functions.values().filter(|function| !function.name.ends_with("Exp"));
    assert_eq!(core.map(|function| api.rules(function).len()).sum::<usize>(), 513);
    assert_eq!(warnings.to_string(), "");
}

#[test]
fn the_facts_of_the_facts_are_the_same() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("api");
    for file in bundled::spec().unwrap().facts() {
        let committed = std::fs::read_to_string(folder.join(&file.name)).unwrap();
        assert!(file.text == committed && Spec::is_facts(&committed), "{}", file.name);
    }
}

#[test]
fn facts_drop_the_prose_and_nothing_else() {
    let spec = crate::parse(crate::SMALL).unwrap();
    let facts = &spec.facts()[0].text;
    assert_eq!(crate::parse(facts).unwrap().api, spec.api);
    assert!(["moon", "a number", "its name", "small spec"].iter().all(|p| !facts.contains(p)));
}

#[test]
fn the_profiles_pass_the_checks_for_anyones() {
    for (name, text) in bundled::RELEASES {
        assert!(Some(profile::read(text).unwrap()) == bundled::release(name), "{name}");
    }
}

#[rstest]
#[case("\"format\":1", "\"format\":2", "has format 2")]
#[case("\"tables\"", "tables", "line ")]
#[case("uint64_t", "uint65_t", "`uint65_t` has no known size")]
#[case("\"ROUND\"", "\"RO\\nUND\"", "not a valid name at line")]
#[case("a == 0", "c == 0", "`c` is neither")]
#[case("\"code\":\"ERROR_", "\"code\":\"", "no result code")]
#[case("\"slots\":[\"ur", "\"slots\":[\"", "not declared")]
fn a_damaged_profile_is_refused(#[case] old: &str, #[case] new: &str, #[case] cause: &str) {
    let text = profile::write(&crate::parse(crate::SMALL).unwrap().api).replacen(old, new, 1);
    let error = profile::read(&text).map(drop).unwrap_err().to_string();
    assert!(error.contains(cause), "{error}");
}

/// An import of the header learns only from these tags which queries an adapter may refuse.
#[rstest]
#[case("UR_DEVICE_INFO_BFLOAT16", "[ur_bool_t][deprecated-value]")]
#[case("UR_DEVICE_INFO_MEMORY_BUS_WIDTH", "[uint32_t][optional-query]")]
#[case("UR_DEVICE_INFO_VENDOR_ID", "[uint32_t]")]
fn the_generated_header_keeps_a_querys_tags(#[case] name: &str, #[case] tags: &str) {
    let files = generate::for_authors(&bundled::spec().unwrap().api);
    let header = &files.iter().find(|file| file.name == "ur_api.h").unwrap().text;
    assert!(header.contains(&format!("/// {tags}\n  {name} = ")));
}
