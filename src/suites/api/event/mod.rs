//! `api/event`.
