from itertools import pairwise, product

import pytest
import torch

from handful.tagging.crf import CRF

TAGS, LENGTHS = 3, [4, 1, 3]


def made(allowed=None):
    torch.manual_seed(0)
    crf = CRF(TAGS, allowed).double()
    crf.transitions.data.normal_()
    return crf, 2 * torch.randn(len(LENGTHS), max(LENGTHS), TAGS, dtype=torch.float64)


def moves(path):
    return pairwise([TAGS, *path, TAGS])


def weight(crf, scores, path):
    return sum(scores[word, tag] for word, tag in enumerate(path)) + sum(
        crf.transitions[m] for m in moves(path)
    )


def test_the_loss_is_that_of_summing_over_every_sequence():
    crf, scores = made()
    tags = torch.randint(TAGS, scores.shape[:2])
    for loss, own, gold, length in zip(crf.losses(scores, tags, LENGTHS), scores, tags, LENGTHS, strict=True):
        every = torch.stack([weight(crf, own, path) for path in product(range(TAGS), repeat=length)])
        assert loss.item() == pytest.approx(
            (every.logsumexp(0) - weight(crf, own, gold[:length].tolist())).item()
        )


@pytest.mark.parametrize("banned", [[], [(0, 1), (TAGS, 2), (1, TAGS), (2, 2)]])
def test_decoding_finds_the_best_allowed_sequence(banned):
    allowed = torch.ones(TAGS + 1, TAGS + 1, dtype=torch.bool)
    for move in banned:
        allowed[move] = False
    crf, scores = made(allowed)
    for found, own, length in zip(crf.decode(scores, LENGTHS), scores, LENGTHS, strict=True):
        valid = [path for path in product(range(TAGS), repeat=length) if set(moves(path)).isdisjoint(banned)]
        assert (*found,) == max(valid, key=lambda path: weight(crf, own, path).item())
