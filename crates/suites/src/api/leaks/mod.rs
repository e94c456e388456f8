//! The `does_not_leak` cases: each repeats some calls that leave nothing behind, and watches what the
//! process and the device hold. `docs/leaks.md` is their manual.

mod cycle;
mod refusals;
mod resource;
mod special;
mod table;
mod trend;
mod watch;
