use super::pinned;
use crate::support::Sandbox;

fn tree() -> Sandbox {
    let sandbox = Sandbox::new();
    for n in 1..=12 {
        sandbox.write(format!("src/part{}/file{n}.rs", n % 2), "x".repeat(n));
    }
    sandbox.write("README.md", "").write("docs/guide.md", "").write("build/out.o", "");
    sandbox.write(".ignore", "build\n");
    sandbox
}

pinned!("bls", tree(), {
    whole_tree: "bls %",
    flat: "bls % --flat",
    glob: "bls % --glob '*.rs'",
    by_size: "bls % -S --glob '*.rs'",
    find: "bls % -name '*1.rs' -o -type d -name 'd*'",
    depth: "bls % --depth 1",
    missing_folder: "bls % doc",
});
