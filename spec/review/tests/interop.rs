//! The review of upstream's own YAML.

mod upstream_spec {
    use std::{collections::BTreeMap, env, path::PathBuf};

    use urcts_spec::{Diagnostics, Severity, Spec};
    use urcts_spec_review::{check, diff};

    fn upstream(revision: &str) -> Spec {
        let folder = env::var_os("URCTS_UPSTREAM_SPEC").expect("the variable names the folder");
        Spec::read(&PathBuf::from(folder).join(revision)).unwrap_or_else(|e| panic!("{e}"))
    }

    #[track_caller]
    fn assert_found(found: &Diagnostics, file: &str, line: usize, parts: &[&str]) {
        let there = found.0.iter().filter(|f| f.path.ends_with(file) && f.line == Some(line));
        let shown: String = there.map(ToString::to_string).collect();
        assert!(parts.iter().all(|part| shown.contains(part)), "at {file}:{line}:\n{shown}");
    }

    #[test]
    #[ignore = "needs `cargo xtask interop`"]
    fn main_has_its_known_faults() {
        let found = check(&upstream("main"));
        assert_found(&found, "context.yml", 65, &["lacks its colon"]);
        assert_found(&found, "device.yml", 729, &["INVALID_VALUE, but", "urDeviceSelectBinary"]);
        assert_found(&found, "device.yml", 734, &["INVALID_BINARY, which", "urDeviceSelectBinary"]);
        assert_found(&found, "event.yml", 196, &["urEventGetProfilingInfo", "urEventGetInfo"]);
        // docs/spec.md gives these counts, with how many of them are false alarms.
        let mut counts = BTreeMap::new();
        for finding in &found.0 {
            assert_eq!(finding.severity, Severity::Warning, "{finding}");
            *counts.entry(finding.check.unwrap()).or_insert(0) += 1;
        }
        let expected = [
            ("duplicate", 2),
            ("malformed", 8),
            ("prose-code", 6),
            ("sibling-code", 4),
            ("unknown-name", 26),
        ];
        assert_eq!(counts, expected.into());
    }

    #[test]
    #[ignore = "needs `cargo xtask interop`"]
    fn device_get_is_out_of_step_until_it_gets_its_rule() {
        let (before, after) = (upstream("before-834"), upstream("after-834"));
        let parts = ["urDeviceGet gives ERROR_INVALID_VALUE", "urAdapterGet", "urPlatformGet"];
        assert_found(&check(&before), "device.yml", 134, &parts);
        assert!(!check(&after).to_string().contains("urDeviceGet gives"));
        let report = diff(&before.api, &after.api).to_string();
        let rule = "urDeviceGet: `NumEntries == 0 && phDevices != NULL` gives ERROR_INVALID_SIZE";
        assert!(report.contains(rule), "{report}");
        assert!(report.ends_with("0 ABI breaks, 1 changed rule, 0 additions, 0 other changes"));
    }
}
