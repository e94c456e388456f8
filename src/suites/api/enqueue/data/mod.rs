//! Commands that move data, checked against a model on the host.
