//! Reusable events: `urEventCreateExp` makes one, the extended barrier signals it, and wait lists take it.
//!
//! The spec does not say what an event is before its first signal, nor what becomes of a signal or
//! a wait that is pending at the next signal. So no case waits for a new event, and each signals
//! again only once the earlier signal and its waits have completed.

mod feature;
mod lifetime;
mod ordering;
mod profiling;

use crate::fixtures::reusable::{PLAIN, advertised, create, signal, try_create};
