#!/usr/bin/env python3
"""Measures the tools beside their peers, checks every answer, and prints Markdown tables.

The inputs (about 5 GB) are fetched or made once, in the data folder. Run it on an idle machine.
"""

import argparse
import os
import platform
import re
import subprocess
import sys
from pathlib import Path

import inputs
import jobs
from measure import Job, WrongAnswer, compare, output, peak_megabytes, seconds

TOP = Path(__file__).resolve().parent.parent
TABLES = ("main", "wide", "scale")


def table(*header: str) -> None:
    print(f"\n| {' | '.join(header)} |\n|{'---|' * len(header)}")


def row(*cells: object) -> None:
    print("| " + " | ".join(str(cell).replace("|", "\\|") for cell in cells) + " |", flush=True)


def milliseconds(time: float) -> str:
    return f"{time * 1000:.{2 if time < 0.01 else 0}f}"


def speed(all_jobs: list[Job], only: str) -> None:
    table("job", "peer", "ours, ms", "peer, ms", "times faster", "target")
    for job in (job for job in all_jobs if re.search(only, job.name)):
        ours, peer = compare(job)
        ratio = peer / ours
        verdict = f"{job.target:g}{'' if ratio >= job.target else ', **missed**'}" if job.target else ""
        row(job.name, f"`{job.peer_name}`", milliseconds(ours), milliseconds(peer), f"{ratio:.2f}", verdict)


def scale(only: str) -> None:
    table("command", "input", "time at ten times the size", "peak MB, small", "peak MB, large")
    for command, small, large in (case for case in jobs.SCALE if re.search(only, case[0])):
        lines = [command.replace("FILE", path) for path in (small, large)]
        times = [min(seconds(line) for _ in range(5)) for line in lines]
        row(f"`{command}`", large, f"×{times[1] / times[0]:.1f}", *(f"{peak_megabytes(line):.0f}" for line in lines))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=f"any of {', '.join(TABLES)} (default: all)")
    parser.add_argument("--data", type=Path, default=Path.home() / ".cache/bounded-tools-bench")
    parser.add_argument("--bin", type=Path, help="measure the tools in this folder instead of installing the checkout")
    parser.add_argument("--only", default="", help="only the rows whose name matches this regex")
    args = parser.parse_args()
    if unknown := set(args.tables) - set(TABLES):
        parser.error(f"no such table: {', '.join(unknown)}")

    data = args.data.resolve()
    binaries = args.bin.resolve() if args.bin else data / "tools/bin"
    if not args.bin:
        # Cargo reads the checkout's own settings only from inside it.
        subprocess.run(
            ["cargo", "install", "--quiet", "--locked", "--path", ".", "--root", data / "tools"], cwd=TOP, check=True
        )
    data.mkdir(parents=True, exist_ok=True)
    os.chdir(data)
    for name in [name for name in os.environ if name.startswith(("BOUNDED_", "RIPGREP_"))]:
        del os.environ[name]
    os.environ.update(
        PATH=f"{binaries}:{data}/peers/bin:{os.environ['PATH']}",
        BOUNDED_STATE_DIR=str(data / "store"),
        LC_ALL="C.UTF-8",
    )
    inputs.prepare()

    versions = [output(f"{peer} --version").decode().splitlines()[0] for peer in ("rg", "fd", "jq", "wc", "sed")]
    print(f"{os.cpu_count()} cores, {platform.machine()}, {platform.system()}; {'; '.join(versions)}")
    printers = {
        "main": lambda only: speed(jobs.main(), only),
        "wide": lambda only: speed(jobs.wide(), only),
        "scale": scale,
    }
    try:
        for name in args.tables or TABLES:
            printers[name](args.only)
    except WrongAnswer as wrong:
        print(f"wrong answer: {wrong}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
