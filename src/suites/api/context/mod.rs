//! `api/context`.
