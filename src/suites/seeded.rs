//! Random numbers that depend only on the run's seed and a case's ID.

use fastrand::Rng;

use super::Cx;

/// The setting of a case that draws random numbers.
pub struct Seeded {
    pub cx: Cx,
    numbers: Rng,
}

impl Seeded {
    pub fn new(cx: &Cx, id: &str) -> Self {
        Self { cx: *cx, numbers: numbers(cx.selection.seed, id) }
    }

    /// The case's numbers, from the first.
    pub fn numbers(&self) -> Rng {
        self.numbers.clone()
    }
}

fn numbers(seed: u64, id: &str) -> Rng {
    // FNV-1a, since the standard library's hashers may change between releases.
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    Rng::with_seed(
        seed.to_le_bytes().into_iter().chain(id.bytes()).fold(0xcbf2_9ce4_8422_2325, step),
    )
}

#[cfg(test)]
mod tests {
    use super::numbers;

    #[test]
    fn numbers_follow_the_seed_and_the_id() {
        let first = |seed, id| numbers(seed, id).u64(..);
        assert_eq!(first(1, "api/a"), first(1, "api/a"));
        assert_ne!(first(1, "api/a"), first(2, "api/a"));
        assert_ne!(first(1, "api/a"), first(1, "api/b"));
    }
}
