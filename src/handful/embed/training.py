"""Learning to give known words their vectors: on one corpus, and then with MAML for another."""

import math
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from handful.embed.hice import MOST_SHOTS, HiCE, Uses
from handful.embed.lessons import Lesson, Lessons
from handful.embed.recipe import Adaptation, Recipe
from handful.meta import MAML, Point, Schedule, Step, train

Network = Callable[[Uses], tuple[Tensor, Tensor]]

_FEWEST_STEPS, _MOST_STEPS = 100, 200_000
_FEWEST_DEV_WORDS, _MOST_DEV_WORDS = 20, 500
_RATE_OF_GATES = 0.02


def cosine_loss(network: Network, lesson: Lesson) -> Tensor:
    """The contexts must also do alone, since a new name's spelling may say nothing."""
    return 1 - torch.cosine_similarity(torch.stack(network(lesson.uses)), lesson.answers, dim=-1).mean()


def learn(
    network: HiCE, lessons: Lessons, recipe: Recipe, checkpoints: Path | None, run: object
) -> list[Point]:
    draw = _drawing(lessons, recipe.batch)
    steps = min(max(math.ceil(recipe.passes * len(lessons.words) / recipe.batch), _FEWEST_STEPS), _MOST_STEPS)
    schedule = _schedule(steps if recipe.steps is None else recipe.steps, recipe.rate, recipe.seed)
    return train(
        network,
        lambda step: cosine_loss(network, draw(step)),
        schedule,
        dev_loss=_dev_loss(network, lessons),
        checkpoints=checkpoints,
        run=(run, lessons.corpus.digest),
    )


def adapt(
    network: HiCE,
    lessons: Lessons,
    source: Lessons | None,
    how: Adaptation,
    batch: int,
    checkpoints: Path | None,
    run: object,
) -> list[Point]:
    """A step on the `source` corpus, and then the loss on the new one. With no source, plain fine-tuning."""
    maml = MAML(network, inner_steps=1, inner_rate=how.inner_rate)
    draw, draw_old = _drawing(lessons, batch), source and _drawing(source, batch)

    def loss(step: Step) -> Tensor:
        if not draw_old:
            return cosine_loss(network, draw(step))
        new, old = draw(step), draw_old(step)
        return maml.loss(lambda model: cosine_loss(model, old), lambda model: cosine_loss(model, new))

    return train(
        network,
        loss,
        _schedule(how.steps, how.rate, how.seed),
        dev_loss=_dev_loss(network, lessons),
        checkpoints=checkpoints,
        run=(run, how, lessons.corpus.digest, source and source.corpus.digest),
    )


def _schedule(steps: int, rate: float, seed: int) -> Schedule:
    return Schedule(
        steps=steps, rate=rate, rates={"gates": _RATE_OF_GATES}, anneal=True, max_norm=1, seed=seed
    )


def _drawing(lessons: Lessons, batch: int) -> Callable[[Step], Lesson]:
    words = taught if len(taught := lessons.split("train")) else lessons.words

    def draw(step: Step) -> Lesson:
        chosen = step.random.choice(words, min(batch, len(words)), replace=False)
        return lessons(chosen, int(step.random.integers(1, MOST_SHOTS + 1)), step.random)

    return draw


def _dev_loss(network: HiCE, lessons: Lessons) -> Callable[[], float] | None:
    if len(words := lessons.split("dev")[:_MOST_DEV_WORDS]) < _FEWEST_DEV_WORDS:
        return None
    lesson = lessons(words, 4, np.random.default_rng(0))
    return lambda: cosine_loss(network, lesson).item()
