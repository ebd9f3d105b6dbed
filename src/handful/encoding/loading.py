"""Opening a pretrained encoder, from safetensors only and with no code of its own."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from tokenizers import Tokenizer

from handful import hub
from handful.encoding.spec import EncoderSpec
from handful.errors import HandfulError

_FILES = (
    *("config.json", "model.safetensors", "model-*.safetensors", "model.safetensors.index.json"),
    *("tokenizer*.json", "special_tokens_map.json", "added_tokens.json", "vocab.*", "merges.txt", "*.model"),
)
_WEIGHTS = "model*.safetensors"
_LOADING_ERRORS = (OSError, ValueError, KeyError, AttributeError, RuntimeError, SafetensorError)


def load_pretrained(
    spec: EncoderSpec, depths: Sequence[float]
) -> tuple[EncoderSpec, torch.nn.Module, Tokenizer]:
    """The completed spec, the network up to the last layer that is read, and its tokenizer.

    A spec that names no layers reads those at `depths`, which are fractions of the whole.
    """
    import transformers  # Slow to import, and not every model that was made with an encoder runs on one.

    folder, name, revision = _locate(spec)
    try:
        with _quietly():
            config = transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)
            tokenizer: Any = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
            layers = spec.layers or sorted(
                {max(1, round(depth * config.num_hidden_layers)) for depth in depths}
            )
            config.num_hidden_layers, config.use_cache = max(layers), False
            network, report = transformers.AutoModel.from_pretrained(
                folder,
                config=config,
                dtype=torch.float32,
                use_safetensors=True,
                trust_remote_code=False,
                output_loading_info=True,
            )
    except _LOADING_ERRORS as error:
        reason = str(error).strip().partition("\n")[0]
        raise HandfulError(f"cannot be loaded as an encoder: {reason}", where=spec.name) from None
    unused = ("pooler.", "decoder.")
    if missing := sorted(key for key in report["missing_keys"] if not key.startswith(unused)):
        raise HandfulError(f"the encoder has no weights for {missing[0]}; use a whole one", where=spec.name)

    # Two positions are kept back, as RoBERTa's family counts them from 2.
    positions = getattr(config, "max_position_embeddings", spec.max_tokens + 2)
    reach = tokenizer.model_max_length if tokenizer.model_max_length <= positions else positions - 2
    known = {
        "name": name,
        "revision": revision,
        "layers": (*layers,),
        "max_tokens": min(spec.max_tokens, reach),
    }
    network = network.get_encoder() if config.is_encoder_decoder else network
    return spec.model_copy(update=known), network.eval().requires_grad_(False), tokenizer.backend_tokenizer


def load_generator(name: str) -> tuple[torch.nn.Module, Any]:
    """An encoder with its decoder, and their tokenizer."""
    import transformers

    folder, _, _ = _locate(EncoderSpec(name=name))
    try:
        with _quietly():
            tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
            network = transformers.AutoModelForSeq2SeqLM.from_pretrained(
                folder, dtype=torch.float32, use_safetensors=True, trust_remote_code=False
            )
    except _LOADING_ERRORS as error:
        reason = str(error).strip().partition("\n")[0]
        raise HandfulError(f"cannot be loaded as a model like T5: {reason}", where=name) from None
    return network.eval().requires_grad_(False), tokenizer


def _locate(spec: EncoderSpec) -> tuple[Path, str, str]:
    """The encoder's folder, and the name and revision by which to find the same one again."""
    folder = Path(spec.name).expanduser()
    if not folder.is_dir():
        if folder.is_absolute() or spec.name.startswith("."):
            raise HandfulError("there is no encoder folder here; check the path", where=spec.name)
        folder = hub.fetch(spec.name, revision=spec.revision, files=_FILES, needed=("config.json", _WEIGHTS))
        return folder, spec.name, folder.name
    digest = hashlib.sha256()
    for file in sorted(folder.glob(_WEIGHTS)):
        with file.open("rb") as weights:
            digest.update(hashlib.file_digest(weights, "sha256").digest())
    if spec.revision not in (None, digest.hexdigest()):
        raise HandfulError(
            "is not the encoder that the model was made with; restore it or fit again", where=folder
        )
    return folder, str(folder.resolve()), digest.hexdigest()


@contextmanager
def _quietly() -> Iterator[None]:
    """Hide the report of unused weights, which is expected: the top layers and any task head are left out."""
    import transformers

    logging: Any = transformers.logging
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()
