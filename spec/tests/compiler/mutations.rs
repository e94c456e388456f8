//! No text makes the reader or a generator panic.

use std::panic;

use fastrand::Rng;
use urcts_spec::{compare, generate, profile};

use crate::{SMALL, parse};

const WORDS: &str = "_ self Self type fn void void* char[] int[3] $x $X_ 0 09 0x 4294967296 é \u{0} \
    \r * & *a &a ` \" ' [ ] { } ( ) : - ! ? -> && / % # --- ~ true NULL union extend: base: \
    $x_thing_desc_t $x_notify_t $x_thing_handle_t $x_thing_info_t $x_thing_flags_t CURRENT";

/// Replaces a word, inserts one, or drops or repeats a line.
fn mutate(text: &str, rng: &mut Rng) -> String {
    let mut lines: Vec<_> = text.lines().map(str::to_owned).collect();
    let (at, other) = (rng.usize(..lines.len()), rng.usize(..lines.len()));
    let word = rng.choice(WORDS.split(' ').collect::<Vec<_>>()).unwrap();
    let line = lines[at].clone();
    match rng.u8(..6) {
        0 => drop(lines.remove(at)),
        1 => lines.insert(at, lines[other].clone()),
        2 => {
            let places: Vec<_> = line.char_indices().map(|(place, _)| place).collect();
            lines[at].insert_str(rng.choice(places).unwrap_or(0), word);
        }
        _ => {
            let old = line.split(|c: char| !c.is_alphanumeric() && !"$_".contains(c));
            let old: Vec<_> = old.filter(|w| !["", "name", "type", "desc"].contains(w)).collect();
            lines[at] = line.replacen(rng.choice(old).unwrap_or(""), word, 1);
        }
    }
    lines.join("\n")
}

/// Whether the text was accepted.
fn exercise(text: &str) -> bool {
    let spec = match parse(text) {
        Ok(spec) => spec,
        Err(errors) => {
            assert!(errors.to_string().starts_with("error: "));
            return false;
        }
    };
    assert_eq!(spec.warnings.to_string().is_empty(), spec.warnings.0.is_empty());
    generate::for_authors(&spec.api);
    generate::for_api_crate(&spec.api);
    assert_eq!(profile::read(profile::write(&spec.api)).unwrap(), spec.api);
    assert_eq!(compare::differences(&spec.api, &parse(&spec.facts()[0].text).unwrap().api), []);
    true
}

#[test]
fn mutated_text_is_refused_or_generates() {
    let rounds = std::env::var("URCTS_MUTATIONS").map_or(1000, |count| count.parse().unwrap());
    let mut accepted = 0;
    for seed in 0..rounds {
        let mut rng = Rng::with_seed(seed);
        let text = (0..rng.u8(1..3)).fold(SMALL.to_owned(), |text, _| mutate(&text, &mut rng));
        let changed: Vec<_> = text.lines().filter(|l| !SMALL.lines().any(|s| s == *l)).collect();
        let result = panic::catch_unwind(|| exercise(&text));
        accepted += u64::from(result.unwrap_or_else(|_| panic!("seed {seed}: {changed:?}")));
    }
    assert!(accepted > rounds / 20, "only {accepted} reached the generators");
}
