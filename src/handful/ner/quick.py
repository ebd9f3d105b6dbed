"""The quick fit: one pass of the encoder over the examples, then a convex problem."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median

import numpy as np
import torch
from torch import Tensor

from handful.encoding.encoder import Encoded, Encoder
from handful.ner.heads.factors import SHARED, convolve, membership
from handful.ner.heads.features import Features, Scaling
from handful.ner.heads.linear import LinearHead
from handful.ner.heads.solving import Beliefs, Problem
from handful.ner.model import Model
from handful.ner.passages import Passage, tags_of
from handful.tagging.scheme import OUTSIDE, Place


@dataclass(frozen=True, kw_only=True)
class Habits:
    """The settings of a quick fit. `recipes/tune_head.py` chooses them, on corpora that no start has seen."""

    beliefs: Beliefs
    trust: float  # In the start's scores for the shared factors.
    boldness: float  # Taken from the outside tag, at one shot: few examples make a timid tagger.
    boldness_decay: float  # What that loses for each factor of e in the shots.
    mention_cost: float  # Against cutting one mention into two.
    calibration: tuple[float, float, float]  # Slope, shift, and more shift for each factor of e in shots.


PLAIN = Habits(
    beliefs=Beliefs(
        penalty=0.01,
        shared=(0.5, 1, 1),
        shared_neighbours=0.6,
        type_neighbours=0.3,
        own_tag=0.3,
        bias=1,
        outside_weight=0.3,
        type_balance=0.5,
    ),
    trust=0,
    boldness=3,
    boldness_decay=0.3,
    mention_cost=1,
    calibration=(0.62, -0.02, -0.12),
)
META_TRAINED = replace(
    PLAIN,
    beliefs=replace(PLAIN.beliefs, type_neighbours=0.15, type_balance=1),
    trust=1,
    boldness=1.5,
    boldness_decay=0,
    calibration=(0.6, -0.09, -0.2),
)
ITERATIONS = 40
_MANY_SHOTS = 50  # The settings were measured up to here, and stay as they are beyond.


class QuickFit:
    """A head for `labels`, before and after it has learned from the passages."""

    def __init__(
        self,
        start: Model,
        encoder: Encoder,
        labels: Sequence[str],
        passages: Sequence[Passage],
        encoded: Sequence[Encoded],
        habits: Habits | None = None,
        *,
        hasty: bool = False,
    ) -> None:
        self.passages, self._iterations = passages, ITERATIONS // 2 if hasty else ITERATIONS
        self.habits = habits or (META_TRAINED if start.weights else PLAIN)
        self.head = LinearHead(len(encoder.spec.layers), encoder.width, len(labels)).to(encoder.device)
        self.head.requires_grad_(False)
        scheme, tags = self.head.scheme, tags_of(passages, encoder.device)
        counts = np.bincount(
            [kind for passage in passages for kind in passage.mentions], minlength=len(labels)
        )
        known = np.any([passage.known[passage.tags == OUTSIDE].any(axis=0) for passage in passages], axis=0)
        movable = torch.from_numpy(np.append(known | (counts > 0), False)[scheme.types]).to(encoder.device)

        self.head.shared.copy_(start.weights.get("shared", self.head.shared))
        self.head.weight.add_(
            self.habits.trust * self.head.shared @ membership(len(labels), self.head.shared)[:SHARED]
        )
        set_leanings(self.head, self.habits, passages)
        old = start.head(encoder) if start.blueprint.labels else None
        self.head.scaling = old.scaling if isinstance(old, LinearHead) else Scaling.of(encoded)
        features = self.head.scaling(encoded)
        if isinstance(old, LinearHead):
            _inherit(self.head, labels, old, start.blueprint.labels, features, tags)
        prior = convolve(features, self.head.weight) + self.head.bias
        self.problem = Problem(features, passages, prior, movable, self.habits.beliefs, hasty=hasty)

    def solve(self) -> LinearHead:
        weight, bias = self.problem.changes(self.problem.solve(self._iterations))
        self.head.weight.add_(weight)
        self.head.bias.add_(bias)
        return self.head


def set_leanings(head: LinearHead, habits: Habits, passages: Sequence[Passage]) -> None:
    """Set what a head adds when it tags, which depends on how many shots it had."""
    counts = Counter(kind for passage in passages for kind in passage.mentions)
    growth = math.log(min(median(counts.values() or [1]), _MANY_SHOTS))
    head.lean.copy_(-habits.mention_cost * torch.from_numpy(head.scheme.may_start))
    head.lean[OUTSIDE] = habits.boldness_decay * growth - habits.boldness
    slope, shift, rise = habits.calibration
    head.calibration.copy_(torch.tensor([slope, shift + rise * growth]))


def _inherit(
    head: LinearHead,
    labels: Sequence[str],
    old: LinearHead,
    old_labels: Sequence[str],
    features: Features,
    tags: Tensor,
) -> None:
    """An old type keeps its weights. A new one starts from those of the old types that now take its words."""
    old_types, types = (torch.from_numpy(each.scheme.types).to(tags.device) for each in (old, head))
    taken_by = old_types[(convolve(features, old.weight) + old.bias).argmax(dim=1)]
    for kind, label in enumerate(labels):
        if label in old_labels:
            shares = torch.tensor([label == other for other in old_labels]).to(head.bias)
        else:
            takers = taken_by[types[tags] == kind]
            shares = torch.bincount(takers + 1, minlength=len(old_labels) + 1)[1:] / max(len(takers), 1)
        for new, before in ((head.weight, old.weight.detach()), (head.bias, old.bias.detach())):
            by_type = (before[..., 1:] - before[..., :1]).unflatten(-1, (-1, len(Place)))
            new[..., types == kind] = (1 - shares.sum()) * new[..., types == kind] + shares @ by_type
    head.lean[OUTSIDE], head.calibration = old.lean[OUTSIDE], old.calibration.clone()
