//! Tests of what a user sees: each runs the binary. One file a feature.

#[cfg(unix)]
mod docs;
mod sandbox;
