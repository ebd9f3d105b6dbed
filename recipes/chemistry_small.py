"""Write the text from which `builtin:chemistry-small` learns, as JSONL. See recipes/README.md."""

import argparse
from pathlib import Path

from general import FIELDS
from sources import sample

from handful import Document, read, write
from handful.formats import inline


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds sources/ and patents/")
    parser.add_argument("output", type=Path)
    options = parser.parse_args()
    snippets = list(read(*sorted((options.data / "patents").glob("*.jsonl")), labels=False))
    # A student that has seen only procedures finds one in any text.
    patents = sorted((options.data / "sources" / "weave" / "training").glob("*.txt"))
    lines = {line.strip(): None for file in patents for line in file.read_text("utf-8").splitlines()}
    others = sample((Document(line) for line in lines if 0 < len(line) < 1500), 120_000)
    fields = (line for file in sorted(FIELDS.glob("*.txt")) for line in file.read_text("utf-8").splitlines())
    prose = sample((Document(inline.parse(line).text) for line in fields), 10_000)
    write([*snippets, *others, *prose], options.output)


if __name__ == "__main__":
    main()
