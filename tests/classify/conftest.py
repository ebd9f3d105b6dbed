import random

import pytest

from handful import Classifier

TOPICS = {
    "wet": ["water", "toluene", "methanol", "ethyl"],
    "slow": ["hours", "minutes", "days", "for"],
    "glass": ["flask", "tube", "beaker", "sealed"],
    None: ["stir", "heat", "cool", "mixture"],
}


@pytest.fixture(scope="session")
def topics():
    """Makes (text, label) pairs in which the label follows from the words."""

    def make(count, labels=("wet", "slow", "glass"), seed=0):
        draw = random.Random(seed)
        return [
            (" ".join([*draw.choices(TOPICS[label], k=6), draw.choice(["the", "it", "and"])]), label)
            for _ in range(count)
            for label in labels
        ]

    return make


@pytest.fixture(scope="session")
def model(tiny, topics, tmp_path_factory):
    Classifier.fit(topics(10), encoder=tiny).save(folder := tmp_path_factory.mktemp("classifier"))
    return folder
