//! Tests of bls.
