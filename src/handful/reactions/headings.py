"""What headings say of the paragraphs under them: the example, the step, and the compound that is made."""

import re
from dataclasses import dataclass

_LABEL = (
    r"(?:No\.? ?|#)?(?:\([\w.-]{1,12}\)|(?:[A-Za-z]{1,5}-?){0,2}\d[\w.-]{0,8}(?<![.-])|[IVX]{1,5}|[A-Za-z])"
)
_REST = r"(?![\w(-]|,\d)[\])\s:.–—-]*"
_KIND = r"(?:(?:reference|comparative|production|preparati\w+|synthe\w+|working|general) ){0,2}"
# "Intermediate 3 (2 g) was added" opens with a compound, not with a label.
_NO_SUBJECT = r"(?!\s*(?:\(\d[\d.]* ?[mk]?(?:g|mol|L)\b|(?:was|were|is|in)\b|and .*\bwere\b))"
_PIECE = "(?:examples?|intermediate|preparation|compound|description)"
_EXAMPLE = re.compile(rf"\W*((?i:{_KIND}{_PIECE}) {_LABEL}){_NO_SUBJECT}{_REST}")
_STEP = re.compile(
    rf"\b((?i:step|stage|part|(?:general )?(?:method|procedure))[ -]{_LABEL}){_NO_SUBJECT}{_REST}|"
    r"^(?:\(?([a-h]|[ivx]{1,4})\)|([A-H])\.)\s+"
)
_SYNTHESIS_OF = re.compile(r"(?i:synthesis|preparation|production) of (?:the )?")
_ROUTE = re.compile(r" (?:by|from|via|using) |[\s.:>]*$", re.IGNORECASE)
_CHEMICAL = re.compile(
    r"\d\)?-[(\[]*[A-Za-z]{2}|[a-z]{2}yl|(?:ate|ide|ine|ole?|one)$|ic acid$", re.IGNORECASE
)
_PHRASE = re.compile(r" (?:of|for|with|in|and|comprising) ", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Title:
    """The name that a heading gives."""

    name: str
    start: int
    end: int
    is_chemical: bool  # Or else a label, or a description.


@dataclass
class Headings:
    example: str | None = None
    step: str | None = None
    example_title: Title | None = None
    step_title: Title | None = None
    _latest_is_a_name: bool = False

    @property
    def label(self) -> str | None:
        return ", ".join(filter(None, (self.example, self.step))) or None

    @property
    def title(self) -> Title | None:
        return self.step_title or self.example_title

    def note(self, line: str, start: int, *, is_heading: bool, above: int) -> None:
        """Take in the line at `start`, with so many headings right `above` it. Only headings give titles."""
        at = 0
        if example := _EXAMPLE.match(line):
            # Some offices print the name over the example's number.
            title = self.step_title if above in (1, 2) and self._latest_is_a_name else None
            self.example, self.step, self.example_title, self.step_title = example[1], None, title, None
            at = example.end()
        if step := _STEP.match(line, at):
            self.step, self.step_title, at = step[1] or f"({step[2] or step[3]})", None, step.end()
        self._latest_is_a_name = False
        if is_heading and not (above or example or step):
            self.step_title = None  # Whatever this heading means, the step before has ended.
        if is_heading:
            later_step = _STEP.search(line, at)
            self._note_title(line[: later_step.start() if later_step else None], at, start)
            if later_step:
                self.step, self.step_title = later_step[1], None

    def _note_title(self, line: str, at: int, start: int) -> None:
        lead = _SYNTHESIS_OF.search(line, at)
        at = lead.end() if lead else at
        end = next(_ROUTE.finditer(line, at)).start()
        is_chemical = bool(_CHEMICAL.search(line[at:end])) and not _PHRASE.search(line, at, end)
        if at < end and (lead or is_chemical):
            self.step_title = Title(line[at:end], start + at, start + end, is_chemical)
            self._latest_is_a_name = is_chemical and at == 0
            if self.step is None:
                self.example_title = self.step_title


def is_labelled(line: str) -> bool:
    return bool(_EXAMPLE.match(line) or _STEP.match(line))
