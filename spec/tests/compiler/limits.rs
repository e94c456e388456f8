//! Input that would take too much time or memory.

use rstest::rstest;
use urcts_spec::{CType, Spec};

use crate::{CONDITION, SMALL, edited, parse};

fn details(value: String) -> String {
    format!("type: header\ndetails: {value}\n")
}

/// Ten to the twelfth items, once expanded.
fn laughs() -> String {
    let level = |n| format!("\n  - &a{n} [{}]", format!("*a{},", n - 1).repeat(10));
    details(format!("\n  - &a0 x{}", (1..=12).map(level).collect::<String>()))
}

#[rstest]
#[case::size("#".repeat(2 << 20), "1048576 bytes")]
#[case::nesting(details("[".repeat(40) + &"]".repeat(40)), "16 levels")]
#[case::endless_nesting(details("[".repeat(100_000)), "16 levels")]
#[case::block_nesting(details(format!("\n  {}x", "- ".repeat(100_000))), "16 levels")]
#[case::nodes(details(format!("[{}]", "x,".repeat(100_001))), "100000 YAML nodes")]
#[case::aliases(laughs(), "10000 items")]
#[case::aliased_text(details(format!("[&a {}{}]", "x".repeat(500_000), ",*a".repeat(50))), "4194304 bytes")]
#[case::parentheses(edited(CONDITION, &"(".repeat(100_000)).0, "100 operands")]
#[case::operands(edited(CONDITION, &("a + ".repeat(100_000) + "a")).0, "100 operands")]
fn the_limit_is_stated(#[case] text: String, #[case] limit: &str) {
    let error = parse(text).map(drop).unwrap_err().to_string();
    assert!(error.contains(&format!("limit of {limit}")) && error.contains("small.yml"), "{error}");
}

#[test]
fn so_is_that_on_files() {
    let folder = tempfile::tempdir().unwrap();
    (0..=500).for_each(|n| std::fs::write(folder.path().join(format!("{n}.yml")), "").unwrap());
    assert!(Spec::read(folder.path()).unwrap_err().to_string().contains("limit of 500"));
}

#[test]
fn nested_unions_are_measured_once() {
    let mut text = format!("{SMALL}---\ntype: typedef\nname: u0\nvalue: uint16_t\n");
    for level in 1..=7 {
        text += &format!("---\ntype: union\nname: u{level}\nmembers:\n");
        text.extend((0..50).map(|n| format!("  - {{ name: m{n}, type: u{} }}\n", level - 1)));
    }
    assert_eq!(parse(text).unwrap().api.layout(&CType::named("u7")).unwrap().size, 2);
}
