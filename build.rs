//! Links the binaries at a fixed address on GNU/Linux.
//!
//! The regex engine's Unicode tables hold some 15,000 pointers. Relocating them at every start takes
//! longer than reading a small file does. Libraries, the heap and the stack are still placed at random.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let is = |key: &str, value: &str| std::env::var(key).is_ok_and(|found| found == value);
    let is_static = std::env::var("CARGO_CFG_TARGET_FEATURE")
        .is_ok_and(|features| features.contains("crt-static"));
    if is("CARGO_CFG_TARGET_OS", "linux") && is("CARGO_CFG_TARGET_ENV", "gnu") && !is_static {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
