//! Tests of bread.
