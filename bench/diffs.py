"""Checks bread's reading of diffs against git, on the commits of real repositories.

Usage: diffs.py REPOSITORY... [--bread PATH] [--commits N]

For each commit, `--summary` must give the files and counts of `git diff --numstat`, the overview of
a pipe must name up to 60 files, and one file's `--raw --path` must pass `git apply --check`.
"""

import argparse
import json
import os
import re
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

Counts = dict[str, tuple[str, str]]
# The commits take turns with these ways of showing them.
FORMS = [[], ["--color"], ["--no-prefix"], ["--stat", "--binary"], ["--format=email", "-U0"], ["--oneline"]]


def run(*command: str | Path, stdin: bytes = b"") -> bytes:
    return subprocess.run(command, input=stdin, capture_output=True, check=True).stdout


def counts_by_git(repository: Path, commit: str, form: list[str]) -> Counts:
    context = [flag for flag in form if flag.startswith("-U")]
    numstat = run("git", "-C", repository, "diff", *context, "--no-patch", "--numstat", "-z", f"{commit}^", commit)
    records = re.findall(r"(\S+)\t(\S+)\t(?:\0[^\0]*\0)?([^\0]*)\0", numstat.decode(errors="replace"))
    return {path: (added, removed) for added, removed, path in records}


def counts_by_bread(bread: str, diff: bytes) -> Counts:
    counts: Counts = {}
    for row in json.loads(run(bread, "--summary", "--json", "--no-limit", stdin=diff))["rows"]:
        if "path" in row and not row["text"].startswith("@@"):
            numbers = re.search(r"\+(\d+) -(\d+)$", row["text"])
            counts[row["path"]] = (numbers[1], numbers[2]) if numbers else ("-", "-")
    return counts


def checks(bread: str, repository: Path, commit: str, form: list[str]) -> Iterator[tuple[str, bool]]:
    diff = run("git", "-C", repository, "show", "-p", *form, commit)
    expected = counts_by_git(repository, commit, form)
    if not expected:
        return
    yield "counts", counts_by_bread(bread, diff) == expected
    overview = run(bread, "--no-log", stdin=diff).decode()
    if len(expected) <= 60 and "\n[truncated: " in overview:
        yield "names", all(f"[summary] {path} " in overview for path in expected)
    if texts := [path for path, counts in expected.items() if counts[0] != "-"]:
        plain = run("git", "-C", repository, "show", commit)
        patch = run(bread, "--raw", "--no-limit", "--path", "/" + texts[len(texts) // 2], stdin=plain)
        run("git", "-C", repository, "read-tree", f"{commit}^")
        check = ["git", "-C", str(repository), "apply", "--check", "--cached"]
        yield "apply", subprocess.run(check, input=patch, capture_output=True, check=False).returncode == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", type=Path, nargs="+")
    parser.add_argument("--bread", default="bread")
    parser.add_argument("--commits", type=int, default=200)
    arguments = parser.parse_args()
    tried: Counter[str] = Counter()
    passed: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        # The repositories' own indexes stay as they are.
        os.environ["GIT_INDEX_FILE"] = f"{folder}/index"
        for repository in arguments.repositories:
            listing = ["rev-list", "--min-parents=1", "--max-parents=1", f"-{arguments.commits}", "HEAD"]
            for index, commit in enumerate(run("git", "-C", repository, *listing).decode().split()):
                form = FORMS[index % len(FORMS)]
                for name, is_right in checks(arguments.bread, repository, commit, form):
                    tried[name] += 1
                    passed[name] += is_right
                    if not is_right:
                        print(f"wrong {name}: {repository} {commit} {' '.join(form)}")
    for name, count in tried.items():
        print(f"{name}: {passed[name]} of {count}")


if __name__ == "__main__":
    main()
