"""Records from spans that are given, so that no tagger's doubts come into it."""

from dataclasses import replace

import pytest

from handful.formats import inline
from handful.reactions.assembling import reactions_in
from handful.reactions.procedures import procedures

TYPES = {
    "SM": "STARTING_MATERIAL",
    "R": "REAGENT_CATALYST",
    "P": "REACTION_PRODUCT",
    "DO": "REACTION_STEP",
    "G": "YIELD_OTHER",
    "Y": "YIELD_PERCENT",
    "T": "TEMPERATURE",
}
OPENING = "<SM>Phenol</SM> (1 g, 10 mmol) was <DO>stirred</DO>"


def record(markup):
    tagged = inline.parse(markup)
    tagged = replace(tagged, spans=tuple(replace(s, label=TYPES.get(s.label, s.label)) for s in tagged.spans))
    (procedure,) = procedures(tagged.text)
    (reaction,) = reactions_in(tagged, procedure, tagged.text)
    return reaction


@pytest.mark.parametrize(
    ("heading", "ending", "name"),
    [
        ("Example 1\n<P>Anisole</P>\n", "the <P>title compound</P>", "Anisole"),
        ("Example 1\nMethyl phenyl ether\n", "the title <P>ether</P>", "Methyl phenyl ether"),
        ("Example 1\nMethyl phenyl ether\n", "<P>2a</P>", "Methyl phenyl ether"),
        ("Example 1\nMethyl phenyl ether\n", "<P>sodium phenoxide</P>", "sodium phenoxide"),
        ("", "compound <P>7</P>", "compound 7"),
        ("", "the <P>title compound</P>", None),
        ("", "<G>1g</G>", "1g"),
    ],
)
def test_the_product(heading, ending, name):
    product = record(f"{heading}{OPENING} to <DO>give</DO> {ending} (<G>2 g</G>, <Y>50%</Y>).").product
    assert (product.name, [amount.value for amount in product.amounts]) == (name, [2])


def test_the_yield_is_neither_the_crude_one_nor_a_second_crop():
    filler = "It was left to stand for a while, and was then looked at closely. "
    crops = ("crude", 99), ("pure", 60), ("additional", 9)
    text = "".join(
        f"This gave {kind} <P>anisole</P> (<Y>{percent}%</Y>). {filler}" for kind, percent in crops
    )
    assert record(f"{OPENING}. {text}").yield_percent.value == 60


def test_amounts_go_to_their_own_compounds():
    reaction = record(
        f"{OPENING} with 2 mL (2 mmol) of a 1 N <R>aqueous</R> solution of <R>lithium hydroxide</R> and "
        "<R>triethylamine</R> (<R>TEA</R>) (3 eq) in 5 ml of <SM>toluene</SM>, <R>iodine</R> and "
        "4 mg (1 mol %) of complex 1."
    )
    assert [(c.name, len(c.amounts)) for c in reaction.reagents + reaction.solvents] == [
        *(("lithium hydroxide", 2), ("triethylamine", 1), ("iodine", 0), ("complex 1", 2), ("toluene", 1))
    ]


def test_a_wait_belongs_to_the_step_before():
    reaction = record(
        f"{OPENING} with <R>base</R> at <T>5 °C</T>. "
        "After 20 hours at <T>60 °C</T>, it was <WORKUP>washed</WORKUP>."
    )
    assert (reaction.temperature.value, reaction.time.value, reaction.steps[1].time) == (60, 20, None)
