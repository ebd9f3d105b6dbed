import shutil
from importlib.metadata import entry_points

import pytest
import spacy
from spacy.tokens import Doc, Span

from handful import HandfulError, Tagger

GLUED = "stir it in water%toluene for 3 days."  # spaCy keeps the two solvents in one token.


@pytest.fixture(scope="module")
def model(tmp_path_factory, tiny, toy):
    glued = "stir it in <SOLVENT>water</SOLVENT>%<SOLVENT>toluene</SOLVENT> for <TIME>3 days</TIME>."
    Tagger.fit([*toy(30), glued, glued], encoder=tiny).save(folder := tmp_path_factory.mktemp("model"))
    return folder


def pipeline(model, **config):
    nlp = spacy.blank("en")
    nlp.add_pipe("handful", config={"model": str(model), **config})
    return nlp


def test_tokens_are_split_where_a_span_ends_inside_one(model):
    assert entry_points(group="spacy_factories", name="handful")
    doc = pipeline(model)(GLUED)
    assert (doc.text, [entity.text for entity in doc.ents]) == (GLUED, ["water", "toluene", "3 days"])
    assert len(doc.spans["handful"].attrs["scores"]) == 3
    assert len(Doc(doc.vocab).from_bytes(doc.to_bytes()).spans["handful"]) == 3


def test_expanding_keeps_the_tokens_and_warns_of_spans_that_collide(model):
    with pytest.warns(UserWarning, match="share a token"):
        doc = pipeline(model, alignment="expand")(GLUED)
    assert [entity.text for entity in doc.ents] == ["water%toluene", "3 days"]
    assert doc.spans["handful"].attrs["offsets"] == [(11, 16), (17, 24), (29, 35)]
    with pytest.raises(HandfulError, match="split or expand"):
        pipeline(model, alignment="strict")


def test_earlier_entities_stay_unless_they_overlap(model):
    nlp = pipeline(model)
    doc = nlp.make_doc(GLUED)
    doc.ents = [Span(doc, 0, 1, "VERB"), Span(doc, 3, 4, "MIXTURE")]
    assert [entity.label_ for entity in nlp(doc).ents] == ["VERB", "SOLVENT", "SOLVENT", "TIME"]


def test_a_saved_pipeline_holds_its_model_and_pipes_in_batches(model, tmp_path, toy, monkeypatch):
    pipeline(shutil.copytree(model, tmp_path / "model")).to_disk(tmp_path / "pipeline")
    shutil.rmtree(tmp_path / "model")
    nlp, texts = spacy.load(tmp_path / "pipeline"), ["", *(example.text for example in toy(4, seed=1))]
    wanted = [[(s.start, s.end, s.label) for s in found.spans] for found in Tagger.load(model).predict(texts)]
    sizes, predict = [], Tagger.predict
    monkeypatch.setattr(
        Tagger, "predict", lambda self, batch: sizes.append(len(batch)) or predict(self, batch)
    )
    docs = nlp.pipe(texts, batch_size=3)
    assert [[(e.start_char, e.end_char, e.label_) for e in doc.ents] for doc in docs] == wanted
    assert sizes == [3, 2]
