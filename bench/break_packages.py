"""Makes failing runs whose truth is known: breaks packages mechanically and runs their builds and tests.

Writes FOLDER/TOOL-N.log, and beside it a .json with the failures from the tool's own report. The tools must be on the
PATH. Some packages are built from Debian's golang-github-dustin-go-humanize-dev, libgtest-dev, junit4,
libmaven-compiler-plugin-java, libmaven-resources-plugin-java and libsurefire-java. score_failures.py scores brun on
the folder.
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import xml.etree.ElementTree as xml
from pathlib import Path

from broken_packages import PACKAGES, TOOLS, Tool

PLACES = [16, 8, 1, 30, 3, 20, 12, 5]
CHECK = re.compile(r"assert|expect|EXPECT_|^\s+\{\"")
COMMENT_OR_IMPORT = re.compile(r"\s*(//|/\*|\*|#|import |from |use |>>>|.*\brequire\()")
# A small number or the start of a string, and a name that is passed, returned or assigned from.
VALUE = re.compile(r"(?<![\w.])\d{1,3}(?![\w.])|(?<=[ (\[][\"'])[a-zA-Z](?=\w.*[,)\]])")
NAME = re.compile(
    r"(?:(?<=\w\()|(?<= = )|(?<=return )|(?<=[<>+*] ))(?!new|function|true|false|self|this|void|null)[a-z]\w*(?=[,;).\[ ])"
)


def damage(files: list[Path], how: str, places: int, dice: random.Random) -> None:
    texts = {path: path.read_text("latin-1").split("\n") for path in files}
    targets = [
        (path, number, matches[-1])
        for path, lines in texts.items()
        for number, line in enumerate(lines)
        if not COMMENT_OR_IMPORT.match(line) and (how == "names" or CHECK.search(line))
        if (matches := list((NAME if how == "names" else VALUE).finditer(line)))
    ]
    for path, number, found in dice.sample(targets, min(places, len(targets))):
        new = found[0] + "q" if not found[0].isdigit() else str(int(found[0]) + 1)
        texts[path][number] = found.string[: found.start()] + new + found.string[found.end() :]
        path.write_text("\n".join(texts[path]), "latin-1")


def run(tool: Tool, package: Path, number: int, result: Path) -> None:
    files = sorted(package.glob(tool.files))
    originals = {path: path.read_bytes() for path in files}
    command = tool.commands[number % len(tool.commands)]
    try:
        damage(files, tool.damage, PLACES[number % len(PLACES)], random.Random(result.name))
        done = subprocess.run(
            f"exec 2>&1; {command}", check=False, shell=True, cwd=package, stdout=subprocess.PIPE, timeout=900
        )
        result.with_suffix(".log").write_bytes(done.stdout)
        if done.returncode and (failures := tool.truth(package)):
            result.with_suffix(".json").write_text(json.dumps({"command": command, "failures": failures}))
    except (subprocess.TimeoutExpired, OSError, ValueError, xml.ParseError) as error:
        print(f"{result.name}: {error}", file=sys.stderr)
    finally:
        for path, text in originals.items():
            if path.read_bytes() != text:
                path.write_bytes(text)
        for report in package.glob("report.*"):
            report.unlink()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("tools", nargs="*", default=list(TOOLS))
    parser.add_argument("--runs", type=int, default=len(PLACES))
    args = parser.parse_args()
    os.environ["BENCH"] = str(Path(__file__).resolve().parent)
    for name in args.tools:
        tool = TOOLS[name]
        package = args.folder.resolve() / "packages" / tool.package
        if not package.exists():
            package.mkdir(parents=True)
            if subprocess.run(PACKAGES[tool.package], check=False, shell=True, cwd=package).returncode:
                sys.exit(f"could not fetch {tool.package}: remove {package} and try again")
        for number in range(args.runs):
            result = args.folder / f"{name}-{number}"
            if not result.with_suffix(".json").exists():
                run(tool, package, number, result)


if __name__ == "__main__":
    main()
