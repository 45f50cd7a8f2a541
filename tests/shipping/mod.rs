//! What ships beside the binaries: command lines, generated files, aliases and docs.

mod docs;

use std::path::Path;

fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}
