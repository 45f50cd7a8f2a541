//! Tests of brun.
