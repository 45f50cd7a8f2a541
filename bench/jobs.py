"""What is timed, against which peer, and how each answer is checked."""

import json
import sys
from functools import partial
from pathlib import Path
from subprocess import STDOUT

from measure import Job, output, same, same_lines, shows, total_is

in_linux = partial(Job, folder="linux")
SMALL = "linux/kernel/kthread.c"
TINY = "linux/README"
# What git does not ignore, by a walker that is not ours.
FILES = "fd --hidden --exclude .git"
MATCHES = "PEER --hidden -g '!.git' | wc -l"
REGEX = r"'[a-z]+_resume_noirq\(struct \w+ \*'"


def page_two(line: str) -> str:
    return f"{line} --cursor {json.loads(output(line + ' --json'))['next_cursor']}"


def main() -> list[Job]:
    """The headline table, with the least ratio that each row is meant to reach."""
    lines, matches = total_is("PEER"), total_is(MATCHES)
    rare, common = "kvm_arch_vcpu_precreate", "struct"
    cursor = json.loads(output(f"cd linux; bsearch {common} --json"))["next_cursor"]
    drain = f"{sys.executable} {Path(__file__).with_name('drain.py').resolve()} 200MB.log"
    at_line = "sed -n '6000000,6000019p;6000019q' 1GiB.log"
    path = ".css.properties.flex.__compat.support.chrome"
    return [
        in_linux("bsearch, rare word, Linux tree", f"bsearch {rare}", f"rg -n {rare}", "rg -n", same_lines, target=1.4),
        in_linux("bsearch, regex, Linux tree", f"bsearch {REGEX}", f"rg -n {REGEX}", "rg -n", matches, target=1.2),
        in_linux(
            "bsearch, rare word, against sorted",
            f"bsearch {rare}",
            f"rg -n --sort path {rare}",
            "rg -n --sort path",
            same,
            target=2.2,
        ),
        in_linux(
            "bsearch, common word, exact total", f"bsearch {common}", f"rg -n {common}", "rg -n", matches, target=2
        ),
        in_linux(
            "bsearch, a later page of that",
            f"bsearch {common} --cursor {cursor}",
            f"rg -n {common}",
            "rg -n",
            matches,
            target=20,
        ),
        Job("bsearch, 1 GiB log", "bsearch zebra 1GiB.log", "rg -n zebra 1GiB.log", "rg -n", same, target=1.8),
        Job(
            "bsearch, one small file",
            f"bsearch kthread_park {SMALL}",
            f"rg -n kthread_park {SMALL}",
            "rg -n",
            same,
            target=1.3,
        ),
        in_linux("bls, Linux tree", "bls", "fd", "fd", counts_files, target=2),
        in_linux("bls, against ls", "bls", "ls -R", "ls -R", counts_files, target=1.6),
        Job(
            "bread, first page and line total of 1 GiB", "bread 1GiB.log", "wc -l 1GiB.log", "wc -l", lines, target=1.7
        ),
        Job(
            "bread, 20 lines at line 6,000,000",
            "bread 1GiB.log:6000000-6000019",
            at_line,
            "sed -n 'A,Bp;Bq'",
            same,
            target=5,
        ),
        Job(
            "bread --path, 20 MB of JSON",
            f"bread --path '{path}[]' data.json",
            f"jq -c '{path}[]' data.json",
            "jq",
            same,
            target=5,
        ),
        Job(
            "brun, 200 MB of log output",
            "brun cat 200MB.log",
            "cat 200MB.log | tee tee.log | tail",
            "cmd | tee log | tail",
            total_is("wc -l 200MB.log"),
            target=1.2,
            rounds=21,
        ),
        Job("bread, small file", f"bread {TINY}", f"cat {TINY}", "cat", same, target=0.7),
        Job("brun true", "brun true", "timeout 5 true", "timeout 5 true", shows("[exit 0]\n"), target=0.7),
        Job(
            "bread --summary, 200 MB log",
            "bread --summary 200MB.log",
            drain,
            "Drain3",
            counts_all_lines,
            target=20,
            rounds=1,
        ),
    ]


