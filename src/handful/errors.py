"""The one error that a user is meant to see."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager


class HandfulError(Exception):
    """Something that the user can put right. The message gives the bad value and the remedy.

    `where` is a file, or `file:line`.
    """

    def __init__(self, message: str, *, where: object = None) -> None:
        super().__init__(f"{where}: {message}" if where else message)
        self.message, self.where = message, str(where) if where else None


def unwritable(error: Exception, where: object) -> HandfulError:
    reason = getattr(error, "strerror", None) or error
    return HandfulError(
        f"cannot be written ({reason}); make room or name another place, and run this again", where=where
    )


@contextmanager
def needs_extra(name: str) -> Iterator[None]:
    """Around the imports of what an extra installs."""
    try:
        yield
    except ImportError as error:
        raise HandfulError(f"this needs the {name} extra ({error}); {_how_to_install(name)}") from None


def _how_to_install(extra: str) -> str:
    """The name `handful` is given only to a pip that has the package, and so will not look it up on PyPI."""
    from importlib.metadata import distributions

    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    if any(distributions(name="handful")):
        return f'run: {python} -m pip install "handful[{extra}]"'
    return f'in Handful\'s folder, run: {python} -m pip install ".[{extra}]"'
