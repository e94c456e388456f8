//! `api/kernel`.
