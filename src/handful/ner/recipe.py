"""The settings of a training run, and what each method takes them to be."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from handful.encoding.spec import DEFAULT_ENCODER, EncoderSpec, Tuning
from handful.errors import HandfulError
from handful.store import checked
from handful.words import WordRule

THESIS_ENCODER = "google-bert/bert-base-uncased"
STUDENT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
SPREAD_DEPTHS = (0.5, 0.75, 0.92)  # A frozen encoder's last layer is given over to its pretraining task.

Kind = Literal["linear", "recurrent", "binary", "few-shot"]  # Of a tagger's head.


class Recipe(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    method: str
    head: Literal["linear", "bilstm"] = "linear"
    encoder: str = DEFAULT_ENCODER
    depths: tuple[float, ...] = SPREAD_DEPTHS  # The layers that the head reads, as fractions of the whole.
    words: WordRule = "plain"
    max_tokens: int = Field(default=512, ge=32)
    by_sentence: bool = False

    tune: Literal["frozen", "lora", "top"] = "frozen"
    tune_layers: int | None = Field(default=None, ge=1)
    rank: int = Field(default=40, ge=1)

    steps: int = Field(ge=0)
    batches: int | None = Field(default=None, ge=1)  # In a step. By default, one for each process.
    batch_tokens: int = Field(default=512, ge=1)  # Of supervised training.
    rate: float = Field(default=1e-3, gt=0)  # Of the head.
    encoder_rate: float | None = Field(default=None, gt=0)
    seed: int = Field(default=0, ge=0)
    hold_out: tuple[str, ...] = ()

    # Of episodes and inner loops.
    shots: int = Field(default=5, ge=1)
    tasks: int = Field(default=5, ge=1)
    inner_steps: int = Field(default=5, ge=1)
    inner_rate: float = Field(default=0.1, gt=0)
    learn_rates: bool = False
    head_only: bool = False
    class_weights: bool = False
    clusters: int = Field(default=1, ge=1)  # Of tasks, for matching.

    @classmethod
    def of(cls, method: str, **changes: Any) -> "Recipe":
        """A method's recipe with some settings changed. `None` changes nothing."""
        if method not in _RECIPES:
            raise HandfulError(f"there is no method {method!r}; choose from {', '.join(META_METHODS)}")
        return _RECIPES[method].but(**changes)

    def but(self, **changes: Any) -> "Recipe":
        return checked(Recipe, changes, self.model_dump())

    @property
    def kind(self) -> Kind:
        """Of the start that the method makes."""
        if self.method in _FEW_SHOT_METHODS:
            return "few-shot"
        return "linear" if self.method in ("ridge", "multitask") else "binary"

    @property
    def has_inner_loop(self) -> bool:
        return self.kind == "binary" or "inner_rate" in _FEW_SHOT_METHODS.get(self.method, {})

    @property
    def spec(self) -> EncoderSpec:
        return EncoderSpec(
            name=self.encoder, words=self.words, max_tokens=self.max_tokens, by_sentence=self.by_sentence
        )

    @property
    def tuning(self) -> Tuning:
        return Tuning(kind=self.tune, layers=self.tune_layers, rank=self.rank)

    @property
    def encoder_rates(self) -> dict[str, float]:
        """LoRA's second factor starts at zero, and gains from a higher rate (Hayou et al. 2024)."""
        rate = self.encoder_rate or (2e-4 if self.tune == "lora" else 5e-5)
        return {"lora_B": 4 * rate, "encoder.network": rate}


_RIDGE = Recipe(
    method="ridge",
    depths=(0.5, 0.67, 0.83, 1),
    max_tokens=384,
    tune="lora",
    steps=1000,
    rate=1e-2,
)
_THESIS = Recipe(
    method="maml-bilstm", head="bilstm", encoder=THESIS_ENCODER, depths=(1,), by_sentence=True, steps=100
)
_MAML = Recipe(
    method="maml",
    by_sentence=True,
    steps=100,
    inner_steps=10,
    inner_rate=1.0,
    learn_rates=True,
    class_weights=True,
)
# These read and tune the encoder as `ridge` does, so that they differ from it in their method alone.
_FEW_SHOT = _RIDGE.but(by_sentence=True, rate=1e-3)
_FEW_SHOT_METHODS: dict[str, dict[str, Any]] = {
    "prototypical": {},
    "matching": {},
    "siamese": {"rate": 3e-4},
    "nnshot": {"rate": 5e-2},
    "structshot": {"rate": 5e-2},
    "leopard": {"rate": 2e-4, "inner_steps": 7, "inner_rate": 0.1},
    "decomposed": {"inner_steps": 10, "inner_rate": 1.0, "learn_rates": True},
    "proto-reptile": {"rate": 2e-4, "inner_steps": 5, "inner_rate": 0.1},
    "qa": {"inner_steps": 30, "inner_rate": 2.0},
}
_RECIPES = {
    recipe.method: recipe
    for recipe in (
        _RIDGE,
        _RIDGE.but(method="multitask"),
        _THESIS,
        _MAML,
        _MAML.but(method="fomaml"),
        _MAML.but(method="reptile", learn_rates=False),
        *(_FEW_SHOT.but(method=method, **own) for method, own in _FEW_SHOT_METHODS.items()),
        Recipe(
            method="supervised",
            head="bilstm",
            encoder=THESIS_ENCODER,
            depths=(1,),
            tune="top",
            steps=1000,
            rate=3e-3,
        ),
        Recipe(method="thorough", tune="lora", steps=0, rate=2e-3, encoder_rate=1e-4),
        Recipe(
            method="distil",
            encoder=STUDENT_ENCODER,
            depths=(0.67,),
            max_tokens=256,
            tune="top",
            steps=0,
            batch_tokens=4096,
            rate=1e-2,
            encoder_rate=3e-4,
        ),
    )
}
META_METHODS = tuple(method for method in _RECIPES if method not in ("supervised", "thorough", "distil"))
