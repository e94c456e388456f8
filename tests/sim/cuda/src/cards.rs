//! The devices: the recorded card, and two made-up ones that differ from it.

use std::{collections::HashMap, sync::LazyLock};

use crate::settings;

/// The values of the recorded calls that succeeded, as `(CALL, VALUE)`.
pub fn recorded(stage: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
    include_str!("../recording/h200.txt").lines().filter_map(move |line| {
        let (call, value) = line.strip_prefix(stage)?.strip_prefix(": ")?.split_once(" = 0")?;
        Some((call, value.trim()))
    })
}

/// What `function` was recorded to answer at one stage.
pub fn answer(stage: &str, function: &str) -> &'static str {
    recorded(stage).find(|(call, _)| call.starts_with(function)).expect(function).1
}

#[derive(Clone)]
pub struct Card {
    pub name: &'static str,
    pub memory: usize,
    pub attributes: HashMap<u32, i32>,
}

impl Card {
    /// What a context leaves, whatever is allocated. The real one took about this much.
    pub fn free_memory(&self) -> usize {
        self.memory - (512 << 20)
    }
}

pub static CARDS: LazyLock<Vec<Card>> = LazyLock::new(|| {
    // What the recording leaves out, as it would tell where the card was, is 0.
    let attribute = |(number, value): (&str, &str)| {
        (number.parse().expect("an attribute"), value.parse().unwrap_or(0))
    };
    let first = Card {
        name: answer("cuInit", "cuDeviceGetName"),
        memory: answer("cuInit", "cuDeviceTotalMem").parse().expect("a size"),
        attributes: recorded("attribute").map(attribute).collect(),
    };
    let variant = |name, memory, changes: &[(u32, i32)]| {
        let mut card = Card { name, memory, ..first.clone() };
        card.attributes.extend(changes.iter().copied());
        card
    };
    // Multiprocessors (16), integrated (18), ECC (32) and the compute capability (75, 76).
    let old = variant("Simulated old GPU", 4 << 30, &[(16, 13), (32, 0), (75, 5), (76, 2)]);
    let small = variant("Simulated SoC", 6 << 30, &[(16, 8), (18, 1), (32, 0), (75, 8), (76, 7)]);
    let mut cards = vec![first, old, small];
    cards.truncate(settings::device_count().unwrap_or(usize::MAX));
    for (number, value) in settings::pairs("URCTS_SIM_CUDA_ATTRIBUTES") {
        let number = number.parse().expect("an attribute");
        for card in &mut cards {
            match value.as_str() {
                "" => card.attributes.remove(&number),
                _ => card.attributes.insert(number, value.parse().expect("a value")),
            };
        }
    }
    cards
});
