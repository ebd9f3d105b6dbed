"""How a training command saves its model, and where it keeps its checkpoints until then."""

import logging
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Protocol, TypeVar

from handful.errors import HandfulError

log = logging.getLogger(__name__)


class _Saves(Protocol):
    def save(self, folder: Path) -> None: ...


Trained = TypeVar("Trained", bound=_Saves)


def train_and_save(what: str, output: Path, train: Callable[[Path], Trained]) -> Trained:
    """`train` is given a folder for its checkpoints, once it is sure that `output` can be written."""
    from handful.meta.checkpoints import remove_checkpoints
    from handful.meta.team import Team
    from handful.store import check_target

    check_target(output)
    checkpoints = Path(f"{output.resolve()}.checkpoints")
    model = train(checkpoints)
    if Team.launched().leads:
        model.save(output)
        log.info("Saved the %s in %s", what, output)
        with suppress(OSError):
            remove_checkpoints(checkpoints)
    return model


def check_not_the_source(output: Path, model: str) -> None:
    if output.resolve() == Path(model).resolve():
        raise HandfulError("is the model to be read, so it is kept; name another folder", where=output)
