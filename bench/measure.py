"""Runs command lines, times them side by side, and checks that they agree."""

import json
import os
import re
import shlex
import shutil
import signal
import statistics
import subprocess
import time
from collections.abc import Callable
from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path

Check = Callable[["Job"], bool]
LEAST_ROUNDS, MOST_ROUNDS, SECONDS_A_JOB = 5, 1000, 1.5


class WrongAnswer(Exception):
    pass


@dataclass(frozen=True)
class Job:
    name: str
    ours: str
    peer: str
    peer_name: str
    check: Check
    folder: str = "."
    target: float = 0
    rounds: int = LEAST_ROUNDS


def argv(line: str) -> list[str]:
    """A shell is used only where the line needs one, since it takes longer to start than a small job."""
    needs_shell = re.search(r"[|<>;&$*]", re.sub(r"'[^']*'", "", line))
    words = ["sh", "-c", line] if needs_shell else shlex.split(line)
    return [shutil.which(words[0]) or words[0], *words[1:]]


def output(line: str, errors: int = subprocess.DEVNULL) -> bytes:
    return subprocess.run(
        argv(line), stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=errors, check=False
    ).stdout


def seconds(line: str) -> float:
    """The wall time of one run. Its output goes to a pipe that is read, as an agent's host reads it."""
    words = argv(line)
    # Neither side is charged for deleting the log of an earlier run.
    for log in [*Path(os.environ["BOUNDED_STATE_DIR"]).glob("*"), Path("tee.log")]:
        log.unlink(missing_ok=True)
    reader, writer = os.pipe()
    environment, block = dict(os.environb), [bytearray(1 << 18)]
    with open(os.devnull) as nothing:
        streams = [(os.POSIX_SPAWN_DUP2, source, fd) for fd, source in enumerate([nothing.fileno(), writer, writer])]
        start = time.perf_counter()
        child = os.posix_spawn(words[0], words, environment, file_actions=streams, setsigdef=[signal.SIGPIPE])
        os.close(writer)
        while os.readv(reader, block):
            pass
        os.waitpid(child, 0)
        took = time.perf_counter() - start
    os.close(reader)
    return took


def peak_megabytes(line: str) -> float:
    # GNU time is small. A child of this interpreter would count the interpreter's memory as its own.
    report = output(f"/usr/bin/time -f %M {line} 2>&1 >/dev/null")
    return int(report.split()[-1]) / 1024


def compare(job: Job) -> tuple[float, float]:
    """The median times of ours and of the peer, taking turns, after a check that also warms the caches."""
    with chdir(job.folder):
        if not job.check(job):
            raise WrongAnswer(f"{job.name}: {job.ours}")
        times: list[tuple[float, float]] = []
        end = time.monotonic() + SECONDS_A_JOB
        while len(times) < job.rounds or (len(times) < MOST_ROUNDS and time.monotonic() < end):
            times.append((seconds(job.ours), seconds(job.peer)))
    ours, peer = zip(*times, strict=True)
    return statistics.median(ours), statistics.median(peer)


def digest(line: str) -> bytes:
    return output(f"{line} | cksum")


def same(job: Job) -> bool:
    """Both print the same bytes, and some."""
    return digest(job.ours) == digest(job.peer) != digest("true")


def same_lines(job: Job) -> bool:
    """Both print the same lines, in any order."""
    return digest(f"{job.ours} | LC_ALL=C sort") == digest(f"{job.peer} | LC_ALL=C sort") != digest("true")


def total_is(counter: str = "PEER | wc -l") -> Check:
    """Our total is the number that `counter` prints."""

    def check(job: Job) -> bool:
        as_json = re.sub(r"\b(bread|bsearch|bls|brun) ", r"\1 --json ", job.ours + " ", count=1)
        expected = int(output(counter.replace("PEER", job.peer)).split()[0])
        return bool(json.loads(output(as_json))["total"] == expected > 0)

    return check


def shows(*texts: str) -> Check:
    """Our output holds each of the texts."""
    return lambda job: all(text.encode() in output(job.ours) for text in texts)
