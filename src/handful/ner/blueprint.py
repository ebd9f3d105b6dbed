"""What a tagger's manifest says. Reading it needs no PyTorch."""

from collections.abc import Sequence

from pydantic import BaseModel, ConfigDict

from handful.document import Document
from handful.encoding.batching import text_sample
from handful.encoding.spec import EncoderSpec
from handful.ner.links.features import Reach
from handful.ner.recipe import Kind, Recipe
from handful.store import Stored

TASK = "ner"

_EXAMPLE_CHARACTERS = 1500


class Blueprint(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    encoder: EncoderSpec
    kind: Kind = "linear"
    labels: tuple[str, ...] = ()
    links: dict[str, Reach] = {}
    recipe: Recipe | None = None  # How its encoder, or its first weights, were trained.
    examples: tuple[str, ...] = ()  # Texts on which a faster runtime must agree with PyTorch.


StoredTagger = Stored[Blueprint]


def sample_texts(examples: Sequence[Document]) -> tuple[str, ...]:
    """From around the first span of examples that have one."""
    texts = [
        example.text[max(0, example.spans[0].start - _EXAMPLE_CHARACTERS // 2) :][:_EXAMPLE_CHARACTERS]
        for example in examples
        if example.spans
    ]
    return text_sample(texts)
