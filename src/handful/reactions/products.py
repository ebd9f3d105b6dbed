"""What a reaction made, and how much."""

import re
from collections.abc import Sequence
from dataclasses import replace

from handful.document import Document, Span
from handful.reactions.compounds import POINTER, is_label, named, tidied
from handful.reactions.procedures import Procedure
from handful.reactions.quantities import amounts, percents
from handful.reactions.record import Compound, Quantity

PRODUCT = "REACTION_PRODUCT"
YIELDS = ("YIELD_PERCENT", "YIELD_OTHER")

_TOGETHER = 60  # Characters, within which yields are of the same portion.
_MORE = re.compile(r"\b(?:additional|second crop|another|a further|impure|recovered)\b", re.IGNORECASE)
_TITLED = re.compile(r"title[d]? ", re.IGNORECASE)


def outcome(
    procedure: Procedure, tagged: Document, spans: Sequence[Span], *, is_last: bool
) -> tuple[Compound | None, Quantity | None]:
    """The product and its yield in percent."""
    percent, other = ([span for span in spans if span.label == label] for label in YIELDS)
    anchor = _main(tagged.text, percent or other or spans, [span for span in spans if span.label == PRODUCT])
    obtained = tuple(amounts(s.text) for s in other if _gap(s, anchor) <= _TOGETHER)
    obtained = obtained or tuple(amounts(span.text) for span in other[-1:])
    if product := _named(procedure, tagged, spans, anchor, is_last=is_last):
        product = replace(product, amounts=obtained)
    elif obtained:
        product = Compound(None, other[-1].start + procedure.start, other[-1].end + procedure.start, obtained)
    return product, percents(anchor.text) if percent else None


def _main(text: str, yields: Sequence[Span], products: Sequence[Span]) -> Span:
    """The last yield beside a product, as earlier ones are crude, unless it is of a second crop."""
    first_crops = [
        span for span in yields if not _MORE.search(text, max(0, span.start - _TOGETHER), span.start)
    ]
    beside = [
        span for span in first_crops if any(_gap(span, product) <= _TOGETHER for product in products[-8:])
    ]
    return (beside or first_crops or yields)[-1]


def _named(
    procedure: Procedure, tagged: Document, spans: Sequence[Span], anchor: Span, *, is_last: bool
) -> Compound | None:
    """The name nearest the yield. "The title compound", a bare label or no name stands for the heading's."""
    mentions = [span for span in spans if span.label == PRODUCT]
    titled = [span for span in mentions if _TITLED.search(tagged.text, max(0, span.start - 7), span.end)]
    names = (span for span in mentions if span not in titled and not POINTER.fullmatch(span.text))
    name = min(names, key=lambda s: (is_label(s.text), _gap(s, anchor)), default=None)
    own = named(tagged.text, name, procedure.start) if name else None
    if name and not is_label(name.text):
        return own

    title, shift = procedure.title, procedure.start
    above = [span for span in tagged.spans if span.label == PRODUCT and span.end + shift <= procedure.body]
    last_line = tagged.text.rfind("\n", 0, above[-1].start) if above else 0
    heading = max((span for span in above if span.start > last_line), key=lambda s: len(s.text), default=None)
    if not (titled or (is_last and procedure.closes_title)):
        return own
    if title and title.is_chemical and not (heading and 2 * len(heading.text) > title.end - title.start):
        return (
            Compound(tidied(title.name), title.start, title.end)
            if mentions or heading or anchor.label in YIELDS
            else own
        )
    if heading and (not name or (not is_label(heading.text) and (titled or (title and title.is_chemical)))):
        return named(tagged.text, heading, shift) if mentions or title or anchor.label in YIELDS else None
    return own or (Compound(tidied(title.name), title.start, title.end) if title and titled else None)


def _gap(one: Span, other: Span) -> int:
    return max(one.start - other.end, other.start - one.end)
