"""The cheap filter: which stretches of a patent may be procedures, and which headings they stand under.

It errs towards taking a paragraph, since the tagger then decides.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, pairwise

from handful.reactions.headings import Headings, Title, is_labelled
from handful.reactions.paragraphs import Paragraph, paragraphs

_ACTION = re.compile(
    r"\b(?:add(?:ed|ing|ition)|stirr|heated|heating|reflux|dissolv|react(?:ed|ing)|treated|hydrogenat|"
    r"suspended|mixed|combined|charged|cooled|prepared|synthesi[sz]ed|obtain|afford|yield|gave|giv(?:e|ing)|"
    r"provid|furnish|purified|converted|coupled|generated)",
    re.IGNORECASE,
)
_AMOUNT = re.compile(r"\d\s?(?:[mkµμu]?(?:g|l|mole?s?)|gm|grams?|cc|eq|equiv\w*|parts)\b(?!/)", re.IGNORECASE)
_TELLING = re.compile(
    r"titled? (?:compound|product)|\breflux|\bstirred|\d ?% yield|yield (?:of )?\d|"
    r"chromatograph.{0,200}(?:give|gave|afford)|(?i:\b(?:prepared|synthesi[sz]ed|obtained) from)|"
    r"\b(?:reacted|coupled) with|[aA]nalogous(?:ly)? (?:to|manner)|(?:same|similar) (?:manner|method|proced)|"
    r"(?:was|were|is) (?:prepared|synthesi[sz]ed|obtained|made) .{0,300}(?:procedure|manner|Example)"
)
_OUTCOME = re.compile(
    r"(?i)\b(?:g[ia]ve|giving|afford|yield|obtain|provid|furnish|next step|used (?:dir|with))"
)
_ENDED = re.compile(rf"{_OUTCOME.pattern}(?!\w* an? [\w -]{{0,30}}(?:solution|suspension|mixture|slurry))")
_GOES_ON = re.compile(
    r"(?:The|This) (?:\w+ ){0,2}(?:reaction|mixture|solution|suspension|residue|solvent|solids?|precipitate|"
    r"filtrate|layers?|phases?|product|material|extracts?)\b|(?:After|Then|Upon|Once|Purification|[a-z]+) "
)
_OPENS = re.compile(r"(?:To|An?|In|Into|Under) ")
_YIELD_LINE = re.compile(r"Yield\b", re.IGNORECASE)
_NO_HEADING = re.compile(
    r"\b(?:is|are|was|were|can|may|be|shows?|has|have)\b|"  # A sentence,
    r"NMR|m/z|\bMS\b|\bAnal\b|δ|[mM]\.?p\b|=|[ ,]\d+H\)(?!-)|(?:\s+\d[\d.]*(?=\s|$)){3}"  # or data.
)
_HEADING_CHARACTERS = 400
_HEADING_LINES = 3


@dataclass(frozen=True, slots=True)
class Procedure:
    """From `start` to `body` are its own headings, and from there to `end` its paragraphs."""

    start: int
    body: int
    end: int
    paragraph: str
    example: str | None
    title: Title | None
    closes_title: bool = True  # Whether it is the last under that title, and so makes what the title names.


def procedures(text: str) -> Iterator[Procedure]:
    for this, following in pairwise(chain(_candidates(text), [None])):
        if this:
            yield replace(this, closes_title=not following or following.title != this.title)


def _candidates(text: str) -> Iterator[Procedure]:
    headings = Headings()
    above: list[Paragraph] = []
    latest: Procedure | None = None  # Held back, as the next paragraph may go on with it.
    for paragraph in paragraphs(text):
        line = text[paragraph.start : paragraph.end]
        if latest and _goes_on(text[max(latest.body, latest.end - 1000) : latest.end], line):
            latest = replace(latest, end=paragraph.end)
            continue
        if latest:
            yield latest
        is_procedure = _ACTION.search(line) and (_AMOUNT.search(line) or _TELLING.search(line[:2000]))
        is_heading = not is_procedure and len(line) <= _HEADING_CHARACTERS and not _NO_HEADING.search(line)
        if is_heading or is_procedure:
            headings.note(
                line[:_HEADING_CHARACTERS], paragraph.start, is_heading=is_heading, above=len(above)
            )
        latest = None
        if is_procedure:
            start = above[-_HEADING_LINES:][0].start if above else paragraph.start
            latest = Procedure(
                start, paragraph.start, paragraph.end, paragraph.number, headings.label, headings.title
            )
        above = [*above[-_HEADING_LINES:], paragraph] if is_heading else []
    if latest:
        yield latest


def _goes_on(before: str, line: str) -> bool:
    if _YIELD_LINE.match(line):
        return True
    only_ends = _OUTCOME.search(line) and "%" in line and not (_OPENS.match(line) or is_labelled(line))
    return bool(only_ends or (_GOES_ON.match(line) and _ACTION.search(line))) and not _ENDED.search(before)
