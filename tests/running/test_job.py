from itertools import islice

import pytest

from handful import Document, HandfulError, Job

DOCUMENTS = [Document(f"{number} " * 2000, id=number) for number in range(100)]


class Lengths:
    uses_gpu = False

    def __init__(self, digest="a"):
        self.digest, self.read = digest, 0

    def __call__(self, texts):
        for text in texts:
            self.read += 1
            yield len(text)


def check(results, documents=DOCUMENTS):
    assert list(results) == [(document, len(document.text)) for document in documents]


def test_a_job_that_was_cut_short_does_only_the_rest(tmp_path):
    job = Job(journal=tmp_path / "journal")
    check(islice(job.run(first := Lengths(), DOCUMENTS), 50), DOCUMENTS[:50])
    check(job.run(second := Lengths(), DOCUMENTS))
    check(job.run(third := Lengths(), DOCUMENTS))
    assert (first.read + second.read, third.read) == (100, 0)
    assert second.read > 0


def test_another_model_or_changed_text_gets_no_old_results(tmp_path):
    job = Job(journal=tmp_path / "journal")
    check(job.run(Lengths(), DOCUMENTS))
    check(job.run(other := Lengths("b"), DOCUMENTS))
    assert other.read == 100
    changed = [*DOCUMENTS[:60], Document("new"), *DOCUMENTS[61:]]
    check(job.run(Lengths(), changed), changed)


def test_no_documents(tmp_path):
    check(Job(journal=tmp_path / "journal").run(Lengths(), []), [])


def test_a_damaged_journal_is_named(tmp_path):
    (tmp_path / "journal").write_text("not a database, by a long way")
    with pytest.raises(HandfulError, match="journal: progress cannot be kept"):
        check(Job(journal=tmp_path / "journal").run(Lengths(), DOCUMENTS))
