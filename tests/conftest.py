"""Tiny random encoders and a toy corpus, so that most tests need no download."""

import random
import shlex
import string
from typing import NamedTuple

import pytest
import torch
import transformers
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

from handful.cli import main
from handful.formats import inline

WORDS = {
    "SOLVENT": ["water", "toluene", "ethyl acetate", "methanol"],
    "TIME": ["2 hours", "30 minutes", "3 days"],
    "VESSEL": ["flask", "sealed tube", "beaker"],
}
FILLERS = ["stir", "heat", "the", "mixture", "in", "for", "then", "and", "cool", "it"]
SLOWEST = ("test_cluster.py", "test_builtins.py", "test_samples.py", "test_runtimes.py")


def pytest_collection_modifyitems(items):
    """The long files go first, so that parallel workers end together."""
    items.sort(key=lambda item: item.path.name not in SLOWEST)


def save_tiny_encoder(folder, config_class, **settings):
    words = {word for phrases in WORDS.values() for phrase in phrases for word in phrase.split()}
    letters = string.ascii_lowercase + string.digits
    pieces = {*words, *FILLERS, *letters, *string.punctuation, *(f"##{letter}" for letter in letters)}
    vocabulary = {
        piece: index for index, piece in enumerate(["[CLS]", "[PAD]", "[SEP]", "[UNK]", *sorted(pieces)])
    }
    tokenizer = Tokenizer(models.WordPiece(vocabulary, unk_token="[UNK]"))
    tokenizer.normalizer, tokenizer.pre_tokenizer = (
        normalizers.BertNormalizer(),
        pre_tokenizers.BertPreTokenizer(),
    )
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 0))
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained(folder)
    torch.manual_seed(0)
    config = config_class(vocab_size=len(vocabulary), max_position_embeddings=66, pad_token_id=1, **settings)
    model = transformers.AutoModel.from_config(config)
    model.embeddings.position_embeddings.weight.data *= 0.1  # Random positions would drown the words.
    model.save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session", autouse=True)
def environment(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HANDFUL_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("RAY_worker_niceness", "0")  # Or Ray's workers wait for every other test.
        yield


@pytest.fixture(scope="session")
def tiny_encoders(tmp_path_factory):
    sizes = {"hidden_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}
    families = {
        "bert": transformers.BertConfig,
        "roberta": transformers.RobertaConfig,
        "electra": transformers.ElectraConfig,
    }
    return {
        name: save_tiny_encoder(tmp_path_factory.mktemp(name), config, **sizes)
        for name, config in families.items()
    }


@pytest.fixture(scope="session")
def tiny(tiny_encoders):
    return tiny_encoders["bert"]


@pytest.fixture(scope="session")
def toy():
    """Makes sentences in which a phrase's type follows from its words."""

    def make(count, seed=0):
        draw = random.Random(seed)

        def phrase(label):
            return f"{' '.join(draw.sample(FILLERS, 2))} <{label}>{draw.choice(WORDS[label])}</{label}>"

        return [inline.parse(" ".join(map(phrase, draw.sample([*WORDS], 2))) + ".") for _ in range(count)]

    return make


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def handful(tmp_path, monkeypatch, capsys, tiny):
    """Runs a command line in an empty folder. TINY stands for an encoder."""
    monkeypatch.chdir(tmp_path)

    def run(line):
        capsys.readouterr()
        with pytest.raises(SystemExit) as end:
            main(shlex.split(line.replace("TINY", shlex.quote(tiny))))
        return Result(end.value.code, *capsys.readouterr())

    return run