def counts_files(_: Job) -> bool:
    files = int(output(f"{FILES} --type f --type l | wc -l"))
    return output("bls").startswith(f"[summary] {files} files".encode())


def counts_all_lines(job: Job) -> bool:
    rows = json.loads(output(f"{job.ours} --json --no-limit"))["rows"]
    return bool(sum(row["count"] for row in rows) == int(output("wc -l <200MB.log")))


def wide() -> list[Job]:
    """Every other view, flag and interface, each against its classic tool."""
    rows, matches, lines = total_is(), total_is(MATCHES), total_is("wc -l 200MB.log")

    def search(name: str, flags: str, folder: str = "linux", target: float = 0) -> Job:
        return Job(f"bsearch {name}", f"bsearch {flags}", f"rg -n {flags}", "rg -n", matches, folder, target)

    def log_search(name: str, flags: str, peer: str = "rg -n", target: float = 0) -> Job:
        return Job(f"bsearch {name}", f"bsearch {flags}", f"{peer} {flags}", peer, rows, target=target)

    def run(name: str, log: str, target: float) -> Job:
        command = f"sh -c 'cat {log}; exit 1'"
        return Job(
            f"brun, {name}",
            f"brun {command}",
            f"{command} | tee tee.log | tail",
            "cmd | tee log | tail",
            total_is(f"wc -l {log}"),
            target=target,
            rounds=11,
        )

    blocked = """jq -c 'select(.state == "blocked") | {id, owner}' 20MB.jsonl"""
    window = """awk '$1 >= "2026-02-01T03:00" && $1 < "2026-02-01T03:15"' 200MB.log"""
    calls = total_is("rg -w --hidden -g '!.git' kmalloc | wc -l")
    big_header = "linux/drivers/net/wireless/realtek/rtw89/core.h"
    return [
        search("-i, Linux tree", "-i mutex_lock"),
        search("-w, Linux tree", "-w kmalloc"),
        search("-v, Linux tree", "-v e"),
        search("-l, Linux tree", "-l EXPORT_SYMBOL"),
        search("-c, Linux tree", "-c EXPORT_SYMBOL"),
        search("-o, Linux tree", r"-o 'CONFIG_\w+'"),
        search("-t, Linux tree", "-t rust unsafe"),
        in_linux(
            "bsearch -C3, Linux tree", "bsearch -C3 kfree", "rg -n -C3 kfree", "rg -n", total_is("rg kfree | wc -l")
        ),
        in_linux(
            "bsearch --json, Linux tree",
            "bsearch --json kfree",
            "rg --json kfree",
            "rg --json",
            total_is("rg kfree | wc -l"),
        ),
        in_linux("bsearch --no-limit, Linux tree", "bsearch --no-limit struct", "rg -n struct", "rg -n", same_lines),
        in_linux(
            "bsearch, no match, Linux tree",
            "bsearch zebra_crossing",
            "rg -n zebra_crossing",
            "rg -n",
            lambda job: b"no match in" in output(job.ours, STDOUT),
        ),
        search("in a folder of 200,000 files", "'8 of kelp'", "flat"),
        search("under 3,000 ignore files", "kelp", "ignoring"),
        log_search("-i, 1 GiB log", "-i 'timed out' 1GiB.log"),
        log_search("-v, 1 GiB log", "-v INFO 1GiB.log"),
        Job("bsearch --no-limit, 1 GiB log", "bsearch --no-limit INFO 1GiB.log", "rg -n INFO 1GiB.log", "rg -n", same),
        Job(
            "bsearch, a later page, 1 GiB log",
            page_two("bsearch ERROR 1GiB.log"),
            "rg -n ERROR 1GiB.log",
            "rg -n",
            rows,
        ),
        Job("bsearch, pipe, rare word", "cat 1GiB.log | bsearch zebra", "cat 1GiB.log | rg zebra", "rg", same),
        Job(
            "bsearch, pipe, common word",
            "cat 200MB.log | bsearch INFO",
            "cat 200MB.log | rg INFO",
            "rg",
            rows,
            target=1,
            rounds=11,
        ),
        Job(
            "bsearch, pipe, every line",
            "cat 200MB.log | bsearch 2026",
            "cat 200MB.log | rg 2026",
            "rg",
            rows,
            target=1,
            rounds=11,
        ),
        in_linux(
            "bsearch -p, Linux tree", "bsearch -pw kmalloc", "git grep -npw kmalloc", "git grep -p", calls, target=1.5
        ),
        in_linux(
            "bsearch -W, Linux tree", "bsearch -Ww kmalloc", "git grep -nWw kmalloc", "git grep -W", calls, target=1.5
        ),
        log_search("with a back-reference", r"-P 'worker-(\d+)\].* \1\b' 200MB.log", "grep -n", 1),
        search("-U, Linux tree", r"-U 'kfree\(\w+\);\n\s+return'", target=1),
        log_search("-U, 200 MB log", r"-U 'ERROR.*\n.*ERROR' 200MB.log", target=1),
        log_search("in gzip", "ERROR 200MB.log.gz", "rg -nz"),
        log_search("in zstd", "ERROR 200MB.log.zst", "rg -nz"),
        log_search("in xz", "ERROR 20MB.log.xz", "rg -nz"),
        log_search("in UTF-16", "ERROR utf16.log"),
        log_search("in one line of 20 MB", "flexbox data.json", target=1),
        in_linux("bls --flat --no-limit", "bls --flat --no-limit", f"{FILES} --type f --type l", "fd", same_lines),
        in_linux("bls --json --no-limit", "bls --json --flat --no-limit", f"{FILES} --type f --type l", "fd", rows),
        in_linux("bls --glob", "bls --glob '*.rs'", "fd --glob '*.rs'", "fd", rows),
        in_linux("bls -l --no-limit", "bls -l --no-limit", "ls -lR", "ls -lR", shows(" MAINTAINERS\n")),
        in_linux(
            "bls -S",
            "bls -S --flat",
            "find . -name .git -prune -o -type f -printf '%s %p\\n' | sort -rn | head",
            "find | sort | head",
            largest_first,
        ),
        Job("bls, a folder of 200,000 files", "bls", "ls -R", "ls -R", total_is("ls | wc -l"), "flat"),
        Job("bls, 3,000 ignore files", "bls --flat", f"{FILES} --type f", "fd", rows, "ignoring"),
        Job("bls, small folder", "bls linux/ipc", "ls -R linux/ipc", "ls -R", same, target=0.7),
        Job("bread --no-limit, 1 GiB", "bread --no-limit 1GiB.log", "cat 1GiB.log", "cat", same, target=0.95),
        Job("bread --raw --no-limit", "bread --raw --no-limit 1GiB.log", "cat 1GiB.log", "cat", same),
        Job("bread -n --no-limit", "bread -n --no-limit 200MB.log", "cat -n 200MB.log", "cat -n", same),
        Job("bread --json --no-limit", "bread --json --no-limit 20MB.log", "jq -R . 20MB.log", "jq -R", rows),
        Job("bread --stat", "bread --stat 1GiB.log", "wc -lc 1GiB.log", "wc -lc", total_is("PEER")),
        Job("bread --tail", "bread --tail 20 1GiB.log", "tail -n 20 1GiB.log", "tail", same),
        Job("bread, a later page", page_two("bread 1GiB.log"), "wc -l 1GiB.log", "wc -l", total_is("PEER")),
        Job(
            "bread, pipe, saved", "cat 200MB.log | bread", "cat 200MB.log | tee tee.log | tail", "tee log | tail", lines
        ),
        Job("bread --tail, pipe", "cat 1GiB.log | bread --tail 20", "cat 1GiB.log | tail -n 20", "tail", same),
        Job("bread, gzip", "bread 200MB.log.gz", "zcat 200MB.log.gz | wc -l", "zcat | wc -l", lines),
        Job("bread, zstd", "bread 200MB.log.zst", "zstdcat 200MB.log.zst | wc -l", "zstdcat | wc -l", lines),
        Job("bread, xz", "bread 20MB.log.xz", "xzcat 20MB.log.xz | wc -l", "xzcat | wc -l", total_is("PEER")),
        Job(
            "bread, UTF-16",
            "bread utf16.log",
            "iconv -f UTF-16 -t UTF-8 utf16.log | wc -l",
            "iconv | wc -l",
            total_is("PEER"),
        ),
        Job(
            "bread --plain",
            "bread --plain --no-limit colour.log",
            r"sed 's/\x1b\[[0-9]*m//g' colour.log",
            "sed",
            same,
            rounds=1,
        ),
        Job(
            "bread --match",
            "bread --match ERROR 200MB.log",
            "grep -n ERROR 200MB.log | wc -l",
            "grep -n",
            total_is("PEER"),
        ),
        Job(
            "bread --match, a later page",
            page_two("bread --match INFO --tail 1000 200MB.log"),
            "grep -n INFO 200MB.log | tail -n 1000 | wc -l",
            "grep -n",
            total_is("PEER"),
        ),
        Job(
            "bread --since --until",
            "bread --since 2026-02-01T03:00Z --until 2026-02-01T03:15Z 200MB.log",
            window,
            "awk",
            rows,
        ),
        Job(
            "bread --errors",
            "bread --errors 200MB.log",
            "grep -iE 'error|fail|fatal' 200MB.log | tail",
            "grep -iE | tail",
            shows("zebra"),
        ),
        Job(
            "bread --where --fields, JSON Lines",
            "bread --where state=blocked --fields id,owner 20MB.jsonl",
            blocked,
            "jq",
            rows,
        ),
        Job(
            "bread --match, JSON",
            "bread --match flexbox data.json",
            """jq -c 'paths(strings | test("flexbox"))' data.json""",
            "jq",
            shows("flexbox"),
            rounds=1,
        ),
        Job(
            "bread --summary, JSON",
            "bread --summary data.json",
            "jq -c 'map_values(length)' data.json",
            "jq",
            shows(".browsers"),
        ),
        Job(
            "bread --where, CSV",
            "bread --where state=blocked --fields id 100MB.csv",
            """awk -F, '$2 == "blocked" {print $1}' 100MB.csv""",
            "awk",
            rows,
        ),
        Job(
            "bread --summary, CSV",
            "bread --summary 100MB.csv",
            "awk -F, '{for (i = 1; i <= NF; i++) n[i, $i]++} END {print length(n)}' 100MB.csv",
            "awk, all columns",
            shows("closed"),
            target=1.5,
            rounds=1,
        ),
        Job(
            "bread --summary, two columns of CSV",
            "bread --summary --fields state,owner 100MB.csv",
            "awk -F, '{n[$2]++; m[$3]++} END {for (s in n) print s, n[s]}' 100MB.csv",
            "awk",
            shows("closed"),
            target=1.5,
        ),
        Job(
            "bread --where, 200 MB of JSON Lines",
            "bread --where 'cost>990' --fields id,owner 200MB.jsonl",
            "jq -c 'select(.cost > 990) | {id, owner}' 200MB.jsonl",
            "jq",
            rows,
            target=8,
            rounds=1,
        ),
        Job(
            "bread --where, CSV, against Miller",
            "bread --where 'cost>990' --fields id 100MB.csv",
            "mlr --csv --headerless-csv-output filter '$cost > 990' then cut -f id 100MB.csv",
            "Miller",
            rows,
            target=3,
            rounds=1,
        ),
        Job(
            "bread --count-by FIELD, 200 MB of JSON Lines",
            "bread --count-by owner 200MB.jsonl",
            "jq -r .owner 200MB.jsonl | sort | uniq -c",
            "jq | sort | uniq -c",
            rows,
            target=8,
            rounds=1,
        ),
        Job(
            "bread --count-by FIELD, CSV",
            "bread --count-by owner 100MB.csv",
            "mlr --csv --headerless-csv-output count -g owner 100MB.csv",
            "Miller",
            rows,
            target=3,
            rounds=1,
        ),
        Job(
            "bread --path, YAML",
            "bread --path '.[50000].cost' 10MB.yaml",
            "yq '.[50000].cost' 10MB.yaml",
            "yq",
            same,
            target=3,
        ),
        Job(
            "bread --summary, a new word in each line",
            "bread --summary names.log",
            "bread --summary 107MB.log",
            "itself on an ordinary log",
            shows("patterns"),
            target=0.4,
        ),
        Job(
            "bread --summary, 100 MB diff",
            "bread --summary 100MB.patch",
            "git apply --numstat 100MB.patch",
            "git apply --numstat",
            shows("fs/"),
            target=2,
        ),
        Job(
            "bread --count-by line",
            "bread --count-by line repeats.txt",
            "awk '{n[$0]++} END {for (v in n) print n[v], v}' repeats.txt | sort -rn",
            "awk",
            total_is("PEER | wc -l"),
            target=3,
        ),
        Job(
            "bread --count-by match",
            r"bread --match 'from (192\S+)' --count-by match 200MB.log",
            "awk 'match($0, /from 192[^ ]+/) {n[substr($0, RSTART + 5, RLENGTH - 5)]++} "
            "END {for (v in n) print n[v], v}' 200MB.log | sort -rn",
            "awk",
            total_is("PEER | wc -l"),
            target=3,
        ),
        Job("bread --text", "bread --text page.html", "sed 's/<[^>]*>//g' page.html", "sed", shows("GET /api")),
        Job(
            "bread --summary, C",
            f"bread --summary {big_header}",
            f"ctags -x {big_header}",
            "ctags",
            shows("rtw89_subband"),
        ),
        in_linux(
            "bread --symbol, Linux tree",
            "bread --symbol kmalloc .",
            "rg -nw kmalloc",
            "rg -nw",
            shows("include/linux/slab.h", "void *kmalloc(size_t size, gfp_t flags)"),
            target=1.2,
        ),
        run("failure after 200 MB", "200MB.log", 1.2),
        run("200 MB in colour", "colour.log", 1.2),
        run("every line an error", "errors.log", 1),
        run("every line an error of one shape", "one-error.log", 1),
        Job(
            "brun --match",
            "brun --match ERROR cat 200MB.log",
            "cat 200MB.log | tee tee.log | grep ERROR | tail",
            "tee log | grep | tail",
            total_is("grep -c ERROR 200MB.log"),
        ),
    ]


