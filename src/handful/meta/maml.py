"""MAML and its relatives: learning weights from which a few steps of descent reach any task.

Finn et al. 2017, "Model-agnostic meta-learning"; Nichol et al. 2018 for the first-order forms; Raghu et al.
2020 for adapting the head alone; Antoniou et al. 2019 for learned rates.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any, Literal

import torch
from torch import Tensor, nn
from torch.func import functional_call
from torch.nn.attention import SDPBackend, sdpa_kernel

from handful.errors import HandfulError

Weights = dict[str, Tensor]
Variant = Literal["maml", "fomaml", "reptile"]


@dataclass(frozen=True)
class Adapted:
    """A model with some weights replaced. Call it as you would the model, which is not changed."""

    model: nn.Module
    weights: Weights

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        # Copies of the buffers keep one task's batch statistics out of the next.
        buffers = {name: buffer.clone() for name, buffer in self.model.named_buffers()}
        return functional_call(self.model, (self.weights, buffers), args, kwargs)


Loss = Callable[[Adapted], Tensor]


class MAML(nn.Module):
    def __init__(
        self,
        model: nn.Module,
        *,
        variant: Variant = "maml",
        inner_steps: int = 5,
        inner_rate: float = 0.1,
        learn_rates: bool = False,
        adapt_only: Sequence[str] = (),
    ) -> None:
        """`adapt_only` names the submodules or weights that the inner loop changes; by default, all."""
        super().__init__()
        self.model, self.variant, self.inner_steps = model, variant, inner_steps
        parts = tuple(f"{part}." for part in adapt_only) or ""
        self.names = [n for n, w in model.named_parameters() if w.requires_grad and f"{n}.".startswith(parts)]
        if not self.names:
            raise HandfulError(f"the model has no trainable weights to adapt among {list(adapt_only)}")
        if variant == "reptile" and learn_rates:
            raise HandfulError("Reptile has no query loss from which to learn rates; use maml or fomaml")
        first = model.get_parameter(self.names[0])
        self.log_rates = nn.Parameter(first.new_full([len(self.names)], math.log(inner_rate)), learn_rates)

    def loss(self, support: Loss, query: Loss | None = None) -> Tensor:
        """A task's loss, whose gradient is the meta-gradient. Reptile needs no `query`."""
        adapted = self.adapt(support, differentiable=torch.is_grad_enabled())
        if query is not None and not (self.variant == "reptile" and torch.is_grad_enabled()):
            return query(adapted)
        if self.variant != "reptile":
            raise HandfulError(f"{self.variant} needs a query loss")
        moves = [self.model.get_parameter(name) - weight.detach() for name, weight in adapted.weights.items()]
        return torch.stack([move.square().sum() for move in moves]).sum() / 2

    def adapt(
        self,
        support: Loss,
        *,
        first: Weights | None = None,
        steps: int | None = None,
        differentiable: bool = False,
    ) -> Adapted:
        """Descend the support loss, from the model's weights or from those in `first`.

        Only a differentiable second-order run keeps a graph across steps.
        """
        start: Weights = {name: self.model.get_parameter(name) for name in self.names}
        start |= first or {}
        second_order = differentiable and self.variant == "maml"
        rates = dict(zip(self.names, self.log_rates.exp(), strict=True))
        weights: Weights = dict(start)
        # The sum of the gradients is all that a first-order step needs of the steps before it.
        travelled: dict[str, Tensor | float] = dict.fromkeys(start, 0.0)
        for _ in range(self.inner_steps if steps is None else steps):
            if not second_order:
                weights = {name: weight.detach().requires_grad_() for name, weight in weights.items()}
            with torch.enable_grad(), _plain_kernels() if second_order else nullcontext():
                loss = support(Adapted(self.model, weights))
                slopes = torch.autograd.grad(
                    loss, [*weights.values()], create_graph=second_order, materialize_grads=True
                )
            with torch.set_grad_enabled(differentiable):
                travelled = {name: travelled[name] + slope for name, slope in zip(start, slopes, strict=True)}
                weights = {name: start[name] - rates[name] * travelled[name] for name in start}
        return Adapted(self.model, weights)

    def recall(self, saved: Weights) -> Adapted:
        """The model as it was once adapted. `saved` may hold other things too."""
        return Adapted(self.model, {name: saved[name] for name in self.names})


@contextmanager
def _plain_kernels() -> Iterator[None]:
    """Fused attention and cuDNN's LSTM have no second derivative."""
    with sdpa_kernel(SDPBackend.MATH), torch.backends.cudnn.flags(enabled=False):
        yield
