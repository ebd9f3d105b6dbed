"""The head and the learner of each few-shot method that needs more than a metric and plain episodes."""

from collections.abc import Callable

from handful.encoding.encoder import Encoder
from handful.meta.weights import seeded
from handful.ner.heads.few_shot import FewShotHead, MetricHead
from handful.ner.methods.decomposed import DecomposedHead
from handful.ner.methods.episodic import EpisodicLearner
from handful.ner.methods.matching import MatchingLearner
from handful.ner.methods.nnshot import SourceLearner
from handful.ner.methods.questions import QuestionHead, QuestionLearner
from handful.ner.methods.structshot import StructShotHead, StructShotLearner
from handful.ner.recipe import Recipe

_HEADS: dict[str, Callable[[Encoder, Recipe], FewShotHead]] = {
    "structshot": StructShotHead,
    "decomposed": DecomposedHead,
    "qa": QuestionHead,
}
_LEARNERS: dict[str, type[EpisodicLearner]] = {
    "matching": MatchingLearner,
    "nnshot": SourceLearner,
    "structshot": StructShotLearner,
    "qa": QuestionLearner,
}


def new_head(encoder: Encoder, recipe: Recipe) -> FewShotHead:
    """With the first weights of the recipe's seed, so that a control begins where the training did."""
    with seeded(recipe.seed):
        return _HEADS.get(recipe.method, MetricHead)(encoder, recipe).to(encoder.device)


def learner_of(recipe: Recipe) -> type[EpisodicLearner]:
    return _LEARNERS.get(recipe.method, EpisodicLearner)
