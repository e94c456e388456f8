//! `api/usm`.
