"""Wrong merges, missed links and holds over a simulated population, beside an eager resolver.

python benchmarks/identity.py [--people 10000] [--namesakes 0.02] [--store postgresql://...]

A missed link is "signed in" if both that visit and an earlier one had a verified signal. Holds are
visitors with a review. The rates in `population` and `visit` are assumptions.
"""

import argparse
import random
import secrets
import tempfile
from collections import defaultdict
from dataclasses import dataclass

import ownmem
from ownmem import Signal

GIVEN_NAMES, SURNAMES = 300, 1000
HOUSEHOLD_SIZES = {1: 30, 2: 33, 3: 16, 4: 14, 5: 7}


@dataclass
class Person:
    number: int
    name: str
    devices: list[str]
    household: list[int]
    proofs: list[Signal]  # none, for someone who never signs in


def email(number):
    return f"person{number}@example.com"


def common(chooser, count):
    """Zipf's law: the nth name is n times rarer than the first."""
    return chooser.choices(range(count), [1 / rank for rank in range(1, count + 1)])[0]


def population(chooser, size, namesakes):
    people = []
    while len(people) < size:
        [members] = chooser.choices(list(HOUSEHOLD_SIZES), HOUSEHOLD_SIZES.values())
        household = list(range(len(people), min(size, len(people) + members)))
        surname, given = common(chooser, SURNAMES), []
        for number in household:
            while (first := common(chooser, GIVEN_NAMES)) in given:
                pass
            given.append(given[0] if chooser.random() < namesakes and given else first)
            devices = [f"home-{household[0]}"] + [f"own-{number}"] * (chooser.random() < 0.8)
            proofs = []
            if chooser.random() < 0.7:
                proofs.append(Signal.email(email(number), verified=True))
                if chooser.random() < 0.3:
                    proofs.append(Signal.phone(f"+1555{number:07}", verified=True))
                if chooser.random() < 0.3:
                    proofs.append(Signal.sso("example", f"user-{number}", verified=True))
            name = f"Given{given[-1]} Surname{surname}"
            people.append(Person(number, name, devices, household, proofs))
    return people


def visit(chooser, person, size):
    device = chooser.choice(person.devices)
    if chooser.random() < 0.1:  # cleared cookies
        device = f"fresh-{chooser.getrandbits(64)}"
    signals = [Signal.device(device)]
    if person.proofs and chooser.random() < 0.7:
        shown = chooser.sample(person.proofs, chooser.randint(1, len(person.proofs)))
        return [*signals, Signal.name(person.name), *shown]
    if chooser.random() < 0.2:
        return signals
    signals.append(Signal.name(person.name))
    if chooser.random() < 0.6:
        own, borrowed = person.number, chooser.choice(person.household)
        [whose] = chooser.choices([own, borrowed, chooser.randrange(size)], [85, 10, 5])
        signals.append(Signal.email(email(whose)))
    return signals


def eager(visits):
    """Links on the first signal seen before, trying verified ones first. It ignores names."""
    seen = {}
    for number, signals in enumerate(visits):
        ordered = sorted(signals, key=lambda signal: (not signal.verified, signal.kind == "device"))
        keys = [(signal.kind, signal.value) for signal in ordered if signal.kind != "name"]
        owner = next((seen[key] for key in keys if key in seen), number)
        for key in keys:
            seen.setdefault(key, owner)
        yield owner


def report(label, visitors, visits, owners, holds):
    users, known, signed_in = defaultdict(set), set(), set()
    wrong = missed = missed_signed_in = 0
    for person, signals, owner in zip(visitors, visits, owners, strict=True):
        is_signed_in = any(signal.verified for signal in signals)
        wrong += bool(users[owner] - {person})
        if person in known and person not in users[owner]:
            missed += 1
            missed_signed_in += is_signed_in and person in signed_in
        users[owner].add(person)
        known.add(person)
        if is_signed_in:
            signed_in.add(person)
    print(f"{label:8}{wrong:14,}{missed:14,}{missed_signed_in:17,}{holds:8,}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--namesakes", type=float, default=0, help="the share of housemates who use another's name"
    )
    parser.add_argument("--store", help="an empty store; by default a temporary folder")
    options = parser.parse_args()
    chooser = random.Random(options.seed)
    people = population(chooser, options.people, options.namesakes)
    visitors = [person.number for person in people for _ in range(chooser.randint(1, 6))]
    chooser.shuffle(visitors)
    visits = [visit(chooser, people[number], len(people)) for number in visitors]
    with (
        tempfile.TemporaryDirectory() as folder,
        ownmem.open(options.store or folder, identity_key=secrets.token_urlsafe()) as engine,
    ):
        owners = [engine.identities.resolve(signals).owner_id for signals in visits]
        holds = len({review.visitor_id for review in engine.identities.reviews()})
    print(f"{len(people):,} people, {len(visits):,} visits")
    print(f"{'':8}{'wrong merges':>14}{'missed links':>14}{'...signed in':>17}{'holds':>8}")
    report("ownmem", visitors, visits, owners, holds)
    report("eager", visitors, visits, eager(visits), 0)


if __name__ == "__main__":
    main()
