"""Scores bread's definitions against tree-sitter's parsers.

Usage: definitions.py DATA [--bread PATH] [--misses]

DATA holds one folder for each project. The parsers come from PyPI: tree-sitter, and
tree-sitter-NAME for each name in GRAMMARS. docs/internals/definitions.md explains the figures.
"""

import argparse
import importlib
import json
import random
import re
import subprocess
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any


def words(names: str) -> set[str]:
    return set(names.split())


# For each extension: the language's name in the table, its package, and the function that gives its grammar.
GRAMMARS = {
    ".c": ("C", "c", "language"),
    ".cc": ("C++", "cpp", "language"),
    ".cpp": ("C++", "cpp", "language"),
    ".h": ("C or C++ header", "cpp", "language"),
    ".cs": ("C#", "c_sharp", "language"),
    ".go": ("Go", "go", "language"),
    ".java": ("Java", "java", "language"),
    ".js": ("JavaScript", "javascript", "language"),
    ".kt": ("Kotlin", "kotlin", "language"),
    ".php": ("PHP", "php", "language_php"),
    ".py": ("Python", "python", "language"),
    ".rb": ("Ruby", "ruby", "language"),
    ".rs": ("Rust", "rust", "language"),
    ".sh": ("shell", "bash", "language"),
    ".bash": ("shell", "bash", "language"),
    ".swift": ("Swift", "swift", "language"),
    ".ts": ("TypeScript", "typescript", "language_typescript"),
    ".tsx": ("TSX", "typescript", "language_tsx"),
}
FUNCTIONS = words(
    """function_definition function_declaration function_item method_declaration method_definition method
    singleton_method constructor_declaration local_function_statement generator_function_declaration
    function_expression init_declaration secondary_constructor"""
)
TYPES = words(
    """class_definition class_declaration abstract_class_declaration class_specifier struct_specifier enum_specifier
    struct_declaration interface_declaration enum_declaration record_declaration trait_declaration object_declaration
    protocol_declaration struct_item enum_item trait_item type_spec type_alias_declaration class module"""
)
BINDINGS = {"variable_declarator", "pair", "assignment_expression", "public_field_definition", "field_definition"}
TEMPLATES_AND_PATHS = {"qualified_identifier", "template_type", "template_function", "template_method"}
LAMBDAS = {"arrow_function", "function_expression", "generator_function"}
CALLS = words(
    """call call_expression invocation_expression method_invocation function_call_expression member_call_expression
    scoped_call_expression command"""
)
TEST_CALL = re.compile(r"(\w+\.)?(x?describe|x?it|test|context|suite|specify|should|shared_examples(_for)?)(\.\w+)*$")
SIDE_PATH = re.compile(r"(?i)(\b|_)(test|spec|example|doc|bench|mock|fixture|vendor|dep|tool|script)s?(\b|_)|\.d\.ts")
ABOVE = re.compile(r"\s*($|//|/\*|\*|#|@|\[|=begin|template|export|typedef|type \()")
MOST_FILES, CALLS_PER_FILE, NAMES = 120, 8, 60


@dataclass
class Definition:
    name: str
    first: int
    last: int
    is_function: bool
    is_test: bool = False


@dataclass
class Source:
    path: Path
    language: str
    lines: list[str]
    definitions: list[Definition] = field(default_factory=list)
    # For each line with a call, the names that may be given as its function.
    calls: dict[int, set[str]] = field(default_factory=dict)
    # The parser met errors, so its names can be trusted but not its spans.
    is_damaged: bool = False


@cache
def parser(extension: str) -> Any:
    _, package, function = GRAMMARS[extension]
    library = importlib.import_module("tree_sitter")
    return library.Parser(library.Language(getattr(importlib.import_module(f"tree_sitter_{package}"), function)()))


def text(node: Any) -> str:
    return str(node.text.decode(errors="replace"))


def child(node: Any, *fields: str) -> Any:
    return next(filter(None, map(node.child_by_field_name, fields)), None)


