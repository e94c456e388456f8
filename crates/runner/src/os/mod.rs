//! All that the runner and a worker need of Linux to start, talk and end.

mod clock;
pub mod connection;
pub mod launcher;
pub mod limits;
pub mod process;
mod sanitizers;
