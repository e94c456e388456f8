//! Reviews Unified Runtime specs: [`check`] finds where one contradicts itself, and [`diff`] says
//! what changed between two.
//!
//! This is apart from `urcts-spec` because every build script waits for that crate.

mod check;
mod diff;

pub use check::{check, never_holds};
pub use diff::{Change, Diff, Impact, Topic, diff};
