use super::{pinned, sixteen};
use crate::support::Sandbox;

fn tree() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write(
            "src/cart.py",
            format!("def total(cart):\n{}", sixteen(|n| format!("    add({n})\n"))),
        )
        .write("src/add.py", "def add(n):\n    return n\n")
        .write("notes.txt", "add tests\n")
        .write("blob.bin", "add\0");
    sandbox
}

pinned!("bsearch", tree(), {
    tree_of_files: "bsearch % -w add",
    one_file: "bsearch % add src/cart.py",
    pipe: "cat src/cart.py | bsearch % add",
    context: r"bsearch % -C2 'add\((2|8|14)\)' src",
    holding_function: r"bsearch % -p 'add\(1\d\)|return' src",
    whole_function: r"bsearch % -W 'add\(9\)|return' src",
    across_lines: r"bsearch % -U ':\n +return' src",
    file_names: "bsearch % -l add",
    counts: "bsearch % -c add",
    only_matching: "bsearch % -o '[0-9]+' src",
    no_match: "bsearch % ADD",
    bad_pattern: "bsearch % -E 'a(b'",
});