def name_of(node: Any) -> str:
    if node.type in ("init_declaration", "secondary_constructor"):
        return "init" if node.type == "init_declaration" else "constructor"
    if (inner := child(node, "declarator")) and inner.type == "parenthesized_declarator":
        return text(child(node, "type"))  # `MACRO(name) { … }` goes by the macro, as in ctags.
    found = child(node, "name", "declarator", "key", "left", "property")
    while found and (found.type.endswith("_declarator") or found.type in TEMPLATES_AND_PATHS):
        found = child(found, "declarator", "name") or found.named_children[-1]
    if not found:
        return ""
    name = text(found)
    return name[1:-1] if name[:1] in "'\"`" else name if name[0] == "[" else re.split(r"\.|::", name)[-1]


def test_title(node: Any) -> str:
    """The string that names a block such as `it("adds", …)`."""
    callee, arguments = child(node, "function", "method"), child(node, "arguments")
    if callee and callee.type == "call_expression":
        callee = child(callee, "function")
    if not (callee and arguments and arguments.named_children and TEST_CALL.match(text(callee))):
        return ""
    first = arguments.named_children[0]
    has_block = child(node, "block") or arguments.named_children[-1].type in LAMBDAS
    if not has_block or first.type not in ("string", "template_string", "constant", "scope_resolution"):
        return ""
    return text(first)[1:-1] if "string" in first.type else text(first)


def definition(node: Any) -> Definition | None:
    name, is_function, is_test = "", True, False
    if node.type in FUNCTIONS and node.parent.type not in BINDINGS:
        name = name_of(node)
        # `a = wrap(function a() {})` is one definition.
        if node.parent.type == "arguments" and wrapped_name(node.parent.parent.parent) == name:
            node = node.parent.parent.parent
    elif node.type in TYPES and (child(node, "body") or not node.type.endswith("_specifier")):
        name, is_function = name_of(node), False
    elif node.type in BINDINGS and (value := child(node, "value", "right")) and value.type in LAMBDAS:
        name = name_of(node) if name_of(node) != "exports" else name_of(value) or "exports"
    elif node.type in CALLS:
        name, is_test = test_title(node), True
    # Some grammars count the blank lines after a definition as its own.
    last = node.start_point.row + 1 + node.text.rstrip().count(b"\n") if name else 0
    return Definition(name, node.start_point.row + 1, last, is_function, is_test) if name else None


def wrapped_name(node: Any) -> str:
    """The `tap` of `tap = wrap(() => …)`. No parser can say whether that is a function, so both readings pass."""
    value = child(node, "value", "right") if node.type in BINDINGS else None
    return name_of(node) if value and value.type == "call_expression" else ""


def read(path: Path) -> Source:
    content = path.read_bytes()
    root = parser(path.suffix).parse(content).root_node
    source = Source(path, GRAMMARS[path.suffix][0], content.decode(errors="replace").split("\n"))
    source.is_damaged = root.has_error
    pending: list[tuple[Any, set[str]]] = [(root, set())]
    while pending:
        node, holders = pending.pop()
        if found := definition(node):
            source.definitions.append(found)
            holders = {found.name} if found.is_function else set()
        elif holders and (name := wrapped_name(node)):
            holders = holders | {name}
        elif holders and node.type in CALLS:
            source.calls.setdefault(node.start_point.row + 1, set()).update(holders)
        pending.extend((each, holders) for each in node.named_children)
    # A line on which a definition starts or ends belongs to it too.
    for each in source.definitions:
        for line in {each.first, each.last} & source.calls.keys():
            source.calls[line].add(each.name)
    return source


def squeezed(name: str) -> str:
    return "".join(name.split())[:40]


