"""Trials in the layout of Chimera: an id, sentences about a new word, probe words, and their ratings."""

import math
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from handful.errors import HandfulError
from handful.formats.source import Options, open_source

SLOT = "___"
_TRIAL = re.compile(rf"^[^\t]*\t(?=[^\t]*{SLOT})[^\t]*\t[^\t]+\t[\d., ]+\s*$")


class Trial(NamedTuple):
    sentences: list[str]  # With SLOT for the word.
    ratings: dict[str, float]  # How like the word people found each probe.


def holds_trials(path: str | Path, encoding: str | None = None) -> bool:
    if not Path(path).is_file():
        return False
    with suppress(HandfulError), open_source(Path(path), Options(encoding=encoding)) as source:
        return any(map(_TRIAL.match, source.head_lines(10)))
    return False


def read_trials(path: str | Path, encoding: str | None = None) -> list[Trial]:
    """A title or header may lie above them."""
    trials = list[Trial]()
    with open_source(Path(path), Options(encoding=encoding)) as source:
        for number, line in source.lines():
            if line.strip() and (trials or SLOT in line):
                trials.append(_trial(line, source.at(number)))
    return trials


def _trial(line: str, origin: str) -> Trial:
    with suppress(ValueError):
        _, passage, probes, numbers = (cell.strip('" ') for cell in line.rstrip().split("\t"))
        ratings = dict(zip(map(str.strip, probes.split(",")), map(float, numbers.split(",")), strict=True))
        if all(map(math.isfinite, ratings.values())):
            return Trial(passage.split("@@"), ratings)
    raise HandfulError(
        "this is not a trial; write an id, sentences, probes and a rating for each, with tabs between",
        where=origin,
    )
