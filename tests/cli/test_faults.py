"""A command that is killed, or whose disk fills, harms nothing and can be run again."""

import json
import logging
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from handful import write

resource = pytest.importorskip("resource")

TRAINING = [
    "ner fit examples.jsonl --effort thorough",
    "ner meta-train examples.jsonl --method maml --tasks 1 --inner-steps 1",
    "classify meta-train classes.csv others.csv",
    "multitask fit classes.csv",
    "embed meta-train classes.csv",
    "link meta-train graph.tsv",
    "translate fit pairs.tsv",
]


@pytest.fixture(autouse=True)
def examples(tmp_path, toy):
    write(toy(12), tmp_path / "examples.jsonl")
    for name, words in (("classes", ("water", "flask")), ("others", ("beaker", "toluene"))):
        rows = [f"{verb} the {word},{word}" for verb in ("stir", "heat", "cool") for word in words]
        (tmp_path / f"{name}.csv").write_text("\n".join(["text,label", *rows]))
    (tmp_path / "graph.tsv").write_text("a r b\nb r c\nc r d\na s c\nb s d\n")
    (tmp_path / "pairs.tsv").write_text("agita\tstir it\ncalienta\theat it\n")


def files():
    return {file: file.read_bytes() for file in Path().rglob("*") if file.is_file()}


def losses(files):
    return [json.loads(line)["loss"] for line in files[Path("model/loss.jsonl")].splitlines()]


@contextmanager
def full_disk():
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@contextmanager
def interrupted_at(message):
    def interrupt(record):
        if record.getMessage().startswith(message):
            raise KeyboardInterrupt
        return True

    (log := logging.getLogger("handful.meta.loop")).addFilter(interrupt)
    try:
        yield
    finally:
        log.removeFilter(interrupt)


@pytest.mark.parametrize("command", TRAINING)
def test_training_keeps_the_old_model_and_resumes(handful, command):
    line = f"{command} --encoder TINY --steps 2 -o model"
    assert handful(line).status == 0
    before = files()
    with full_disk():
        status, _, messages = handful(line)
    assert (status, "cannot be written" in messages.splitlines()[-1], files()) == (2, True, before)

    with interrupted_at("Step 2"):
        assert handful(line).status == 130
    assert files().items() > before.items()
    Path("model.checkpoints/.tmpAb12Cd").touch()  # As a kill during a checkpoint leaves.
    assert "Resuming after step 1" in handful(line).err
    assert not Path("model.checkpoints").exists()
    assert losses(files()) == pytest.approx(losses(before), rel=0.01)


@pytest.mark.parametrize(
    "line",
    [
        "ner fit examples.jsonl --encoder TINY -o model",
        "ner predict model examples.jsonl -o found.jsonl",
        "ner evaluate examples.jsonl examples.jsonl --report errors.html",
        "convert examples.jsonl -o out.conll.gz",
        "convert examples.jsonl -o brat",
    ],
)
def test_a_full_disk_keeps_the_old_output(handful, line):
    if "predict" in line:
        handful("ner fit examples.jsonl --encoder TINY -o model")
    assert handful(line).status == 0
    before = files()
    with full_disk():
        status, _, messages = handful(line)
    assert (status, "make room" in messages.splitlines()[-1]) == (2, True)
    assert files().items() >= before.items()
    assert (handful(line).status, files()) == (0, before)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_results_that_stdout_cannot_take():
    with Path("/dev/full").open("w") as full:
        line = [sys.executable, "-m", "handful", "--version"]
        done = subprocess.run(line, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr.count("\n"), "No space left" in done.stderr) == (2, 1, True)


def test_a_kill_keeps_the_old_output_and_the_next_run_clears_up(handful):
    handful("convert examples.jsonl -o out.conll")
    before = files()
    line = [sys.executable, "-m", "handful", "convert", "-", "-o", "out.conll"]
    with subprocess.Popen(line, stdin=subprocess.PIPE) as process:
        while not any(Path().glob(".*.part")):
            assert process.poll() is None
            time.sleep(0.01)
        process.kill()
    assert files().items() > before.items()
    assert (handful("convert examples.jsonl -o out.conll").status, files()) == (0, before)
