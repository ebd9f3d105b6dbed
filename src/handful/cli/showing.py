"""How an `evaluate` command shows a scorecard."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from handful.reports.scorecard import Scorecard


def show(card: "Scorecard", as_json: bool, report: Path | None) -> None:
    from rich.console import Console

    if report:
        card.write(report)
    if as_json:
        print(json.dumps(card.fields, indent=2))
    else:
        Console().print(card.scores.table())
