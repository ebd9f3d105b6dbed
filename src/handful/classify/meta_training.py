"""Meta-training a start: a projection of the encoder's vectors, and if asked the encoder too."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import fmean

import numpy as np
import torch
from torch import Tensor, nn

from handful.classify.blueprint import TASK, Recipe, StoredClassifier
from handful.classify.encoder import TextEncoder
from handful.classify.methods import o_proto, prototypical
from handful.classify.runtime import PROJECTION
from handful.classify.tasks import Task, draw
from handful.document import Document
from handful.errors import HandfulError
from handful.meta import Schedule, train
from handful.meta.checkpoints import curve_lines
from handful.store import Stored

Tasks = Sequence[Iterable[Document]]

_DEV_EPISODES = 32


class Learner(nn.Module):
    def __init__(self, encoder: TextEncoder, recipe: Recipe) -> None:
        super().__init__()
        self.encoder, self._recipe = encoder, recipe
        width = encoder.words.width
        # Its last row is a bias. It begins by changing nothing.
        self.projection = nn.Parameter(torch.eye(width + 1, width, device=encoder.words.device))

    def forward(self, texts: Sequence[str]) -> Tensor:
        return nn.functional.normalize(self.encoder(texts)) @ self.projection[:-1] + self.projection[-1]

    def loss(self, tasks: Sequence[Task], random: np.random.Generator) -> Tensor:
        recipe, drawn = self._recipe, draw(tasks, self._recipe, random)
        outsiders = drawn.outsiders if recipe.method == "o-proto" else []
        vectors = self([text for text, _ in drawn.support + drawn.query] + outsiders)
        support, query, outside = vectors.split([len(drawn.support), len(drawn.query), len(outsiders)])
        support_classes, query_classes = (
            torch.tensor([number for _, number in part], device=vectors.device)
            for part in (drawn.support, drawn.query)
        )
        episode = prototypical.EncodedEpisode(support, support_classes, query, query_classes, outside)
        if recipe.method == "prototypical":
            return prototypical.loss(episode)
        return o_proto.loss(episode, outside_weight=recipe.outside_weight, inside_weight=recipe.inside_weight)


def meta_train(
    tasks: Tasks,
    recipe: Recipe,
    *,
    dev: Tasks = (),
    checkpoints: Path | None = None,
    device: str | None = None,
    encoder: TextEncoder | None = None,
) -> StoredClassifier:
    """A start. `dev` tasks choose the checkpoint; without them it is the last.

    Runs on the same frozen `encoder` share the vectors that it remembers.
    """
    taught, kept_back = ([Task(examples) for examples in part] for part in (tasks, dev))
    _check(taught, kept_back, recipe)
    with torch.random.fork_rng():
        torch.manual_seed(recipe.seed)
        encoder = encoder or TextEncoder.pretrained(recipe.encoder, tuning=recipe.tuning, device=device)
    encoder.words.remember()
    learner = Learner(encoder, recipe)

    def dev_loss() -> float:
        random = np.random.default_rng(recipe.seed)
        return fmean(learner.loss(kept_back, random).item() for _ in range(_DEV_EPISODES))

    curve = train(
        learner,
        lambda step: learner.loss(taught, step.random),
        Schedule(
            steps=recipe.steps,
            rate=recipe.rate,
            rates={"encoder.": recipe.encoder_rate},
            anneal=True,
            max_norm=1,
            seed=recipe.seed,
        ),
        dev_loss=dev_loss if kept_back else None,
        checkpoints=checkpoints,
        run=(recipe, encoder.blueprint, _digest(taught), _digest(kept_back)),
    )
    arrays = encoder.arrays | {PROJECTION: learner.projection.detach().cpu().numpy()}
    return Stored(
        TASK, encoder.blueprint.model_copy(update={"recipe": recipe}), arrays, curve=curve_lines(curve)
    )


def _check(taught: Sequence[Task], kept_back: Sequence[Task], recipe: Recipe) -> None:
    if not taught:
        raise HandfulError("there is no task to train on; give a file of labelled texts for each")
    for tasks in (taught, kept_back):
        if recipe.method == "o-proto" and len(tasks) == 1 and not tasks[0].has_outsiders:
            raise (tasks[0].examples[0]).error(
                "O-Proto takes its out-of-domain texts from another task or a third class, and there is "
                "neither; give a second task, or use --method prototypical"
            )


def _digest(tasks: Sequence[Task]) -> str:
    examples = [[(example.text, example.extra["label"]) for example in task.examples] for task in tasks]
    return hashlib.sha256(json.dumps(examples).encode()).hexdigest()
