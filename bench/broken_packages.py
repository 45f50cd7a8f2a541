"""The packages that break_packages.py damages, how to fetch them, and how each tool reports on them."""

import json
import re
import subprocess
import xml.etree.ElementTree as xml
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

# A failure is named where every one of its patterns is found.
Failure = list[str]
Truth = Callable[[Path], list[Failure]]


def pypi(name: str) -> str:
    return f"pip download -q --no-deps --no-binary {name.split('=')[0]} {name} && tar xf *.tar.gz --strip-components 1"


def npm(name: str, options: str = "") -> str:
    return f"npm pack -s {name} && tar xf *.tgz --strip-components 1 && npm i -s --omit dev --ignore-scripts {options}"


def crate(name: str, version: str) -> str:
    return (
        f"cargo init -q --vcs none --name fetch .fetch && cd .fetch && cargo add -q {name}@={version} && "
        f"cargo vendor -q >/dev/null && cd .. && cp -r .fetch/vendor/{name}/. . && rm -rf .fetch Cargo.lock"
    )


CMAKE = """cmake_minimum_required(VERSION 3.20)
project(samples CXX)
find_package(GTest)
include(GoogleTest)
enable_testing()
add_executable(samples sample1.cc sample2.cc sample4.cc sample1_unittest.cc sample2_unittest.cc sample3_unittest.cc)
target_link_libraries(samples GTest::gtest_main)
gtest_discover_tests(samples)"""

# Each shell line fills an empty folder. The Java and Ruby projects are made up, so as to need no further registry.
PACKAGES = {
    "toolz": pypi("toolz==0.12.1"),
    "cachetools": pypi("cachetools==5.5.0"),
    "tomli": pypi("tomli==2.0.1"),
    "strsim": crate("strsim", "0.11.1"),
    "bzip2": crate("bzip2-sys", "0.1.11") + " && cp bzip2-1.0.8/* .",
    "humanize": "cp -rL /usr/share/gocode/src/github.com/dustin/go-humanize/. . && rm -f go.mod"
    " && go mod init github.com/dustin/go-humanize",
    "hpack": npm("hpack.js@2.1.6") + ' && echo \'export default [{rules: {"no-undef": 2}, languageOptions: '
    '{sourceType: "commonjs", globals: {Buffer: true}}}]\' >eslint.config.mjs',
    "schemas": npm("@fastify/merge-json-schemas@0.2.1"),
    "immer": npm("immer@10.1.1"),
    "gtest": f"cp /usr/src/googletest/googletest/samples/sample[1-4]* . && echo '{CMAKE}' >CMakeLists.txt"
    " && cmake -GNinja -B build",
    "java": "python3 $BENCH/sample_projects.py java",
    "ruby": "python3 $BENCH/sample_projects.py ruby",
}


def output(line: str, folder: Path) -> str:
    return subprocess.run(line, check=False, shell=True, cwd=folder, capture_output=True, text=True, timeout=900).stdout


def test(name: str) -> Failure:
    return [re.escape(name) + r"(?!\w)"]


def place(path: str, line: int | str) -> Failure:
    return [rf"{re.escape(Path(path).name)}[:(]\[?{line}\b"]


def json_lines(text: str) -> list[dict[str, str]]:
    return [json.loads(line) for line in text.splitlines() if line.startswith("{")]


def junit(pattern: str = "report.xml", first: str = "true") -> Truth:
    def read(folder: Path) -> list[Failure]:
        output(first, folder)
        cases = (case for path in folder.glob(pattern) for case in xml.parse(path).iter("testcase"))
        failed = (case for case in cases if case.find("failure") is not None or case.find("error") is not None)
        return [test(case.attrib["name"].split(" > ")[-1]) for case in failed]

    return read


def places(line: str, pattern: str = r"^(\S+?)[:(](\d+)\b.*\berror\b") -> Truth:
    """For a tool whose only format for machines is one line for each error."""
    return lambda folder: [place(*found) for found in re.findall(pattern, output(line, folder), re.MULTILINE)]


def libtest(folder: Path) -> list[Failure]:
    line = "for t in $(cargo test -q --lib --no-run --message-format json | jq -r '.executable // empty'); do "
    events = json_lines(output(line + "RUSTC_BOOTSTRAP=1 $t -Zunstable-options --format json; done", folder))
    return [test(event["name"]) for event in events if event["type"] == "test" and event["event"] == "failed"]


def rustc(folder: Path) -> list[Failure]:
    lines = output("cargo check --message-format json", folder).splitlines()
    errors = (message for line in lines if (message := json.loads(line).get("message", {})).get("level") == "error")
    return [place(s["file_name"], s["line_start"]) for error in errors for s in error["spans"] if s["is_primary"]]


def go_test(folder: Path) -> list[Failure]:
    events = json_lines(output("go test -vet off -json ./...", folder))
    return [test(event["Test"]) for event in events if event["Action"] == "fail" and "Test" in event]


def gcc(folder: Path) -> list[Failure]:
    lines = output("make -ks bzip2 CFLAGS='-fsyntax-only -fdiagnostics-format=json' 2>&1", folder).splitlines()
    errors = (error for line in lines if line.startswith("[") for error in json.loads(line) if "error" in error["kind"])
    return [place(at["file"], at["line"]) for error in errors for at in [error["locations"][0]["caret"]]]


def eslint(folder: Path) -> list[Failure]:
    files = json.loads(output("eslint -f json lib", folder))
    return [[Path(f["filePath"]).name, rf"\b{m['line']}:{m['column']}\b"] for f in files for m in f["messages"]]


def ruff(folder: Path) -> list[Failure]:
    found = json.loads(output("ruff check --isolated --select F --output-format json src", folder))
    return [place(each["filename"], each["location"]["row"]) for each in found]


