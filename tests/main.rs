//! Tests of the four binaries, run as users run them.

mod bls;
mod bread;
mod brun;
mod bsearch;
mod page;
mod shipping;
mod snapshots;
mod support;
