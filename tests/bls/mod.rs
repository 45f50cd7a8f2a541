//! bls, and the walker that it shares with bsearch.

mod like_find;
mod like_git;
mod listing;
mod map;
mod paging;
mod scope;
