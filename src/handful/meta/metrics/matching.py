"""Matching networks: Vinyals et al. 2016, with the several metrics of Yu et al. 2018.

A vector attends to each example by a softmax over cosines, and a class has its examples' share of the
attention. With clusters, each has a metric of its own, and a new task mixes them as suits its support set.
"""

import math

import torch
from torch import Tensor, nn

from handful.meta.metrics.metric import NEVER, Examples, Metric, Settings, Task, kept

_JUDGES = 2000  # Examples, which are enough to choose a mix.
_MIXING_STEPS = 20
_LEAST = 1e-12


class Matching(Metric):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.log_scale = nn.Parameter(torch.tensor(math.log(20)))
        self.stretches = nn.Parameter(torch.zeros(settings.clusters, settings.size))  # As logs.

    def learn(self, support: Examples, steps: int | None = None) -> Task:
        return super().learn(support) | {"mix": self._mix(support)}

    def forward(self, vectors: Tensor, task: Task) -> Tensor:
        chances = torch.stack([self.chances(vectors, kept(task), stretch) for stretch in self.stretches], -1)
        return (chances @ task["mix"]).log() + task["floor"]

    def chances(
        self, vectors: Tensor, support: Examples, stretch: Tensor, hidden: Tensor | None = None
    ) -> Tensor:
        """[vectors, ways] in one metric. A vector cannot attend to its `hidden` [vectors, examples]."""
        rows, columns = (nn.functional.normalize(v * stretch.exp()) for v in (vectors, support.vectors))
        scores = self.log_scale.exp() * rows @ columns.T
        scores = scores if hidden is None else scores.masked_fill(hidden, NEVER)
        return scores.softmax(dim=1) @ support.members + _LEAST

    def loss_in(self, stretch: Tensor, support: Examples, query: Examples) -> Tensor:
        return query.loss(self.chances(query.vectors, support, stretch).log())

    @torch.no_grad()
    def _mix(self, support: Examples) -> Tensor:
        """The shares under which each example is likeliest given the others, by expectation-maximisation."""
        mix = self.stretches.new_ones(len(self.stretches)) / len(self.stretches)
        if len(mix) == 1:
            return mix
        everyone = torch.arange(len(support.classes), device=mix.device)
        groups = everyone if support.groups is None else support.groups
        judges = everyone[:: math.ceil(len(everyone) / _JUDGES)]
        vectors, hidden = support.vectors[judges], groups[judges, None] == groups
        chances = torch.stack([self.chances(vectors, support, s, hidden) for s in self.stretches], dim=-1)
        right = chances[torch.arange(len(judges)), support.classes[judges]]
        for _ in range(_MIXING_STEPS):
            mix = nn.functional.normalize(right * mix, p=1, eps=0).mean(dim=0)
        return mix
