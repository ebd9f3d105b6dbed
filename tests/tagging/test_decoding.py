from itertools import pairwise, product

import numpy as np
import pytest

from handful.tagging.decoding import decode
from handful.tagging.scheme import Mention, Scheme


def may_follow(scheme, before, after):
    if scheme.may_end[before]:
        return scheme.may_start[after]
    return not scheme.may_start[after] and scheme.types[before] == scheme.types[after]


def valid_sequences(scheme, length):
    for tags in product(range(len(scheme)), repeat=length):
        if (
            scheme.may_start[tags[0]]
            and scheme.may_end[tags[-1]]
            and all(may_follow(scheme, *p) for p in pairwise(tags))
        ):
            yield np.array(tags)


@pytest.mark.parametrize("length", [1, 2, 4])
@pytest.mark.parametrize("spread", [2, 9])
def test_mentions_and_their_probabilities_agree_with_brute_force(length, spread):
    scheme = Scheme(2)
    sequences = list(valid_sequences(scheme, length))
    for scores in np.random.default_rng(0).normal(0, spread, (20, length, len(scheme))).astype(np.float32):
        scores[length // 2, 0] += 4 * spread * (scores[0, 0] > 0)  # At times, a word is surely outside.
        weights = np.exp([scores[np.arange(length), tags].sum(dtype=float) for tags in sequences])
        (found,) = decode([scores])
        assert [m._replace(score=1.0) for m in found] == scheme.mentions_in(sequences[weights.argmax()])
        for mention in found:
            holds = [mention._replace(score=1.0) in scheme.mentions_in(tags) for tags in sequences]
            assert mention.score == pytest.approx(weights[holds].sum() / weights.sum(), abs=1e-4)


def test_a_mention_may_be_of_any_length():
    scheme, mention = Scheme(3), Mention(0, 900, 2)
    scores = 30 * np.eye(len(scheme), dtype=np.float32)[scheme.tags_of(mention)]
    assert [found[:3] for found in decode([scores])[0]] == [mention[:3]]


def test_texts_decoded_together_give_what_each_gives_alone():
    random = np.random.default_rng(0)
    texts = [random.normal(0, 3, (length, 9)).astype(np.float32) for length in (7, 0, 1, 40, 3, 40)]
    for scores in texts:
        scores[:, 0] += 50 * (random.random(len(scores)) < 0.3)
    assert decode(texts) == [decode([scores])[0] for scores in texts]


def test_a_text_that_is_surely_outside_has_no_mentions():
    assert decode([np.array([[99, 0, 0, 0, 0]] * 3, np.float32)]) == [[]]