def largest_first(job: Job) -> bool:
    return output(job.ours).split()[0] == output(job.peer).split()[1].removeprefix(b"./")


# A command, and two inputs of which the second is ten times the first.
SCALE = [
    ("bread FILE", "107MB.log", "1GiB.log"),
    ("bread --no-limit FILE", "107MB.log", "1GiB.log"),
    ("bread --summary FILE", "107MB.log", "1GiB.log"),
    ("bread --errors FILE", "107MB.log", "1GiB.log"),
    ("bread --where state=open FILE", "20MB.jsonl", "200MB.jsonl"),
    ("bread --count-by line FILE", "107MB.log", "1GiB.log"),
    ("bread --count-by owner FILE", "20MB.jsonl", "200MB.jsonl"),
    ("bsearch -U 'ERROR.*\\n.*ERROR' FILE", "107MB.log", "1GiB.log"),
    ("bread --symbol kmalloc FILE", "linux/Documentation", "linux"),
    ("bsearch INFO FILE", "107MB.log", "1GiB.log"),
    ("bsearch --no-limit -C2 INFO FILE", "107MB.log", "1GiB.log"),
    ("bsearch struct FILE", "linux/Documentation", "linux"),
    ("bls FILE", "linux/Documentation", "linux"),
    ("brun cat FILE", "107MB.log", "1GiB.log"),
]
