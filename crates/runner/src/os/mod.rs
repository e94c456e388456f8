//! All that the runner and a worker need of Linux to start, talk and end.

pub mod connection;
pub mod fork;
pub mod limits;
pub mod process;
