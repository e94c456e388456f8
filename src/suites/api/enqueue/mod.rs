//! `api/enqueue`.

pub mod data;
pub mod launch;
pub mod ordering;
