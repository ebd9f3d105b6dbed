import random

import pytest

FILLERS = ["stir", "heat", "the", "mixture", "in", "for", "then", "and", "cool", "it"]


@pytest.fixture(scope="session")
def classed():
    """Makes texts whose class is the one of these words that they hold."""

    def make(count, words=("water", "toluene"), seed=0):
        draw = random.Random(seed)
        examples = []
        for number in range(count):
            text = [*draw.sample(FILLERS, draw.randint(1, 6)), word := words[number % len(words)]]
            examples.append((" ".join(draw.sample(text, len(text))), word.upper()))
        return examples

    return make
