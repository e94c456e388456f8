//! A spec file is refused with a message, or else everything that takes a spec works on it.

#![cfg_attr(fuzzing, no_main)]

use std::path::Path;

use urcts_spec::{Diagnostics, Spec, generate, profile};
use urcts_spec_review::{check, diff};

urcts_fuzz::target!(read);

fn parse(bytes: &[u8]) -> Result<Spec, Diagnostics> {
    Spec::parse([(Path::new("fuzzed.yml"), bytes)])
}

fn read(bytes: &[u8]) {
    let spec = match parse(bytes) {
        Ok(spec) => spec,
        Err(errors) => return assert!(errors.to_string().starts_with("error: ")),
    };
    let findings = check(&spec);
    assert_eq!(findings.to_string().is_empty(), findings.0.is_empty());
    generate::for_authors(&spec.api);
    assert_eq!(profile::read(profile::write(&spec.api)).unwrap(), spec.api);
    let imported = parse(spec.facts()[0].text.as_bytes()).unwrap().api;
    assert_eq!(imported, spec.api);
    assert_eq!(diff(&spec.api, &imported).changes, []);
}