def jest(folder: Path) -> list[Failure]:
    files = json.loads((folder / "report.json").read_text())["testResults"]
    return [test(case["title"]) for file in files for case in file["assertionResults"] if case["status"] == "failed"]


def mocha(folder: Path) -> list[Failure]:
    return [test(case["title"]) for case in json.loads(output("mocha -R json test/*-test.js", folder))["failures"]]


def rspec(folder: Path) -> list[Failure]:
    examples = json.loads((folder / "report.json").read_text())["examples"]
    return [test(example["description"]) for example in examples if example["status"] == "failed"]


@dataclass
class Tool:
    package: str
    # "values" changes what tests expect, and "names" misspells identifiers.
    damage: str
    files: str
    # Runs take these in turn: quiet and verbose, serial and parallel.
    commands: list[str]
    truth: Truth


PYTEST = "python3 -m pytest toolz --junitxml report.xml"
UNITTEST = "PYTHONPATH=src python3 -m unittest"
JEST = "jest --testMatch '**/test/*-test.js' --json --outputFile report.json"
VITEST = (
    "echo 'export default {test: {include: [\"test/*-test.js\"]}}' >v.mjs; "
    "vitest run --globals --config v.mjs --outputFile report.xml --reporter junit --reporter"
)
NODE = "node --test --test-reporter-destination report.xml --test-reporter junit --test-reporter-destination stdout"
NODE_FILES = "test/[a-i]*.test.js"
TSC = (
    "tsc --noEmit --strict --skipLibCheck --typeRoots none --target es2020 --moduleResolution node "
    "src/immer.ts src/types/*.d.ts"
)
CLANG = "make -k bzip2 CC=clang CFLAGS='-fsyntax-only -Wall -ferror-limit=0'"
RSPEC = "rspec -f json -o report.json"
MAVEN = "mvn -B -o -Dmaven.repo.local=repo test"
GRADLE = "gradle --offline --console plain -g .gradle-home --no-daemon test"
CTEST = "cmake --build build -j1 >/dev/null && ctest --test-dir build --output-junit ../report.xml"

TOOLS = {
    "pytest": Tool("toolz", "values", "toolz/tests/*.py", [f"{PYTEST} {how}" for how in ("-v", "-q", "-n2")], junit()),
    "unittest": Tool(
        "cachetools",
        "values",
        "tests/test_*.py",
        [f"{UNITTEST} -v", UNITTEST],
        junit(first="PYTHONPATH=src python3 -m pytest --junitxml report.xml"),
    ),
    "cargo-test": Tool("strsim", "values", "src/*.rs", ["RUST_BACKTRACE=1 cargo test --lib", "cargo test -q"], libtest),
    "rustc": Tool("strsim", "names", "src/*.rs", ["cargo check", "cargo check -v"], rustc),
    "go-test": Tool("humanize", "values", "**/*_test.go", ["go test -vet off -v ./...", "go test ./..."], go_test),
    "go-build": Tool(
        "humanize",
        "names",
        "*[!t].go",
        ["go build -gcflags=-e -x .", "go build -gcflags=-e ."],
        places("go build -gcflags=-e . 2>&1", r"^(\S+?):(\d+):\d+: "),
    ),
    "gcc": Tool(
        "bzip2", "names", "[bcdh]*[!r].c", [f"make -k{j} bzip2 CFLAGS='-fsyntax-only -Wall'" for j in ("", "j4")], gcc
    ),
    "clang": Tool("bzip2", "names", "[bcdh]*[!r].c", [CLANG, f"{CLANG} -j4"], places(f"{CLANG} 2>&1")),
    "tsc": Tool("immer", "names", "src/core/*.ts", [f"{TSC} --pretty", TSC], places(TSC)),
    "eslint": Tool("hpack", "names", "lib/hpack/*.js", ["eslint lib"], eslint),
    "ruff": Tool("cachetools", "names", "src/**/*.py", ["ruff check --isolated --select F src"], ruff),
    "jest": Tool("hpack", "values", "test/*-test.js", [f"{JEST} -i --verbose", f"{JEST} -w2"], jest),
    "node": Tool(
        "schemas",
        "values",
        NODE_FILES,
        [f"{NODE} --test-reporter {how} {NODE_FILES}" for how in ("spec", "tap")],
        junit(),
    ),
    "maven": Tool(
        "java", "values", "src/test/java/*.java", [MAVEN, f"{MAVEN} -q"], junit("target/surefire-reports/*.xml")
    ),
    "mocha": Tool(
        "hpack", "values", "test/*-test.js", [f"mocha -R {how} test/*-test.js" for how in ("spec", "dot")], mocha
    ),
    "vitest": Tool(
        "hpack",
        "values",
        "test/*-test.js",
        [f"{VITEST} verbose", f"{VITEST} default"],
        junit(),
    ),
    "rspec": Tool("ruby", "values", "spec/*.rb", [f"{RSPEC} -f d", f"{RSPEC} -f p"], rspec),
    "nextest": Tool("strsim", "values", "src/*.rs", ["cargo nextest run --lib --no-fail-fast"], libtest),
    "mypy": Tool(
        "tomli", "names", "src/tomli/_[pr]*.py", ["mypy --pretty src", "mypy src"], places("mypy --no-pretty src")
    ),
    "ninja": Tool("gtest", "names", "sample[124].cc", ["ninja -C build -k0 -j2"], places("ninja -C build -k0")),
    "ctest": Tool("gtest", "values", "*_unittest.cc", [f"{CTEST} --output-on-failure", f"{CTEST} -V -j2"], junit()),
    "gradle": Tool(
        "java", "values", "src/test/java/*.java", [GRADLE, f"{GRADLE} -i"], junit("build/test-results/*/*.xml")
    ),
}
