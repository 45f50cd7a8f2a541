"""Writes a small Java or Ruby project with passing tests into the current folder.

Some tests print an error that they expect, as tests of error handling do.
"""

import itertools
import shutil
import sys
from pathlib import Path

SUBJECTS = ["Cart", "Invoice", "Ledger", "Parcel", "Refund", "Voucher"]
CASES = list(itertools.product(["adds", "merges", "rounds", "rejects"], ["empty", "large", "negative", "foreign"]))
DEBIAN = Path("/usr/share/maven-repo")


def write(path: str, text: str) -> None:
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)


def plugin(name: str) -> str:
    version = min(path.name for path in (DEBIAN / f"org/apache/maven/plugins/maven-{name}-plugin").iterdir())
    return f"<plugin><artifactId>maven-{name}-plugin</artifactId><version>{version}</version></plugin>"


def java() -> None:
    for subject in SUBJECTS:
        tests = "".join(
            f"@org.junit.Test public void {verb}{kind.title()}{subject}() {{\n"
            + (f'new IllegalStateException("{kind} {subject}").printStackTrace();\n' if n == 14 else "")
            + f"org.junit.Assert.assertEquals({n + 2}, Math.addExact({n}, 2));\n}}\n"
            for n, (verb, kind) in enumerate(CASES)
        )
        write(f"src/test/java/{subject}Test.java", f"public class {subject}Test {{\n{tests}}}\n")
    write(
        "pom.xml",
        "<project><modelVersion>4.0.0</modelVersion><groupId>shop</groupId><artifactId>shop</artifactId>"
        "<version>1</version><properties><maven.compiler.source>8</maven.compiler.source>"
        "<maven.compiler.target>8</maven.compiler.target></properties><dependencies><dependency>"
        "<groupId>junit</groupId><artifactId>junit</artifactId><version>4.x</version></dependency></dependencies>"
        f"<build><plugins>{''.join(map(plugin, ['resources', 'compiler', 'surefire']))}</plugins></build></project>",
    )
    shutil.copytree(DEBIAN, "repo", ignore_dangling_symlinks=True, ignore=shutil.ignore_patterns("*.jar"))
    for jar in DEBIAN.rglob("*.jar"):
        ("repo" / jar.relative_to(DEBIAN)).symlink_to(jar)
    jars = "'/usr/share/java/junit4.jar', '/usr/share/java/hamcrest.jar'"
    write("build.gradle", f"apply plugin: 'java'\ndependencies {{ testCompile files({jars}) }}\n")


def ruby() -> None:
    for subject in SUBJECTS:
        examples = "".join(
            f"  it '{verb} {kind} amounts of a {subject.lower()}' do\n"
            + (f"    warn 'ERROR: {kind} {subject} refused'\n" if verb == "rejects" else "")
            + f"    expect([{n}, 2].sum).to eq({n + 2})\n  end\n"
            for n, (verb, kind) in enumerate(CASES)
        )
        write(f"spec/{subject.lower()}_spec.rb", f"RSpec.describe '{subject}' do\n{examples}end\n")


if __name__ == "__main__":
    {"java": java, "ruby": ruby}[sys.argv[1]]()
