"""Fetches or makes the benchmark's inputs and peers, in the current folder. What is there is kept."""

import json
import random
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from pathlib import Path

MB = 1_000_000
RARE_LINE = "2026-03-01T00:00:00.000Z FATAL [main] ledger checksum mismatch in segment zebra\n"
WORDS = [
    "alpha",
    "basket",
    "cedar",
    "delta",
    "ember",
    "fjord",
    "garnet",
    "harbor",
    "iris",
    "juniper",
    "kelp",
    "lumen",
    "maple",
    "nickel",
    "onyx",
    "pearl",
]
# Each is a level and a message, in which the letters in braces vary. Earlier ones are commoner.
MESSAGES = [
    ("INFO", "GET /api/v2/orders/{n} 200 {m}ms from {ip}"),
    ("DEBUG", "cache hit for key {hex} in shard {m}"),
    ("INFO", "job {hex} finished after {m} steps and wrote {n} bytes"),
    ("INFO", "session opened for account {n} from {ip} port {m}"),
    ("DEBUG", "flushed /var/data/{word}/{n}.seg to disk"),
    ("INFO", "heartbeat from node-{m} acknowledged"),
    ("WARN", "slow query took {n}ms on table orders_{m}"),
    ("INFO", "compaction of level {m} reclaimed {n} bytes"),
    ("WARN", "retrying upload {hex}, attempt {m}"),
    ("ERROR", "connection to {ip} refused by peer"),
    ("ERROR", "payment {hex} timed out after {n}ms"),
]


def sh(line: str) -> None:
    subprocess.run(line, shell=True, check=True, stdout=sys.stderr)


def fill(path: str, size: int, lines: Iterator[str], last: str = "") -> None:
    """Repeats 32 MB of different lines, which is as good as new ones and much quicker to make."""
    block = bytearray()
    while len(block) < min(size, 32 * MB):
        block += next(lines).encode()
    with open(path, "wb") as file:
        while (left := size - file.tell()) > 0:
            file.write(block[: block.find(b"\n", min(left, len(block)) - 1) + 1])
        file.write(last.encode())


def log_lines() -> Iterator[str]:
    dice, time = random.Random(1), datetime(2026, 2, 1)
    weights = [1 / rank**1.5 for rank in range(1, len(MESSAGES) + 1)]
    while True:
        time += timedelta(milliseconds=dice.randrange(500))
        level, message = dice.choices(MESSAGES, weights)[0]
        address = f"192.0.2.{dice.randrange(256)}"
        text = message.format(
            n=dice.randrange(10**7),
            m=dice.randrange(900),
            ip=address,
            hex=f"{dice.getrandbits(64):016x}",
            word=dice.choice(WORDS),
        )
        yield f"{time.isoformat(timespec='milliseconds')}Z {level} [worker-{dice.randrange(32)}] {text}\n"


def records() -> Iterator[dict[str, object]]:
    dice = random.Random(2)
    for number in range(10**9):
        state = dice.choices(["closed", "open", "blocked"], [90, 9, 1])[0]
        yield {
            "id": number,
            "state": state,
            "owner": dice.choice(WORDS),
            "cost": dice.randrange(10**5) / 100,
            "title": " ".join(dice.sample(WORDS, 6)),
        }


def make_log(size: int) -> Callable[[str], None]:
    return lambda path: fill(path, size, log_lines(), RARE_LINE)


def make_jsonl(size: int) -> Callable[[str], None]:
    return lambda path: fill(path, size, (json.dumps(record) + "\n" for record in records()))


def make_csv(path: str) -> None:
    fill("rows.part", 100 * MB, (",".join(map(str, record.values())) + "\n" for record in records()))
    sh(f"(echo id,state,owner,cost,title; cat rows.part) >{path} && rm rows.part")


def make_yaml(path: str) -> None:
    items = ("- " + "  ".join(f"{key}: {value}\n" for key, value in record.items()) for record in records())
    fill(path, 10 * MB, items)


def make_errors(path: str) -> None:
    dice = random.Random(3)
    lines = (
        f"src/{dice.choice(WORDS)}/{dice.choice(WORDS)}.c:{n % 900}:7: error: '{dice.choice(WORDS)}_{n}' undeclared\n"
        for n in range(10**9)
    )
    fill(path, 200 * MB, lines)


def make_names(path: str) -> None:
    """A log in which every line has a word with no digit that no other line has."""
    dice = random.Random(4)
    with open(path, "w") as file, open("107MB.log") as log:
        for line in log:
            name = "".join(dice.choices("abcdefghijklmnopqrstuvwxyz", k=9))
            file.write(f"{line.rstrip()} for {name}\n")


