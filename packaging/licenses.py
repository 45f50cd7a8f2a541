"""Prints the licences of everything that is compiled into the binaries for one target.

Usage: licenses.py TARGET
"""

import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

LICENCE_FILE = re.compile(r"(?i)(licen[cs]e|copying|copyright|notice|unlicense)([-._].*)?")
# Crates that bundle a C library also bundle its tests and tools, which we do not compile.
NOT_COMPILED = re.compile(r"(?i)GPL|\.rs$")
# These C libraries come with no licence file, and state their terms in each source's first comments.
HEADERS = {"pcre2-sys": ["upstream/src/pcre2_compile.c", "upstream/deps/sljit/sljit_src/sljitLir.c"]}
RUNTIME = """\
The binaries also hold parts of the Rust standard library, by the Rust Project Developers, under the
MIT or the Apache-2.0 licence. The static Linux binaries hold parts of the GNU C Library, under the
LGPL 2.1 or later. To use them with another version of that library, build them from their source.
"""


def cargo(*words: str) -> str:
    return subprocess.run(["cargo", *words, "--locked"], check=True, stdout=subprocess.PIPE, text=True).stdout


def linked_crates(target: str) -> list[dict[str, Any]]:
    """Others' crates that end up in the binaries. Build scripts and macros do not."""
    tree = cargo("tree", "--target", target, "--edges", "normal,no-proc-macro", "--prefix", "none", "--format", "{p}")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    packages = json.loads(cargo("metadata", "--format-version", "1", "--filter-platform", target))["packages"]
    return [crate for crate in packages if crate["source"] and (crate["name"], "v" + crate["version"]) in linked]


def texts(crate: dict[str, Any]) -> list[str]:
    """A crate's own licence files, and those of a C library in a folder of it."""
    folder = Path(crate["manifest_path"]).parent
    files = sorted([*folder.glob("*"), *folder.glob("*/*")])
    found = [
        file.read_text(errors="replace").strip()
        for file in files
        if file.is_file() and LICENCE_FILE.fullmatch(file.name) and not NOT_COMPILED.search(file.name)
    ]
    found += [(folder / source).read_text().split("\n#")[0].strip() for source in HEADERS.get(crate["name"], [])]
    authors = ", ".join(crate["authors"]) or "its authors"
    return found or [f"Copyright {authors}. The crate names its licence, {crate['license']}, and ships no text of it."]


def main() -> None:
    users: dict[str, list[str]] = defaultdict(list)
    for crate in linked_crates(sys.argv[1]):
        for text in dict.fromkeys(texts(crate)):
            users[text].append(f"{crate['name']} {crate['version']} ({crate['license']})")
    print("Licences of the libraries in bounded-tools\n\n" + RUNTIME)
    for text, crates in users.items():
        print("=" * 100, *crates, "-" * 100, text, "", sep="\n")


if __name__ == "__main__":
    main()
