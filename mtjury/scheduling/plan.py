"""What is fixed before anyone judges: the order, the verifiers an item gets, the sides."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from mtjury.model import Design, Pair, Rules


def serving_order(segments: Sequence[int], seed: int) -> list[int]:
    order = list(segments)
    random.Random(seed).shuffle(order)
    return order


def verifiers_wanted(rules: Rules, position: int) -> int:
    return rules.verifiers_per_item or (2 if position % 10 == 9 else 1)


def lineups_for(design: Design) -> list[tuple[str, ...]]:
    if design.is_pairwise:
        return [(pair.a, pair.b) for pair in design.pairs]
    return [design.system_names]


def arrange(
    design: Design, systems: Sequence[str], seed: str, drawn: int
) -> tuple[tuple[str, ...], ...]:
    """A task's items for one verifier, who has had `drawn` tasks of these systems before."""
    if not design.is_pairwise:
        shuffled = random.Random(f"{seed} {drawn}").sample(systems, len(systems))
        return tuple((system,) for system in shuffled)
    # Each block of four shows each system first twice, in an order that nobody can count on.
    block, place = divmod(drawn, 4)
    swapped = random.Random(f"{seed} {block}").sample([True, True, False, False], 4)[place]
    return (tuple(reversed(systems)) if swapped else tuple(systems),)


@dataclass(frozen=True, slots=True)
class Workload:
    pairs: tuple[Pair, ...]  # With their counts of identical segments.
    items: int  # The most judgments that the plan asks for.


def workload(
    design: Design, rules: Rules, positions: Sequence[int], looks: Mapping[str, Sequence[int]]
) -> Workload:
    """`looks` has, for each system and position, a number that is equal for equal texts."""
    columns = {name: np.asarray(looks[name], dtype=np.int64) for name in design.system_names}
    wanted = np.array([verifiers_wanted(rules, position) for position in positions], dtype=np.int64)
    if not design.is_pairwise:
        in_order = np.sort(np.stack(list(columns.values())), axis=0)
        distinct = 1 + (np.diff(in_order, axis=0) != 0).sum(axis=0)
        pairs = [replace(pair, segments=len(positions)) for pair in design.pairs]
        return Workload(tuple(pairs), int(distinct @ wanted))
    pairs, items = [], 0
    for pair in design.pairs:
        differ = columns[pair.a] != columns[pair.b]
        pairs.append(replace(pair, identical=int((~differ).sum()), segments=len(positions)))
        items += int(wanted[differ].sum())
    return Workload(tuple(pairs), items)
