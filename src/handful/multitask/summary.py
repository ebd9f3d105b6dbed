"""The scores of several tasks, side by side."""

from collections.abc import Mapping
from statistics import fmean
from typing import Any

from rich import box
from rich.table import Column, Table
from rich.text import Text

from handful.reports.classification import LabelScores
from handful.reports.scores import Evaluation

Results = Mapping[str, LabelScores | Evaluation]


def headline(scores: LabelScores | Evaluation) -> float:
    """Accuracy, or exact-match F1. Where every word is a span, as with parts of speech, they are the same."""
    return scores.accuracy if isinstance(scores, LabelScores) else scores.exact.micro.f1


def summary_json(results: Results) -> dict[str, Any]:
    tasks = {name: {"score": headline(scores)} | scores.to_json() for name, scores in results.items()}
    return {"mean": fmean(map(headline, results.values())), "tasks": tasks}


def summary_table(results: Results) -> Table:
    figures = (Column(heading, justify="right") for heading in ("Texts", "Score"))
    table = Table("Task", "Measure", *figures, box=box.SIMPLE_HEAD)
    for name, scores in results.items():
        measure, texts = (
            ("accuracy", scores.texts) if isinstance(scores, LabelScores) else ("F1", scores.documents)
        )
        table.add_row(Text(name), measure, str(texts), f"{100 * headline(scores):.1f}")
    if len(results) > 1:
        table.add_row("Mean", "", "", f"{100 * fmean(map(headline, results.values())):.1f}", style="bold")
    return table
