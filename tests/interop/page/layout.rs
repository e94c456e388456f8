//! A narrow window, and both colour schemes.

use serde_json::json;

use super::{runs::CRASH, visit_in};

const VIEWS: [&str; 5] = ["Plan", "Cases", "Rules", "Coverage", "Findings"];

#[test]
#[ignore = "needs `cargo xtask interop`"]
fn at_600_pixels_no_number_wraps_and_nothing_sticks_out() {
    let mut page = visit_in(600, "light", "faults", &format!("open={CRASH}"));
    page.evaluate(include_str!("layout.js"));
    assert_eq!(page.evaluate("stickingOut()"), json!([]));
    for view in VIEWS {
        page.follow("nav a", view);
        assert_eq!(page.evaluate("[...wrappedNumbers(), ...stickingOut()]"), json!([]), "{view}");
    }
    page.evaluate(
        "document.querySelector('.size').style.cssText = 'width: 1px; white-space: normal'",
    );
    page.evaluate("document.querySelector('.size').textContent = '143'");
    assert_eq!(page.evaluate("wrappedNumbers()"), json!(["143"]));
}

#[test]
#[ignore = "needs `cargo xtask interop`"]
fn all_text_has_a_contrast_of_4_5_to_1() {
    for scheme in ["light", "dark"] {
        let hash = format!("view=cases&status=pass&status=crash&status=unchecked&open={CRASH}");
        let mut page = visit_in(1200, scheme, "faults", &hash);
        page.evaluate(include_str!("layout.js"));
        assert_eq!(
            page.evaluate("matchMedia('(prefers-color-scheme: dark)').matches"),
            scheme == "dark"
        );
        assert_eq!(page.evaluate("faintTexts()"), json!([]), "{scheme}");
        for view in VIEWS {
            page.follow("nav a", view);
            assert_eq!(page.evaluate("faintTexts()"), json!([]), "{view}, {scheme}");
        }
        page.evaluate("document.querySelector('.badge').className = 'badge note'");
        assert_eq!(page.evaluate("faintTexts()"), json!([]), "{scheme}");
        page.evaluate("document.querySelector('.badge').style.color = 'light-dark(#888, #555)'");
        assert_eq!(page.evaluate("faintTexts().length"), 1);
    }
}
