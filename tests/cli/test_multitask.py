import csv
import json
import shlex
from pathlib import Path

import pytest

from handful import write
from handful.cli import main


@pytest.fixture
def run(tmp_path, monkeypatch, capsys, tiny, toy):
    monkeypatch.chdir(tmp_path)
    write(toy(30), "mentions.conll")
    rows = [f"{verb} the {word},{word}" for verb in ("stir", "heat", "cool") for word in ("water", "flask")]
    Path("things.csv").write_text("\n".join(["text,label", *rows]))

    def command(line):
        capsys.readouterr()
        with pytest.raises(SystemExit) as end:
            main(["multitask", *shlex.split(line.replace("TINY", shlex.quote(tiny)))])
        return end.value.code, *capsys.readouterr()

    return command


def test_fit_predict_evaluate_and_transfer(run):
    assert run("fit things.csv mentions.conll -o model --encoder TINY --steps 80")[:2] == (0, "")
    scores = json.loads(run("evaluate model things.csv mentions.conll --json")[1])
    assert (scores["tasks"]["things"]["accuracy"], scores["mean"] > 0.9) == (1, True)
    assert "100.0" in run("evaluate model things.csv")[1]

    Path("new.txt").write_text("cool the water\nstir the flask\n")
    assert run("predict model new.txt --task things -o out.csv")[0] == 0
    assert [row["label"] for row in csv.DictReader(Path("out.csv").read_text("utf-8-sig").splitlines())] == [
        "water",
        "flask",
    ]
    tagged = json.loads(run("predict model new.txt --task mentions")[1])
    assert [span["label"] for span in tagged["spans"]] == ["SOLVENT", "VESSEL"]

    assert run("fit other=things.csv --start model -o moved --steps 40")[0] == 0
    assert json.loads(run("evaluate moved things.csv --json")[1])["tasks"]["other"]["score"] == 1


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("predict model things.csv", "name one with --task: things, mentions"),
        ("predict model things.csv --task things -o things.csv", "is also an input"),
        ("evaluate model things.csv --task mentions", "give it tagged words"),
        ("fit things.csv -o other --label-column kind", "kind"),
        ("fit things.csv -o other --start model --static", "brings its own method and inputs"),
        ("fit things.csv -o other --vectors missing.vec", "missing.vec: cannot be read"),
    ],
)
def test_bad_input_exits_with_one_message(run, line, message):
    run("fit things.csv mentions.conll -o model --encoder TINY --steps 0")
    status, printed, messages = run(line)
    assert (status, printed, message in messages) == (2, "", True)
