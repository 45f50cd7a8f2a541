"""Scores how `bread --summary` groups the lines of labelled logs.

Usage: log_grouping.py DATA [--bread PATH]

DATA holds NAME.log and NAME.events, which names the message pattern of each line. A log's score is
the share of its lines in rows that match a labelled pattern in both first line and count.
"""

import argparse
import json
import statistics
import subprocess
from collections import Counter
from pathlib import Path


def accuracy(bread: str, log: Path) -> float:
    events = log.with_suffix(".events").read_text().split()
    labelled = {(events.index(event) + 1, count) for event, count in Counter(events).items()}
    command = [bread, "--summary", "--as", "log", "--json", "--no-limit", str(log)]
    rows = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)["rows"]
    return sum(int(row["count"]) for row in rows if (row["line"], row["count"]) in labelled) / len(events)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--bread", default="bread")
    arguments = parser.parse_args()
    scores = {log.stem: accuracy(arguments.bread, log) for log in sorted(arguments.data.glob("*.log"))}
    for name, score in [*scores.items(), ("mean", statistics.mean(scores.values()))]:
        print(f"{name:12} {score:.3f}")


if __name__ == "__main__":
    main()