def make_flat(path: str) -> None:
    Path(path).mkdir()
    for number in range(200_000):
        Path(path, f"frame_{number:06}.txt").write_text(f"frame {number} of {WORDS[number % 16]}\n")


def make_ignoring(path: str) -> None:
    """3,000 packages, each with an ignore file of its own, sources, and things that it ignores."""
    sh(f"git init -q {path}")
    for number in range(3000):
        package = Path(path, f"group{number % 50}", f"package{number}")
        for folder in ("src", "dist"):
            (package / folder).mkdir(parents=True)
        (package / ".gitignore").write_text(f"/dist/\n*.tmp\n*.py[cod]\ncache-{number}*\n!keep.tmp\n**/gen/*.rs\n")
        for name in [f"src/{word}.rs" for word in WORDS[:8]] + ["dist/out.js", "src/scratch.tmp", "keep.tmp"]:
            (package / name).write_text(f"fn {WORDS[number % 16]}_{number}() {{}}\n")


def fetch_linux(path: str) -> None:
    archive = Path("/usr/src/linux-source-6.1.tar.xz")
    if not archive.exists():
        sh("apt-get download linux-source-6.1 && dpkg-deb -x linux-source-6.1_*.deb deb")
        archive = Path("deb") / archive.relative_to("/")
    # Debian ends the tree's .gitignore with two lines that hide everything.
    sh(f"mkdir {path} && tar xf {archive} -C {path} --strip-components=1 && cd {path} && git init -q")
    rules = Path(path, ".gitignore")
    rules.write_text("".join(rules.read_text().splitlines(keepends=True)[:-2]))
    commit = "git -c gc.auto=0 -c user.name=bench -c user.email=bench@example.org commit -qm tree"
    sh(f"cd {path} && git -c core.looseCompression=0 add -A && {commit}")


def fetch_json(path: str) -> None:
    sh(f'tar xOf "$(npm pack --silent @mdn/browser-compat-data@8.1.9)" package/data.json >{path}')


def fetch_peers(path: str) -> None:
    if shutil.which("micromamba"):
        sh(f"micromamba create -y -q -p ./{path} -c conda-forge ripgrep=15 fd-find go-yq")
    else:
        sh(f"cargo install --locked --root {path} ripgrep@15 fd-find")


def fetch_drain(path: str) -> None:
    sh(f"{sys.executable} -m pip install --quiet --target {path} drain3")


def command(line: str) -> Callable[[str], None]:
    return lambda path: sh(f"{line} >{path}")


INPUTS: dict[str, Callable[[str], None]] = {
    "peers": fetch_peers,
    "drain3": fetch_drain,
    "linux": fetch_linux,
    "data.json": fetch_json,
    "1GiB.log": make_log(1 << 30),
    "107MB.log": make_log((1 << 30) // 10),
    "200MB.log": make_log(200 * MB),
    "20MB.log": make_log(20 * MB),
    "200MB.log.gz": command("gzip -c 200MB.log"),
    "200MB.log.zst": command("zstd -qc 200MB.log"),
    "20MB.log.xz": command("xz -1c 20MB.log"),
    "utf16.log": command("iconv -f UTF-8 -t UTF-16 107MB.log"),
    "colour.log": command(r"sed 's/ \([A-Z]*\) / \x1b[32m\1\x1b[0m /' 200MB.log"),
    "names.log": make_names,
    "100MB.patch": command("git -C linux diff $(git -C linux hash-object -t tree /dev/null) HEAD -- fs net sound"),
    "repeats.txt": command("cut -d' ' -f2-5 200MB.log"),
    "errors.log": make_errors,
    "one-error.log": command("seq -f 'error: request %.0f could not reach the database' 4000000"),
    "200MB.jsonl": make_jsonl(200 * MB),
    "20MB.jsonl": make_jsonl(20 * MB),
    "100MB.csv": make_csv,
    "10MB.yaml": make_yaml,
    "page.html": command(
        """(echo '<html><body>'; head -200000 20MB.log | sed 's|.*|<div class="row"><p>&</p></div>|')"""
    ),
    "flat": make_flat,
    "ignoring": make_ignoring,
}


def prepare() -> None:
    for path, make in INPUTS.items():
        done = Path(f".{path}.done")
        if not done.exists():
            print(f"preparing {path}", file=sys.stderr)
            sh(f"rm -rf {path}")
            make(path)
            done.touch()
    # Writing back new files would compete with what is measured.
    sh("sync")
