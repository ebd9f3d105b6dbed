import random

import pytest


@pytest.fixture(scope="session")
def world():
    """Each rare relation repeats a path of the common ones, from people of its own."""
    draw = random.Random(0)
    people = [f"person:p{n}" for n in range(150)]
    home = {person: f"city:c{draw.randrange(30)}" for person in people}
    work = {person: f"city:c{draw.randrange(30)}" for person in people}
    land = {f"city:c{n}": f"land:l{n % 12}" for n in range(30)}
    facts = {"lives": home, "works": work, "lies": land}
    triples = [(head, name, tail) for name, pairs in facts.items() for head, tail in pairs.items()]
    for n in range(10):
        city = (home, work)[n % 2]
        tails = {person: land[city[person]] if n % 3 else city[person] for person in draw.sample(people, 12)}
        triples += [(person, f"rare{n}", tail) for person, tail in tails.items()]
    return triples
