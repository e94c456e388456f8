//! Sharing memory and events with another process. Handle data is only ever opened in another process than
//! its own, since drivers need not allow more.

mod events;
mod feature;
mod fixtures;
mod memory;
