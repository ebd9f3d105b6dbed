from pathlib import Path

import pytest

from handful import HandfulError
from handful.multitask.task_files import TaskFile, task_files

THREE_COLUMNS = "Big JJ B-NP\nred JJ I-NP\ncats NNS I-NP\n\nRun VB B-VP\n! . O\n"
PARTS_OF_SPEECH = [("Big", "JJ"), ("red", "JJ"), ("cats", "NNS"), ("Run", "VB"), ("!", ".")]
CONLLU = "".join(
    f"{number}\t{word}\t_\t{upos}\t{xpos}\t_\t_\t_\t_\t_\n"
    for number, (word, upos, xpos) in enumerate([("Big", "ADJ", "JJ"), ("red", "ADJ", "JJ")], 1)
)


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(argument, content):
    Path(argument.partition(":")[0]).write_text(content)
    return TaskFile.parse(argument).read()


@pytest.mark.parametrize(
    ("argument", "content", "spans"),
    [
        ("a.txt", THREE_COLUMNS, [("Big red cats", "NP"), ("Run", "VP")]),
        ("a.txt:2", THREE_COLUMNS, PARTS_OF_SPEECH),
        ("a.txt", "Big JJ\nred JJ\ncats NNS\n\nRun VB\n! .\n", PARTS_OF_SPEECH),
        ("a.txt", "Big JJ\nred JJ\ncats NNS\n", PARTS_OF_SPEECH[:3]),
        ("a.csv", "word,tag\nBig,JJ\nred,JJ\ncats,NNS\n,\nRun,VB\n!,.\n", PARTS_OF_SPEECH),
        ("a.csv", "Big;JJ\nred;JJ\ncats;NNS\n\nRun;VB\n!;.\n", PARTS_OF_SPEECH),
        ("a.tsv", '"Big"\t"JJ"\n"red"\t"JJ"\n"cats"\t"NNS"\n\n"Run"\t"VB"\n"!"\t"."\n', PARTS_OF_SPEECH),
        ("a.conllu", CONLLU, [("Big", "ADJ"), ("red", "ADJ")]),
        ("a.conllu:xpos", CONLLU, PARTS_OF_SPEECH[:2]),
        ("a.conllu", CONLLU.replace("_\n", "NER=B-X\n", 1), [("Big", "X")]),
        ("a.jsonl", '{"text": "in THF", "spans": [{"start": 3, "end": 6, "label": "S"}]}', [("THF", "S")]),
        ("a.jsonl", '{"tokens": ["Big", "red"], "tags": ["JJ", "JJ"]}', PARTS_OF_SPEECH[:2]),
        ("a.txt", "in <S>THF</S>\n", [("THF", "S")]),
    ],
)
def test_tagged_files(argument, content, spans):
    assert [(s.text, s.label) for document in read(argument, content) for s in document.spans] == spans


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "text,label\ngood one,yes\nbad one,no\n"),
        ("a.csv", "text,label\ngood,yes\nfine,yes\n\nbad,no\npoor,no\n"),
        ("a.csv", "text,label\n<b>good</b> one,yes\nunknown one,\nbad one,no\n"),
        ("a.task.train", "yes\tgood , I think\nno\tbad , I think\nno\tnot at all good\n"),
        ("a.jsonl", '{"text": "good", "label": "yes", "tags": ["new"]}\n{"text": "bad", "label": "no"}'),
    ],
)
def test_classified_files(name, content):
    assert {(document.extra["label"], document.spans) for document in read(name, content)} == {
        ("yes", ()),
        ("no", ()),
    }


def test_a_task_is_named_after_its_file_unless_it_is_given_a_name():
    for name in ("books.csv.gz", "a=b.txt", "train.txt"):
        Path(name).touch()
    files = task_files(["books.csv.gz", "a=b.txt", "pos=train.txt:2", "train.txt"])
    assert [(file.name, file.tags) for file in files] == [
        ("books", None),
        ("a=b", None),
        ("pos", "2"),
        ("train", None),
    ]
    with pytest.raises(HandfulError, match="second task named 'train'"):
        task_files(["train.txt:2", "train.txt:3"])
    with pytest.raises(HandfulError, match=r"other\.csv: no such file"):
        task_files(["other.csv"])
