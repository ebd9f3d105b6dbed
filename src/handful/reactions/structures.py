"""SMILES for systematic names, from OPSIN (Lowe et al. 2011), which runs on this machine."""

import os
import shutil
import subprocess
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from handful.encoding.batching import pools
from handful.errors import HandfulError
from handful.reactions.record import Compound, Reaction

_DEBIAN_JAR = "/usr/share/java/opsin-cli.jar"
_AT_ONCE = 1000  # Reactions, as Java takes a second or two to start.


def with_structures(reactions: Iterable[Reaction]) -> Iterator[Reaction]:
    """A name that OPSIN cannot read gets none."""
    command = _command()
    for pool in pools(reactions, lambda _: 1, _AT_ONCE):
        groups = (
            group for r in pool for group in ([r.product], r.starting_materials, r.reagents, r.solvents)
        )
        names = sorted(
            {compound.name for group in groups for compound in group if compound and compound.name}
        )
        known = dict(zip(names, _run(command, names), strict=True))
        for reaction in pool:
            yield replace(
                reaction,
                product=reaction.product and _drawn([reaction.product], known)[0],
                starting_materials=_drawn(reaction.starting_materials, known),
                reagents=_drawn(reaction.reagents, known),
                solvents=_drawn(reaction.solvents, known),
            )


def _drawn(compounds: Sequence[Compound], known: Mapping[str, str]) -> tuple[Compound, ...]:
    return tuple(replace(compound, smiles=known.get(compound.name or "") or None) for compound in compounds)


def _command() -> list[str]:
    jar = Path(os.environ.get("OPSIN_JAR") or _DEBIAN_JAR)
    if not (jar.is_file() and shutil.which("java")):
        raise HandfulError(
            "SMILES need Java and OPSIN; install libopsin-java, or set OPSIN_JAR to OPSIN's command-line jar"
        )
    return ["java", "-jar", str(jar.absolute()), "-osmi"]


def _run(command: Sequence[str], names: Sequence[str]) -> list[str]:
    lines = "".join(f"{name}\n" for name in names)
    done = subprocess.run(command, input=lines, capture_output=True, encoding="utf-8", errors="replace")
    if done.returncode or len(done.stdout.splitlines()) != len(names):
        raise HandfulError(f"OPSIN failed: {done.stderr.strip()[:200]}; check its installation")
    return done.stdout.splitlines()
