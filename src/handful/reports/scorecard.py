"""An evaluation that is a few tables: the same on a terminal, as JSON and as a page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from rich.table import Table

from handful.reports.pages import write_page
from handful.reports.tables import plain_table
from handful.reports.terminal import literal

WORST_CASES = 50


class Grid(NamedTuple):
    title: str
    names: list[str]  # The headings of the columns of text, which come first.
    numbers: list[str]
    rows: Sequence[Sequence[str]]

    def table(self) -> Table:
        table = plain_table(self.names, self.numbers)
        for row in self.rows:
            table.add_row(*map(literal, row))
        return table


@dataclass(frozen=True)
class Scorecard:
    fields: Mapping[str, Any]
    scores: Grid
    cases: Sequence[Grid] = ()  # Only the page shows them.

    def write(self, path: str | Path) -> None:
        write_page("scorecard.html", path, grids=[self.scores, *self.cases])
