"""A tagger as a spaCy pipeline component. spaCy imports this at its own start, so the rest comes later."""

import warnings
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, cast

from handful.encoding.batching import pools
from handful.errors import HandfulError, needs_extra

with needs_extra("spacy"):
    from spacy.language import Language
    from spacy.tokens import Doc, Span, SpanGroup
    from spacy.util import filter_spans

if TYPE_CHECKING:
    from handful.document import Document
    from handful.ner.tagger import Tagger


class HandfulComponent:
    """Sets `doc.ents`, and `doc.spans[name]` with scores, exact offsets and links in its `attrs`."""

    def __init__(self, name: str, model: str, alignment: str, runtime: str | None, device: str | None):
        if alignment not in ("split", "expand"):
            raise HandfulError(f"there is no alignment {alignment!r}; choose split or expand")
        if runtime not in (None, "torch", "int8"):
            raise HandfulError(f"there is no runtime {runtime!r} here; choose torch or int8")
        self.name, self._alignment, self._runtime, self._device = name, alignment, runtime, device
        self._model: str | Path = model

    @cached_property
    def tagger(self) -> "Tagger":
        """Loaded on first use, since `from_disk` may yet say where it is."""
        from handful.ner.tagger import Tagger

        return Tagger.load(self._model, device=self._device, runtime=cast(Any, self._runtime or "steady"))

    @property
    def labels(self) -> tuple[str, ...]:
        """spaCy asks for these while it builds a pipeline, which must not load the model."""
        return self.__dict__["tagger"].labels if "tagger" in self.__dict__ else ()

    def __call__(self, doc: Doc) -> Doc:
        return self._annotate(doc, self.tagger(doc.text))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 256) -> Iterator[Doc]:
        for batch in pools(docs, lambda _: 1, batch_size):
            yield from map(self._annotate, batch, self.tagger.predict([doc.text for doc in batch]))

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        self.tagger.save(path)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        self._model = Path(path).resolve()
        self.__dict__.pop("tagger", None)
        return self

    def _annotate(self, doc: Doc, found: "Document") -> Doc:
        offsets = [(span.start, span.end) for span in found.spans]
        earlier = [(entity.start_char, entity.end_char, entity.label_) for entity in doc.ents]
        if self._alignment == "split":
            _split_tokens(doc, {edge for pair in offsets for edge in pair})
        spans = [_covering(doc, span.start, span.end, span.label) for span in found.spans]
        attrs = {
            "scores": [span.score for span in found.spans],
            "offsets": offsets,
            "links": [(link.source, link.target, link.label) for link in found.links],
        }
        doc.spans[self.name] = SpanGroup(doc, name=self.name, attrs=attrs, spans=spans)
        entities = filter_spans(spans)
        if len(entities) < len(spans):
            warnings.warn(
                f"Spans that share a token cannot all be in doc.ents; doc.spans[{self.name!r}] has them all, "
                "and alignment 'split' keeps them apart",
                stacklevel=2,
            )
        taken = {token.i for entity in entities for token in entity}
        others = [_covering(doc, *entity) for entity in earlier]
        doc.set_ents([*entities, *(other for other in others if taken.isdisjoint(t.i for t in other))])
        return doc


@Language.factory(
    "handful",
    default_config={"model": "builtin:chemistry", "alignment": "split", "runtime": None, "device": None},
    assigns=["doc.ents", "doc.spans", "token.ent_iob", "token.ent_type"],
    retokenizes=True,
)
def make_component(
    nlp: Language, name: str, model: str, alignment: str, runtime: str | None, device: str | None
) -> HandfulComponent:
    return HandfulComponent(name, model, alignment, runtime, device)


def _covering(doc: Doc, start: int, end: int, label: str) -> Span:
    return cast(Span, doc.char_span(start, end, label, alignment_mode="expand"))


def _split_tokens(doc: Doc, edges: set[int]) -> None:
    with doc.retokenize() as retokenizer:
        for token in doc:
            if cuts := [at for at in range(1, len(token)) if token.idx + at in edges]:
                pieces = [token.text[low:high] for low, high in pairwise([0, *cuts, len(token)])]
                head = (token, 0) if token.head == token else token.head
                retokenizer.split(token, pieces, heads=[head, *[(token, 0)] * len(cuts)])
