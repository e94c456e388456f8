//! `api/memory`.
