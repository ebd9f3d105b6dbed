"""A procedure's steps, from its trigger words and their links."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence

from handful.document import Document, Span
from handful.reactions.quantities import seconds, temperatures, times
from handful.reactions.record import Quantity, Step
from handful.words import sentence_starts

TRIGGERS = ("REACTION_STEP", "WORKUP")
COMPOUNDS = ("STARTING_MATERIAL", "REAGENT_CATALYST", "SOLVENT", "REACTION_PRODUCT", "OTHER_COMPOUND")
# ChEMU marks no such time.
_OVERNIGHT = re.compile(r"\bover[ -]?(?:night|(?:the |a )?weekend)\b", re.IGNORECASE)
# "After 2 h at 60 °C, water was added" tells of the step before.
_WAIT = re.compile(rf"(?i)\bafter (?:about |a further |another )?({times.pattern.pattern})(?P<at>\.? at )?")


def steps_of(tagged: Document, shift: int) -> list[Step]:
    steps = []
    for trigger, arguments in _arguments(tagged).items():
        hot, long = (
            [span.text for span in arguments if span.label == label] for label in ("TEMPERATURE", "TIME")
        )
        steps.append(
            Step(
                trigger.text,
                "workup" if trigger.label == "WORKUP" else "reaction",
                trigger.start + shift,
                trigger.end + shift,
                tuple(span.text for span in arguments if span.label in COMPOUNDS),
                temperatures(hot[-1]) if hot else None,
                max(map(times, long), key=seconds, default=None),
            )
        )
    return steps


def conditions(steps: Sequence[Step]) -> tuple[Quantity | None, Quantity | None]:
    """The temperature and time of the longest reaction step. A temperature holds until another is stated."""
    temperature, held = None, []
    for step in steps:
        if step.kind == "reaction":
            temperature = step.temperature or temperature
            held += [(temperature, step.time)] if step.time else []
    return max(reversed(held), key=lambda pair: seconds(pair[1]), default=(temperature, None))


def _arguments(tagged: Document) -> dict[Span, list[Span]]:
    """Each trigger's spans. A condition with no link goes to the trigger before it in its sentence."""
    triggers = [span for span in tagged.spans if span.label in TRIGGERS]
    starting_at, waits = {span.start: span for span in tagged.spans}, {}
    for found in _WAIT.finditer(tagged.text):
        waits[found.start(1)] = Span(*found.span(1), "TIME", text=found[1])
        if found["at"] and found.end() in starting_at:
            waits[found.end()] = starting_at[found.end()]
    owned: defaultdict[Span, list[Span]] = defaultdict(list)
    for link in tagged.links:
        if tagged.spans[link.target].start not in waits:
            owned[tagged.spans[link.source]].append(tagged.spans[link.target])
    linked = {link.target for link in tagged.links}
    loose = [s for n, s in enumerate(tagged.spans) if n not in linked and s.label in ("TEMPERATURE", "TIME")]
    loose += (Span(*found.span(), "TIME", text=found[0]) for found in _OVERNIGHT.finditer(tagged.text))
    starts, breaks = [trigger.start for trigger in triggers], list(sentence_starts(tagged.text))
    for span in (*loose, *waits.values()):
        before = bisect_right(starts, span.start) - 1
        if before >= 0 and (
            span.start in waits or bisect_right(breaks, starts[before]) == bisect_right(breaks, span.start)
        ):
            owned[triggers[before]].append(span)
    return {trigger: sorted(owned[trigger], key=lambda span: span.start) for trigger in triggers}
