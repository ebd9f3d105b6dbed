"""Tagged compounds with the amounts that stand beside them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from handful.document import Span
from handful.reactions.quantities import amounts
from handful.reactions.record import Compound, Quantity

_REACH = 120
_GROUP = r"[(\[](?:[^()\[\]]|\([^()]*\))*[)\]]"
_ORIGIN = (
    r"(?:,? (?:\w+ed )?(?:as )?(?:in|from|of|according to) (?:the )?"
    r"(?i:example|step|invention|preparation)[ \w-]{0,8}?)"
)
_WHOSE = re.compile(rf"{_ORIGIN}(?=\s*[(\[])")  # Without it, "the compound" says nothing.
_APPOSED = r"(?: (?:solution|salt|ligand|solvent|complex|powder|gas|#|\w{0,2}\d\w{0,2}))"
_AFTER = re.compile(rf"{_APPOSED}?{_ORIGIN}?(?:\s*{_GROUP})+")
# "2.3 mL (2.3 mmol) of a 1 N solution of", with no word that would start another compound's phrase.
_LEAD_IN = re.compile(
    rf"\.?\)?\s*(?:{_GROUP}\s*)?(?:of\s+)?(?:(?!(?:and|in|with|was|were|is|are|to|for|at|then)\b)[\w%.'-]+\s+){{0,7}}"
)
# ChEMU marks this word as a compound of its own.
_NOT_A_COMPOUND = re.compile(r"aq(?:ueous)?\.?", re.IGNORECASE)
# Words that point to a compound and do not name it.
POINTER = re.compile(
    r"(?:the )?(?:above[ -])?(?:(?:sub|en)?-?titled?\b.{0,30}|(?:(?:desired|target|objective|expected|crude|"
    r"pure|final|required|named) )*(?:compound|product|material|substance)s?)",
    re.IGNORECASE,
)
_NOUN = re.compile(r"\b(?:compound|intermediate|complex|example)\s$", re.IGNORECASE)


def compounds(text: str, spans: Sequence[Span], shift: int) -> Iterator[tuple[str, Compound]]:
    """Each with its type. A second name in the brackets after a compound is not another compound."""
    taken = 0  # The text up to here is of the compounds before.
    for span in spans:
        if span.start < taken or _NOT_A_COMPOUND.fullmatch(span.text):
            continue
        after = _AFTER.match(text, span.end, span.end + _REACH)
        stated = _before(text[max(taken, span.start - _REACH) : span.start])
        stated += amounts.all_in(after[0]) if after else ()
        taken = after.end() if after else span.end
        if POINTER.fullmatch(span.text) and not stated:
            continue
        origin = _WHOSE.match(text, span.end) if POINTER.fullmatch(span.text) else None
        compound = named(text, replace(span, end=origin.end()) if origin else span, shift)
        yield span.label, replace(compound, amounts=stated)


def named(text: str, span: Span, shift: int) -> Compound:
    """A label such as 7 is tagged without the word Compound, which a table needs."""
    noun = _NOUN.search(text, max(0, span.start - 15), span.start)
    start = noun.start() if noun and is_label(span.text) else span.start
    return Compound(tidied(text[start : span.end]), start + shift, span.end + shift)


def tidied(name: str) -> str:
    """On one line. A name is often wrapped after a hyphen."""
    return re.sub(r"(?<=\S-) (?!and |or )", "", " ".join(name.split()))


def is_label(name: str) -> bool:
    return (
        re.fullmatch(r"\(?(?:[A-Za-z]{0,3}-?\d[\w.′' -]{0,5}|[IVXL]+(?:-\w{1,3}){0,3}|[A-Z][′']?)\)?", name)
        is not None
    )


def _before(text: str) -> tuple[Quantity, ...]:
    for found in amounts.pattern.finditer(text):
        is_in_brackets = text.count("(", 0, found.start()) > text.count(")", 0, found.start())
        if not is_in_brackets and _LEAD_IN.fullmatch(text, found.end()):
            return amounts.all_in(text[found.start() :])
    return ()
