"""From a tagged procedure to its reactions."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from typing import TypeVar

from handful.document import Document, Span
from handful.reactions.compounds import compounds
from handful.reactions.procedures import Procedure
from handful.reactions.products import PRODUCT, YIELDS, outcome
from handful.reactions.record import Compound, Reaction, Step
from handful.reactions.steps import COMPOUNDS, conditions, steps_of
from handful.words import sentence_starts

Placed = TypeVar("Placed", Span, Step)

# In "1g (23.9 g)", the first is a compound's label, which taggers take for a mass or a time.
_LABEL_WITH_AMOUNT = re.compile(r"\d{1,3}[a-z] \(\d[\d.]* ?[mk]?g\b")


def reactions_in(patent: Document, procedure: Procedure, tagged: Document) -> Iterator[Reaction]:
    """`tagged` is the procedure's stretch of the patent."""
    tagged = replace(tagged, spans=tuple(_mended(tagged.text, span) for span in tagged.spans))
    shift, body = procedure.start, procedure.body - procedure.start
    all_steps = steps_of(tagged, shift)
    label = next((span.text for span in tagged.spans if span.label == "EXAMPLE_LABEL"), None)
    for low, high in pairwise([body, *_cuts(tagged, body), len(tagged.text)]):
        spans = _between(tagged.spans, low, high)
        steps = tuple(_between(all_steps, low + shift, high + shift))
        found = list(compounds(tagged.text, [span for span in spans if span.label in COMPOUNDS], shift))
        starting, reagents, solvents = (
            _distinct([c for own, c in found if own == kind]) for kind in COMPOUNDS[:3]
        )
        temperature, time = conditions(steps)
        labels = {span.label for span in spans}
        has_yield = not labels.isdisjoint(YIELDS)
        is_weighed = any("mol" in str(amount.unit) for compound in starting for amount in compound.amounts)
        was_run = bool((reagents or solvents or starting[1:]) and (temperature or time or is_weighed))
        if bool(starting) + (PRODUCT in labels) + has_yield + was_run < 2 or not (
            starting or has_yield or steps
        ):
            continue
        product, percent = outcome(patent, procedure, tagged, spans, is_last=high == len(tagged.text))
        start, end = shift + (low if low > body else 0), shift + high
        yield Reaction(
            patent=patent.id,
            paragraph=procedure.paragraph,
            example=procedure.example or label,
            product=product,
            starting_materials=starting,
            reagents=reagents,
            solvents=solvents,
            temperature=temperature,
            time=time,
            yield_percent=percent,
            steps=steps,
            start=start,
            end=end,
            text=patent.text[start:end],
        )


def _between(items: Sequence[Placed], low: int, high: int) -> Sequence[Placed]:
    first, stop = (bisect_left(items, edge, key=lambda item: item.start) for edge in (low, high))
    return items[first:stop]


def _mended(text: str, span: Span) -> Span:
    if span.label in ("YIELD_OTHER", "TIME") and _LABEL_WITH_AMOUNT.match(text, span.start):
        return replace(span, label="STARTING_MATERIAL" if span.label == "TIME" else PRODUCT)
    return span


def _cuts(tagged: Document, body: int) -> list[int]:
    """Another reaction begins where a starting material comes between two sentences with a yield."""
    breaks = [0, *sentence_starts(tagged.text)]
    spans = (span for span in tagged.spans if span.start >= body)
    cuts: list[int] = []
    pending, has_yielded = None, False
    for sentence, group in groupby(spans, lambda span: bisect_right(breaks, span.start) - 1):
        labels = {span.label for span in group}
        if has_yielded and pending is None and "STARTING_MATERIAL" in labels:
            pending = breaks[sentence]
        if labels & {*YIELDS}:
            cuts += [] if pending is None else [pending]
            pending, has_yielded = None, True
    return cuts


def _distinct(found: Sequence[Compound]) -> tuple[Compound, ...]:
    """A compound that is named again with no amount is the same one."""
    kept: list[Compound] = []
    seen = set()
    for compound in found:
        if compound.amounts or str(compound.name).lower() not in seen:
            kept.append(compound)
        seen.add(str(compound.name).lower())
    return tuple(kept)
