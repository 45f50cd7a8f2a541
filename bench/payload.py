"""Real tasks done three ways, counting the calls and the bytes that a reader must take in.

The calls are scripted, and each uses only what the task or an earlier call's output tells.
"""

import re
from dataclasses import dataclass
from subprocess import STDOUT

from measure import WrongAnswer, output


@dataclass(frozen=True)
class Task:
    name: str
    folder: str
    # Each must be found in the output of a way's last call.
    answer: list[str]
    naive: list[str]
    careful: list[str]
    ours: list[str]


def cost(task: Task, calls: list[str]) -> str:
    outputs = [output(f"cd {task.folder}; {call}", STDOUT) for call in calls]
    last = outputs[-1].decode(errors="replace")
    if not all(re.search(part, last, re.MULTILINE) for part in task.answer):
        raise WrongAnswer(f"{task.name}: {calls[-1]}")
    return f"{len(calls)}, {sum(map(len, outputs)):,}"


TASKS = [
    Task(
        "Orient in the Linux tree: its top folders and their main parts",
        "linux",
        [r"drivers/gpu", r"arch/arm64", r"sound/soc"],
        ["ls -R"],
        ["find . -type f -not -path './.git/*' | cut -d/ -f2,3 | sort | uniq -c | sort -rn | head -40"],
        ["bls"],
    ),
    Task(
        "Find the definition of kmalloc",
        "linux",
        [r"include/linux/slab.h:\d+:static .*kmalloc\(size_t"],
        ["grep -rnw kmalloc ."],
        [r"grep -rnE '^[a-z].*[ *]kmalloc\(' --include='*.[ch]' . | head -20"],
        ["bsearch -w kmalloc"],
    ),
    Task(
        "Find which file has the most calls of spin_lock_irqsave",
        "linux",
        [r"bfad_bsg\.c"],
        ["grep -rnw spin_lock_irqsave ."],
        ["grep -rcw spin_lock_irqsave . | sort -t: -k2 -rn | head -4"],
        ["bsearch -w spin_lock_irqsave"],
    ),
    Task(
        "Read the function kernel_clone",
        "linux",
        [r"pid_t kernel_clone\(", r"put_pid\(pid\);\n(\d+:)?\treturn nr;\n(\d+:)?}"],
        ["cat kernel/fork.c"],
        [r"sed -n '/^pid_t kernel_clone(/,/^}/p' kernel/fork.c"],
        ["bread --symbol kernel_clone kernel/fork.c"],
    ),
    Task(
        "List the functions of a C file",
        "linux",
        [r"kthread_should_stop", r"kthread_destroy_worker"],
        ["cat kernel/kthread.c"],
        [r"grep -nE '^[a-z].*\(' kernel/kthread.c"],
        ["bread --summary kernel/kthread.c"],
    ),
    Task(
        "Triage a 20 MB log: every kind of trouble in it",
        ".",
        [r"refused by peer", r"timed out", r"slow query", r"checksum mismatch"],
        ["cat 20MB.log"],
        [
            "head -5 20MB.log",
            "grep -vE ' (INFO|DEBUG) ' 20MB.log | cut -d' ' -f2,4- | sed -E 's/[0-9a-f.]*[0-9][0-9a-f]*/N/g' | sort | uniq -c | sort -rn | head -20",
        ],
        ["bread --summary 20MB.log"],
    ),
    Task(
        "See five seconds of that log",
        ".",
        [r"T03:00:00\.", r"T03:00:04\."],
        ["cat 20MB.log"],
        ["head -2 20MB.log", "grep '^2026-02-01T03:00:0[0-4]' 20MB.log"],
        ["bread --since 03:00:00 --until 03:00:05 20MB.log"],
    ),
    Task(
        "Get a value from 20 MB of JSON of unknown shape",
        ".",
        [r'"chrome": ?\{\s*"version_added": ?"117"'],
        ["cat data.json"],
        [
            """jq -c 'paths | select(.[-1] == "subgrid")' data.json""",
            """jq -c '.css.properties["grid-template-rows"].subgrid.__compat.support' data.json""",
        ],
        [
            "bread --match '^subgrid$' data.json",
            """bread --path '.css.properties["grid-template-rows"].subgrid.__compat.support' data.json""",
        ],
    ),
    Task(
        "Learn the columns and common values of a 100 MB CSV file",
        ".",
        [r"blocked", r"closed"],
        ["cat 100MB.csv"],
        ["head -3 100MB.csv", "cut -d, -f2 100MB.csv | sort | uniq -c"],
        ["bread --summary 100MB.csv"],
    ),
    Task(
        "Explain a failed build, with its exit code",
        "build",
        [r"no member named .length", r"return b->length", r"exit 2"],
        ['make -k; echo "exit $?"'],
        ['make -k >../make.log 2>&1; echo "exit $?"; grep -A2 "error" ../make.log | head -40'],
        ["brun make -k"],
    ),
]
