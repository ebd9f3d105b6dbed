"""Numbers with units, as procedures write them."""

import math
import re

from handful.reactions.record import Quantity

_AMOUNT_UNITS = {
    **{
        f"{prefix}g": rf"{short}gm?s?|{long}gram(?:me)?s?"
        for prefix, short, long in (
            ("", "", ""),
            ("m", "m", "milli"),
            ("k", "k", "kilo"),
            ("µ", "[µμu]", "micro"),
        )
    },
    **{
        f"{prefix}L": rf"{short}ls?|{long}lit(?:er|re)s?"
        for prefix, short, long in (("", "", ""), ("m", "m", "milli"), ("µ", "[µμu]", "micro"))
    },
    **{
        f"{prefix}mol": rf"(?:{spelling})mole?s?(?! ?(?:%|/))"
        for prefix, spelling in (("", ""), ("m", "m|milli"), ("µ", "[µμu]|micro"))
    },
    "equiv": r"(?:mol(?:ar|e)? )?(?:eq|equiv|equivalents?)",
    "mol%": r"mole? ?%",
    "drops": r"drops?",
    "parts": r"parts?",
}
_AMOUNT_UNITS["mL"] += "|cc|cm[3³]"
_SECONDS = {"s": 1, "min": 60, "h": 3600, "d": 86_400, "weeks": 604_800}
_TIME_UNITS = {
    "s": "s|secs?|seconds?",
    "min": "m|mins?|minutes?",
    "h": "h|hrs?|hours?",
    "d": "d|days?",
    "weeks": "wks?|weeks?",
}
_DEGREES = r"(?:[°º˚o]|deg(?:rees?)?\.?) ?"
_TEMPERATURE_UNITS = {
    "°F": rf"{_DEGREES}F(?:ahrenheit)?",
    "°C": rf"(?:{_DEGREES})?C(?:elsius|entigrade)?|℃|[°º˚]",
    "K": "K",
}
_OVERNIGHT = 16 * 3600  # Only to tell which step is the longest.

_UNITS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_TEENS = (
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_SPELLED = (*_UNITS, *_TEENS, *(ten + unit for ten in _TENS for unit in ("", *(f"-{u}" for u in _UNITS))))
_WORDS = {word: n for n, word in enumerate(_SPELLED, 1)} | {"an": 1, "half an": 0.5}
# Not the end of a number that is not read: 2×50, 1 1/2, 1 200, twenty four.
_WHOLE = r"(?<![\w./×])(?<!× )(?<!ty )(?!(?<=\b\d )\d{3}\b)"
_POWER = r" ?[×x] ?10\^?([-−–]\d{1,2})"
_DIGITS = r"\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d{1,9}(?:[.,]\d{1,9})?|\.\d{1,9}"


class Reader:
    """Finds the quantities that have one of some units."""

    def __init__(self, units: dict[str, str], *, signed: bool = False) -> None:
        self._units = {name: re.compile(spellings, re.IGNORECASE) for name, spellings in units.items()}
        number = rf"{'(?:[-−–+] ?|minus )?' * signed}(?:{_DIGITS})(?:{_POWER})?|{'|'.join(reversed(_WORDS))}"
        unit = "|".join(units.values())
        self.pattern = re.compile(
            rf"{_WHOLE}(?P<low>{number})"
            rf"(?:(?: ?(?:{unit})\.?)?(?: ?[-–—~] ?| to )(?P<high>{number}))?"
            rf"[\s-]{{0,2}}(?P<unit>{unit})(?![^\W\d]|/)",
            re.IGNORECASE,
        )

    def all_in(self, text: str) -> tuple[Quantity, ...]:
        return tuple(self._quantity(found[0], found) for found in self.pattern.finditer(text))

    def __call__(self, text: str) -> Quantity:
        """All of the text is one quantity. It has a number only if it states exactly one."""
        found = list(self.pattern.finditer(text))
        return self._quantity(text, found[0]) if len(found) == 1 else Quantity(text)

    def _quantity(self, text: str, found: re.Match[str]) -> Quantity:
        unit = next(name for name, spellings in self._units.items() if spellings.fullmatch(found["unit"]))
        return Quantity(text, _value(found["low"]), unit, _value(found["high"]) if found["high"] else None)


amounts = Reader(_AMOUNT_UNITS)
times = Reader(_TIME_UNITS)
temperatures = Reader(_TEMPERATURE_UNITS, signed=True)
percents = Reader({"%": "%|per ?cent"})


def seconds(time: Quantity) -> float:
    parts = times.all_in(time.text)
    return math.fsum((p.value or 0) * _SECONDS[p.unit or "s"] for p in parts) if parts else _OVERNIGHT


def _value(number: str) -> float:
    if number.casefold() in _WORDS:
        return _WORDS[number.casefold()]
    number = re.sub("(?i)[−–]|minus", "-", re.sub(_POWER, r"e\1", number)).replace(" ", "")
    is_grouped = re.fullmatch(r"[-+]?[1-9]\d*(,\d{3})+(\.\d+)?", number)
    return float(number.replace(",", "" if is_grouped else "."))
