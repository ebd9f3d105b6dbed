import pytest

from handful.reactions.quantities import amounts, percents, seconds, temperatures, times


@pytest.mark.parametrize(
    ("reader", "text", "wanted"),
    [
        (temperatures, "−78° C", (-78, "°C", None)),
        (temperatures, "0-5 °C", (0, "°C", 5)),
        (temperatures, "53°-58° C", (53, "°C", 58)),
        (temperatures, "-20 to -10℃", (-20, "°C", -10)),
        (temperatures, "212 °F", (212, "°F", None)),
        (temperatures, "room temperature", (None, None, None)),
        (times, "two hours", (2, "h", None)),
        (times, "half an hour", (0.5, "h", None)),
        (times, "1,5 h", (1.5, "h", None)),
        (times, "1 h 30 min", (None, None, None)),
        (times, "1 1/2 hours", (None, None, None)),
        (amounts, "1,250 mg", (1250, "mg", None)),
        (amounts, "0,250 g", (0.25, "g", None)),
        (amounts, "301.9 μmol", (301.9, "µmol", None)),
        (amounts, "5 mol %", (5, "mol%", None)),
        (amounts, "2 mol/L", (None, None, None)),
        (amounts, "2×50 mL", (None, None, None)),
        (amounts, "5.0×10−3 mol", (0.005, "mol", None)),
        (amounts, "1 200 g", (None, None, None)),
        (temperatures, "minus 78° C", (-78, "°C", None)),
        (times, "twenty-four hours", (24, "h", None)),
        (times, "ninety minutes", (90, "min", None)),
        (percents, "62 %", (62, "%", None)),
    ],
)
def test_numbers_and_units(reader, text, wanted):
    quantity = reader(text)
    assert (quantity.text, quantity.value, quantity.unit, quantity.up_to) == (text, *wanted)


def test_a_time_in_parts_is_added_up():
    assert seconds(times("1 h 30 min")) == 5400
