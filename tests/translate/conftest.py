import random

import pytest

from handful import Translator
from handful.translate.recipe import Recipe, Size

ENGLISH = ["stir", "heat", "the", "mixture", "in", "for", "then", "and", "cool", "it", "water", "flask"]
SMALL = Size(width=32, hidden=64, heads=2, encoder_layers=1, decoder_layers=1, pieces=320)


@pytest.fixture(scope="session")
def language():
    """Makes pairs in a language that says each English word in a way of its own."""

    def make(suffix, count, seed=0):
        draw = random.Random(seed)
        sentences = [draw.sample(ENGLISH, draw.randint(2, 4)) for _ in range(count)]
        return [(" ".join(word + suffix for word in words), " ".join(words)) for words in sentences]

    return make


@pytest.fixture(scope="session")
def recipe():
    return Recipe(size=SMALL, steps=200, batch=120, rate=1e-2, episodes=0.1)


@pytest.fixture(scope="session")
def start(language, recipe, tiny):
    return Translator.meta_train([language("", 300), language("o", 300, 1)], recipe=recipe, encoder=tiny)
