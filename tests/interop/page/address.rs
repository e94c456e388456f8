//! The address, the history, the search and the keyboard.

use super::{
    IDS,
    runs::{ACCEPTED, BLOCKED, CRASH, FATAL, FLUSH},
    visit,
};

const TAB: &str = "nav [aria-current]";
const OPEN: &str = ".cases details[open] > summary code";
const PRESSED: &str = ".chip[aria-pressed=true]";

#[test]
#[ignore = "needs `cargo xtask interop`"]
fn a_reload_keeps_everything_and_back_undoes_each_step() {
    let mut page = visit("faults", "");
    page.follow("nav a", "Cases");
    page.enter("#search", "urQ");
    page.enter("#search", "urQueueR");
    page.click(".chip", "unchecked");
    page.click("summary", FATAL);
    let address = format!("#view=cases&q=urQueueR&status=unchecked&open={FATAL}");
    assert_eq!(page.evaluate("location.hash"), address);

    page.reload();
    assert_eq!(page.evaluate("document.querySelector('#search').value"), "urQueueR");
    let seen = [TAB, PRESSED, IDS, OPEN].map(|selector| page.texts(selector));
    assert_eq!(seen, [&["Cases"][..], &["unchecked 2"], &[ACCEPTED, FATAL], &[FATAL]]);
    assert!(page.texts(".detail dd").contains(&"NULL == hQueue".to_owned()));

    page.back();
    assert_eq!((page.texts(OPEN).len(), page.texts(IDS).len()), (0, 2));
    page.back();
    assert_eq!((page.texts(PRESSED).len(), page.texts(IDS).len()), (0, 3));
    page.back();
    assert_eq!(page.evaluate("document.querySelector('#search').value"), "");
    assert_eq!(page.texts(IDS).len(), 12);
    page.back();
    assert_eq!(page.texts(TAB), ["Findings"]);
}

#[test]
#[ignore = "needs `cargo xtask interop`"]
fn an_address_reaches_any_case_and_survives_what_the_page_lacks() {
    let mut page = visit("green", "view=findings&%zz&open=gone&status=gone&open=z/309");
    assert_eq!(page.texts(OPEN), ["z/309"]);
    let place = "document.activeElement.getBoundingClientRect()";
    assert_eq!(page.evaluate(&format!("{place}.top >= 0 && {place}.bottom <= innerHeight")), true);
    assert!(page.focused().contains("z/309"));
}

#[test]
#[ignore = "needs `cargo xtask interop`"]
fn search_takes_badges_phrases_and_exclusions() {
    const SINE: &str = "compute/math/sin/f32";
    let mut page = visit("faults", "view=cases");
    let searches: [(&str, &[&str]); 9] = [
        ("CRASH", &[CRASH]),
        ("fatal", &[FATAL]),
        ("flake", &["api/usm/urUSMFree/frees"]),
        ("of out range", &[CRASH, SINE]),
        ("\"out of  range\"", &[CRASH]),
        ("range -\"of range\"", &[SINE]),
        ("\"valid call fai", &[FLUSH, BLOCKED]),
        ("\"valid call\" -blocked -", &[FLUSH]),
        ("hQueue-null -fail -accepted", &[FATAL]),
    ];
    for (query, found) in searches {
        page.enter("#search", query);
        assert_eq!(page.texts(IDS), found, "{query}");
    }
    page.enter("#search", "nobody -accepted");
    assert_eq!(page.texts("#view"), ["Nothing matches."]);
    page.follow("nav a", "Rules");
    assert_eq!(page.texts(".rules td"), ["urQueueRetain", "NULL == hQueue", "nobody: fatal "]);
    page.follow("nav a", "Findings");
    page.enter("#search", "urEventWait");
    assert_eq!(page.texts(".fault code"), ["urQueueFlush"]);
}

#[test]
#[ignore = "needs `cargo xtask interop`"]
fn the_keyboard_keeps_its_place() {
    let mut page = visit("green", "");
    page.evaluate("document.querySelector('.more').focus()");
    assert_eq!(page.focused(), "Show more (10 left)");
    page.press("Enter");
    assert_eq!((page.focused(), page.texts(IDS).len()), ("passz/300".to_owned(), 210));
    assert_eq!(page.texts(".more"), [""; 0]);
    page.press("Tab");
    page.press("Enter");
    assert_eq!(page.texts(OPEN), ["z/301"]);

    page.evaluate("document.querySelector('.chip').focus()");
    page.press("Enter");
    assert_eq!((page.focused(), page.texts(PRESSED).len()), ("pass 210".to_owned(), 1));
}
