"""What the commands that run over many files share: workers, resuming and bad records."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from typer import Exit

from handful.errors import HandfulError
from handful.formats.writing import check_not_an_input
from handful.running import Job
from handful.running.rejects import Rejects, is_list_of_rejects

log = logging.getLogger(__name__)

SOME_SET_ASIDE = 3


@contextmanager
def job_for(
    output: Path | None, inputs: Sequence[str], workers: int | None, address: str | None, rejects: Path | None
) -> Iterator[tuple[Job, Rejects | None]]:
    """The block writes the output. Until it has, the results so far are kept beside it."""
    check_not_an_input(output, inputs)
    if output and (str(output) == "-" or (output.exists() and not (output.is_file() or output.is_dir()))):
        output = None
    journal = _beside(output, ".{}.resume")
    job = Job(workers=workers, address=address, journal=journal)
    usual = _beside(output, "{}.rejected") if job.uses_ray and not rejects else None
    check_not_an_input(rejects := rejects or usual, inputs)
    if rejects and output and rejects.resolve() == output.resolve():
        raise HandfulError("is also the output; name another file for the rejects", where=rejects)
    if rejects and rejects.is_file() and not is_list_of_rejects(rejects):
        raise HandfulError(
            "exists and is no list of rejects, so it is kept; name another file", where=rejects
        )
    set_aside = Rejects(rejects) if rejects else None
    yield job, set_aside

    if journal:
        journal.unlink(missing_ok=True)
    if set_aside and set_aside.count:
        log.warning("Records that could not be read: %d. They are in %s", set_aside.count, rejects)
        raise Exit(SOME_SET_ASIDE)
    if rejects and rejects.is_file():
        rejects.unlink()  # It lists an earlier run's.


def _beside(output: Path | None, pattern: str) -> Path | None:
    return output and output.resolve().with_name(pattern.format(output.resolve().name))
