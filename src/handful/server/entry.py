"""A text in the workspace: the document as it was loaded, and what has been done to it since."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

from handful.document import FULLY_LABELLED, UNLABELLED, Document, Span
from handful.formats import records
from handful.formats.losses import Losses

Status = Literal["open", "finished", "skipped"]
Mark = tuple[int, int, str, float | None]  # A score makes it a guess that nobody has confirmed.

COLUMNS = "number, record, spans, status, revision"


@dataclass(frozen=True)
class Entry:
    number: int
    loaded: Document
    marks: tuple[Mark, ...] | None
    status: Status
    revision: int

    @classmethod
    def from_row(cls, row: tuple[int, str, str | None, Status, int]) -> Self:
        number, record, spans, status, revision = row
        loaded = records.to_document(json.loads(record), f"text {number}", labels=True)
        return cls(number, loaded, tuple(map(tuple, json.loads(spans))) if spans else None, status, revision)

    @property
    def example(self) -> Document:
        """The links, fragments and extra fields that were loaded stay with the spans that are still there."""
        loaded, marks = self.loaded, self.marks or ()
        before = _places([(span.start, span.end, span.label) for span in loaded.spans])
        after = _places([mark[:3] for mark in marks])
        spans = []
        for start, end, label, _ in marks:
            place = before.get((start, end, label), before.get((start, end, "")))
            old = Span(start, end, label) if place is None else loaded.spans[place]
            spans.append(replace(old, label=label, score=None))
        moved = [after.get((s.start, s.end, s.label), after.get((s.start, s.end, ""))) for s in loaded.spans]
        links = tuple(
            replace(link, source=source, target=target)
            for link in loaded.links
            if (source := moved[link.source]) is not None and (target := moved[link.target]) is not None
        )
        labelled = loaded.labelled if is_labelled(loaded) else FULLY_LABELLED
        return replace(loaded, spans=tuple(spans), links=links, labelled=labelled)


def is_labelled(document: Document) -> bool:
    return bool(document.spans) or document.labelled != UNLABELLED


def as_record(document: Document) -> str:
    return json.dumps(records.from_document(document, Losses()), default=str)


def _places(spans: Sequence[tuple[int, int, str]]) -> dict[tuple[int, int, str], int]:
    """Each span is also found under an empty label, for when its type has changed."""
    return {(*span[:2], label): place for place, span in enumerate(spans) for label in (span[2], "")}
