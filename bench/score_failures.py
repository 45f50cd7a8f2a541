"""Scores brun's report on each CASE.log of a folder against the CASE.json beside it.

The JSON has either `evidence`, the lines that are marked as explaining the failure, or `failures`, as
break_packages.py writes them. A log is complete when the report has every marked line that speaks of a failure, or
names every failure. Logs with more than 20 known failures count only where the report says "all shown".
"""

import argparse
import json
import os
import re
import statistics
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

SPEAKS_OF_FAILURE = re.compile(r"\b(?i:error|exception|fail|failed|failure|fatal|panicked|not ok)\b|\wError\b|[✖✗✘×]")
MOST_FAILURES = 20


@dataclass
class Result:
    case: str
    recall: float
    # None where the log has nothing to check.
    complete: bool | None
    all_shown: bool
    size: int


def run(brun: str, log: Path, *flags: str) -> bytes:
    with tempfile.TemporaryDirectory() as store:
        command = [brun, *flags, "sh", "-c", 'cat "$0"; exit 1', str(log)]
        env = os.environ | {"BOUNDED_STATE_DIR": store}
        return subprocess.run(command, check=False, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT).stdout


def score(brun: str, truth: Path, cap: int) -> Result:
    case, log = json.loads(truth.read_text()), truth.with_suffix(".log")
    output = run(brun, log, "--max-bytes", str(cap))
    report = output.decode(errors="replace")
    all_shown = re.search(r"^\[summary\].*all shown", report, re.MULTILINE) is not None
    if "evidence" in case:
        found = [line in report for line in case["evidence"]]
        needed = [line[:120] in report for line in case["evidence"] if SPEAKS_OF_FAILURE.search(line)]
    else:
        # A failure that the tool itself did not print cannot be asked of a report.
        whole = run(brun, log, "--max-bytes", "100000000", "--max-lines", "10000000").decode(errors="replace")
        printed = [failure for failure in case["failures"] if all(re.search(part, whole) for part in failure)]
        found = [all(re.search(part, report) for part in failure) for failure in printed]
        needed = found if len(found) <= MOST_FAILURES or all_shown else []
    return Result(truth.stem, statistics.mean(found or [1]), all(needed) if needed else None, all_shown, len(output))


def share(results: list[Result]) -> str:
    checked = [result.complete for result in results if result.complete is not None]
    return f"{sum(checked)} of {len(checked)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--brun", default="brun")
    parser.add_argument("--cap", type=int, default=7500)
    args = parser.parse_args()
    results = [score(args.brun, truth, args.cap) for truth in sorted(args.folder.glob("*.json"))]
    claims = [result for result in results if result.all_shown]
    print(f"{len(results)} logs, of which {len(claims)} say 'all shown'")
    print(f"complete: {share(results)}; of those that say so: {share(claims)}")
    print(f"recall: {statistics.mean(result.recall for result in results):.3f}")
    print(f"median bytes: {statistics.median(result.size for result in results):.0f}")
    print("incomplete:", *(result.case for result in results if result.complete is False))


if __name__ == "__main__":
    main()
