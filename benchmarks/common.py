"""What the benchmarks share."""

import argparse
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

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
