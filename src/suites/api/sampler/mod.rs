//! `api/sampler`.
