//! `api/virtual_memory`.
