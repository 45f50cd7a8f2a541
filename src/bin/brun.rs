#![no_main]

bounded_cli::entry_point!(bounded_brun::run);
