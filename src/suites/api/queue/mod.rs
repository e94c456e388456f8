//! `api/queue`.