class Scorer:
    def __init__(self, bread: str, shows_misses: bool) -> None:
        self.bread, self.shows_misses = bread, shows_misses
        self.right: Counter[tuple[str, str]] = Counter()
        self.all: Counter[tuple[str, str]] = Counter()

    def rows(self, *arguments: object) -> list[dict[str, Any]]:
        done = subprocess.run([self.bread, "--json", *map(str, arguments)], capture_output=True, check=False)
        return list(json.loads(done.stdout)["rows"])

    def count(self, language: str, measure: str, is_right: bool, what: str) -> None:
        self.all[language, measure] += 1
        self.right[language, measure] += is_right
        if self.shows_misses and not is_right:
            print(measure, what)

    def spans(self, source: Source) -> None:
        rows = self.rows("--summary", "--no-limit", source.path)
        for each in source.definitions:
            is_right = any(
                row["end_line"] == each.last
                and squeezed(each.name) in "".join(row["text"].split())
                and row["line"] <= each.first
                and (row["line"] == each.first or ABOVE.match(source.lines[row["line"] - 1].lstrip("\ufeff")))
                for row in rows
            )
            self.count(source.language, "span", is_right, f"{source.path}:{each.first}-{each.last} {each.name}")

    def holders(self, source: Source) -> None:
        lines = random.Random(0).sample(sorted(source.calls), min(CALLS_PER_FILE, len(source.calls)))
        rows = self.rows("-W", "--head", 1, "--no-limit", *(f"{source.path}:{line}" for line in lines)) if lines else []
        for line, row in zip(lines, rows, strict=True):
            innermost = row.get("symbol", "").split(" > ")[-1]
            is_right = any(
                squeezed(innermost) == squeezed(name) or re.search(rf"[.:]{re.escape(name)}$", innermost)
                for name in source.calls[line]
            )
            self.count(source.language, "holder", is_right, f"{source.path}:{line} {source.calls[line]} {innermost}")

    def lookups(self, project: Path, sources: list[Source]) -> None:
        """A definition in main code is right, and one elsewhere only if main code has none."""
        places: dict[str, list[tuple[Source, Definition]]] = defaultdict(list)
        for source in sources:
            for each in source.definitions:
                if not each.is_test and each.name.isidentifier():
                    places[each.name].append((source, each))
        names = sorted(name for name, found in places.items() if not all(source.is_damaged for source, _ in found))
        for name in random.Random(0).sample(names, min(NAMES, len(names))):
            in_main = [place for place in places[name] if not SIDE_PATH.search(str(place[0].path.relative_to(project)))]
            wanted = {(str(source.path), each.first) for source, each in in_main or places[name]}
            sections = list(split_definitions(self.rows("--symbol", name, project)))
            language = places[name][0][0].language
            self.count(language, "first", any(wanted & lines for lines in sections[:1]), f"{project} {name} {wanted}")
            self.count(language, "page one", any(wanted & lines for lines in sections), f"{project} {name}")

    def report(self) -> None:
        measures = ["span", "holder", "first", "page one"]
        print("| language |", " | ".join(measures), "|")
        for language in [*sorted({language for language, _ in self.all}), "all"]:
            keys = [[key for key in self.all if key[1] == each and language in (key[0], "all")] for each in measures]
            sums = [(sum(self.right[key] for key in group), sum(self.all[key] for key in group)) for group in keys]
            print(f"| {language} |", " | ".join(f"{100 * r / n:.1f}% of {n:,}" if n else "-" for r, n in sums), "|")


def split_definitions(rows: list[dict[str, Any]]) -> Iterator[set[tuple[str, int]]]:
    lines: set[tuple[str, int]] = set()
    for row in rows:
        if lines and (row["file"], row["line"] - 1) not in lines:
            yield lines
            lines = set()
        lines.add((row["file"], row["line"]))
    yield lines


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("data", type=Path)
    options.add_argument("--bread", default="bread")
    options.add_argument("--misses", action="store_true", help="print each wrong answer")
    arguments = options.parse_args()
    scorer = Scorer(arguments.bread, arguments.misses)
    for project in sorted(arguments.data.iterdir()):
        paths = sorted(path for path in project.rglob("*") if path.suffix in GRAMMARS and path.is_file())
        sources = [read(path) for path in paths if not path.is_symlink()]
        parsed = [source for source in sources if not source.is_damaged]
        for source in random.Random(0).sample(parsed, min(MOST_FILES, len(parsed))):
            scorer.spans(source)
            scorer.holders(source)
        scorer.lookups(project, sources)
    scorer.report()


if __name__ == "__main__":
    main()
