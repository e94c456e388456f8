//! `api/enqueue`.

mod data;
mod launch;
mod ordering;
