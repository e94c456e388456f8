//! `api/program`.
