#!/usr/bin/env python3
"""Times gridcount beside other programs with hyperfine, and writes a Markdown table.

Every command is run once first, and nothing is timed unless each peer prints the
same answers as gridcount. White space between the answers may differ. The commands
take turns, so that a noisy machine slows them alike, and each time is a median.
"""

import argparse
import itertools
import json
import math
import re
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

EXAMPLES = """\
examples:
  benches/compare.py --case 'lattice 1e6 1e6' \\
      'python3 -c "import gmpy2; print(gmpy2.comb(2000000, 1000000))"'
  benches/compare.py --case 'maze big.txt' './first < big.txt' './second < big.txt' \\
      --case 'go 12' './third 12' --output ratios.md
"""
RELEASE_BINARY = Path(__file__).resolve().parent.parent / "target" / "release" / "gridcount"
HEADER = [
    "| gridcount | time | peer | peer's time | peer / gridcount |",
    "| --- | ---: | --- | ---: | ---: |",
]


class Time(NamedTuple):
    """A command's time, in seconds."""

    median: float
    deviation: float


class Failure(Exception):
    """Ends the run with one line."""


def read_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, epilog=EXAMPLES, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "--case",
        action="append",
        nargs="+",
        required=True,
        metavar=("ARGS", "PEER"),
        help="gridcount's arguments, then one or more peer commands; the shell reads each",
    )
    parser.add_argument("--binary", default=str(RELEASE_BINARY), help="default: the release build")
    parser.add_argument("--runs", type=int, default=10, help="timed runs a command (default: 10)")
    parser.add_argument("--output", type=Path, help="also write the table to this file")
    arguments = parser.parse_args()
    if any(len(case) < 2 for case in arguments.case):
        parser.error("each --case needs gridcount's arguments and at least one peer command")
    if arguments.runs < 2:
        parser.error("--runs must be at least 2")
    return arguments


def answers(command: str) -> list[str]:
    run = subprocess.run(
        command, shell=True, stdin=subprocess.DEVNULL, capture_output=True, check=False
    )
    if run.returncode != 0:
        said = run.stderr.decode(errors="replace").strip().splitlines() or ["no message"]
        raise Failure(f"`{command}` ended with status {run.returncode}: {said[-1]}")
    if not run.stdout.strip():
        raise Failure(f"`{command}` printed no answer to compare")
    return run.stdout.decode(errors="replace").split()


def check_agreement(ours: str, peers: list[str]) -> None:
    expected = answers(ours)
    for peer in peers:
        pairs = itertools.zip_longest(expected, answers(peer), fillvalue="nothing")
        for place, (our_answer, their_answer) in enumerate(pairs, start=1):
            if our_answer != their_answer:
                raise Failure(
                    f"answer {place} differs: `{ours}` printed {shorten(our_answer)}, "
                    f"but `{peer}` printed {shorten(their_answer)}"
                )


def shorten(answer: str) -> str:
    return answer if len(answer) <= 43 else f"{answer[:20]}...{answer[-20:]}"


def time_once(commands: list[str]) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder) / "times.json"
        # Into a pipe, because some programs skip their output when it goes to /dev/null.
        options = ["--runs", "1", "--output", "pipe", "--export-json", str(report)]
        hyperfine = ["hyperfine", *options, "--", *commands]
        run = subprocess.run(hyperfine, capture_output=True, check=False)
        if run.returncode != 0:
            raise Failure(f"hyperfine failed: {run.stderr.decode(errors='replace').strip()}")
        return [result["mean"] for result in json.loads(report.read_text())["results"]]


def measure(commands: list[str], runs: int) -> list[Time]:
    turns = [time_once(commands) for _ in range(runs)]
    return [
        Time(statistics.median(seconds), statistics.stdev(seconds))
        for seconds in zip(*turns, strict=True)
    ]


def code_cell(text: str) -> str:
    text = " ".join(text.splitlines()).replace("|", "\\|")
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def time_cell(time: Time) -> str:
    median, deviation = time
    if median < 1:
        return f"{1000 * median:.1f} ± {1000 * deviation:.1f} ms"
    return f"{median:.2f} ± {deviation:.2f} s"


def ratio_cell(ours: Time, theirs: Time) -> str:
    # hyperfine subtracts the shell's own time, which can leave nothing.
    if min(ours.median, theirs.median) <= 0:
        return "too quick to time"
    ratio = theirs.median / ours.median
    spread = math.hypot(ours.deviation / ours.median, theirs.deviation / theirs.median)
    return f"{ratio:.2f} ± {ratio * spread:.2f}"


def compare(arguments: argparse.Namespace) -> None:
    if not shutil.which("hyperfine"):
        raise Failure("hyperfine is not on the PATH; install it")
    if not shutil.which(arguments.binary):
        raise Failure(
            f"cannot run {arguments.binary}; run `cargo build --release` or give --binary"
        )
    if arguments.output:
        arguments.output.open("a").close()
    binary = shlex.quote(arguments.binary)
    for ours, *peers in arguments.case:
        check_agreement(f"{binary} {ours}", peers)

    lines = list(HEADER)
    for ours, *peers in arguments.case:
        our_time, *peer_times = measure([f"{binary} {ours}", *peers], arguments.runs)
        for peer, time in zip(peers, peer_times, strict=True):
            cells = [code_cell(ours), time_cell(our_time), code_cell(peer), time_cell(time)]
            lines.append(f"| {' | '.join(cells)} | {ratio_cell(our_time, time)} |")
    table = "\n".join(lines) + "\n"
    sys.stdout.write(table)
    if arguments.output:
        arguments.output.write_text(table, encoding="utf-8")


if __name__ == "__main__":
    try:
        compare(read_arguments())
    except (Failure, OSError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
