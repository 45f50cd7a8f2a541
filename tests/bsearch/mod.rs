//! Tests of bsearch.
