//! Graphs: capturing a queue's commands, and replaying them.

mod capture;
mod feature;
mod fixtures;
mod objects;
mod replay;
