"""What the benchmarks share."""

import argparse
import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import httpx

HANDFUL = [sys.executable, "-m", "handful"]


def arguments(description):
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "data", type=Path, help="the folder that holds suite/, patents/, sources/ and targets/"
    )
    return parser


def timed(work, *args, **kwargs):
    """The seconds that a call takes, and its result."""
    began = time.perf_counter()
    result = work(*args, **kwargs)
    return time.perf_counter() - began, result


class Run(NamedTuple):
    seconds: float
    gigabytes: float  # At the peak.
    output: str


def measured(*words):
    """Run the command, from its start to its exit."""
    began = time.perf_counter()
    with subprocess.Popen([*HANDFUL, *map(str, words)], stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"handful {' '.join(map(str, words))} failed")
    return Run(time.perf_counter() - began, usage.ru_maxrss / 2**20, output)


@contextmanager
def serving(folder, *options):
    line = [*HANDFUL, "serve", "--port", "0", *options]
    with subprocess.Popen(line, cwd=folder, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = next(found[0] for message in server.stderr if (found := re.search(r"http://\S+", message)))
            with httpx.Client(base_url=url, timeout=600, trust_env=False) as client:
                yield client
        finally:
            server.kill()
