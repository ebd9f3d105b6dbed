"""What a chemist sees at once, and taggers get wrong."""

import re
from dataclasses import replace

from handful.document import Document, Span
from handful.reactions.products import PRODUCT

# In "1g (23.9 g)" or "5 mg (1 mol %) of complex 1", the label is a compound's, not a mass or a stray number.
_NOUN = "(?i:compound|complex|intermediate|catalyst)"
_LABEL = rf"\b(?:{_NOUN} (?:\d{{1,3}}[a-z]?|[A-Z])|(?<![\d.,])\d{{1,3}}[a-z])\b(?![-.,]\w)"
_AMOUNT = r"\d[\d.]* ?(?:[mk]?g|m?mol)\b"
_WEIGHED = re.compile(rf"({_LABEL}) \({_AMOUNT}|\([^()]{{0,30}}mol(?: ?%)?\) of (?:the )?({_LABEL})")
_GIVEN = re.compile(r"\b(?:g[ia]v(?:e|es|ing)|afford\w*|provid\w+|yield\w*|obtain\w*|furnish\w*)\b[^,;]*$")
_REACH = 50
# These hardly ever react.
_SOLVENT = re.compile(
    r"(?:[nopm]-)?(?:pentane|(?:cyclo)?hexanes?|heptanes?|toluene|xylenes?|THF|tetrahydrofuran|(?:1,4-)?"
    r"dioxane|diethyl ether|dichloromethane|DCM|CH2Cl2|NMP|(?:1|N)-methyl-?(?:2-)?pyrrolid(?:in)?one)",
    re.IGNORECASE,
)


def mended(tagged: Document) -> Document:
    """The spans in the order of the text, with their links."""
    spans = [
        replace(span, label="SOLVENT")
        if span.label == "STARTING_MATERIAL" and _SOLVENT.fullmatch(span.text)
        else span
        for span in tagged.spans
    ]
    owners = {offset: index for index, span in enumerate(spans) for offset in range(span.start, span.end)}
    for found in _WEIGHED.finditer(tagged.text):
        start, end = found.span(1 if found[1] else 2)
        label = _role(tagged.text, found)
        if owners.keys().isdisjoint(range(start, end)):
            spans.append(Span(start, end, label))
        elif start in owners and spans[owners[start]].label in ("YIELD_OTHER", "TIME"):
            spans[owners[start]] = Span(start, end, label)
    order = sorted(range(len(spans)), key=lambda index: spans[index].start)
    places = {old: new for new, old in enumerate(order)}
    links = (replace(link, source=places[link.source], target=places[link.target]) for link in tagged.links)
    return replace(tagged, spans=tuple(spans[index] for index in order), links=tuple(links))


def _role(text: str, found: re.Match[str]) -> str:
    if _GIVEN.search(text, max(0, found.start() - _REACH), found.start()):
        return PRODUCT
    return "REAGENT_CATALYST" if "%" in found[0] or "atalyst" in found[0] else "STARTING_MATERIAL"
