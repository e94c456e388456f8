//! The order in which commands run.
