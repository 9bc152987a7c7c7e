"""A ranking from pairwise judgments, by the Bradley–Terry model."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from mtjury.model import PREFERENCE, Judgment
from mtjury.stats import bootstrap
from mtjury.stats.betting import Floats
from mtjury.stats.bootstrap import Ints

_BATCH = 100  # Resamples fitted at a time, which bounds memory with many systems.


@dataclass(frozen=True, slots=True)
class RankedSystem:
    system: str
    group: int  # From 0, largest first. Groups were never compared, so their ranks are apart.
    rank: int
    rank_range: tuple[int, int]
    strength: float  # The logarithm; a group's add up to 0.


def ranking(judgments: Iterable[Judgment]) -> tuple[RankedSystem, ...]:
    """Every system that was compared, by group and then best first."""
    judgments = list(judgments)
    if not judgments:
        return ()
    systems = sorted({system for judgment in judgments for system in judgment.systems})
    index = {system: number for number, system in enumerate(systems)}
    firsts, seconds = (np.array([index[j.systems[side]] for j in judgments]) for side in (0, 1))
    segments = np.array([judgment.segment for judgment in judgments])
    won = (np.array([judgment.measures[PREFERENCE.name] for judgment in judgments]) + 1) / 2
    found = []
    for group, members in enumerate(_linked_groups(firsts, seconds, len(systems))):
        rows = np.isin(firsts, members)
        sides = np.searchsorted(members, firsts[rows]), np.searchsorted(members, seconds[rows])
        strengths, ranks = _rank_group(segments[rows], *sides, won[rows], len(members))
        found += [
            RankedSystem(systems[member], group, *rank, round(float(strength), 10) + 0.0)
            for member, rank, strength in zip(members, ranks, strengths, strict=True)
        ]
    return tuple(sorted(found, key=lambda ranked: (ranked.group, ranked.rank)))


def _linked_groups(firsts: Ints, seconds: Ints, size: int) -> list[Ints]:
    labels = np.arange(size)
    for link in np.unique(firsts * size + seconds):
        lower, higher = sorted(labels[[link // size, link % size]])
        labels[labels == higher] = lower
    return sorted((np.flatnonzero(labels == n) for n in np.unique(labels)), key=len, reverse=True)


def _rank_group(
    segments: Ints, firsts: Ints, seconds: Ints, won: Floats, size: int
) -> tuple[Floats, list[tuple[int, tuple[int, int]]]]:
    # Each judgment is a share of a win each way.
    winners, losers = np.append(firsts, seconds), np.append(seconds, firsts)
    cells, columns = np.unique(winners * size + losers, return_inverse=True)
    blocks = np.tile(bootstrap.blocks_of(segments), 2)
    wins = bootstrap.table(blocks, columns, np.append(won, 1 - won), len(cells))
    [strengths] = _fit(wins.sum(axis=0, keepdims=True), cells, np.zeros(size))
    sums = bootstrap.resampled_sums(wins)
    resampled = np.concatenate(
        [_fit(sums[at : at + _BATCH], cells, strengths) for at in range(0, len(sums), _BATCH)]
    )
    seen = np.bincount(np.unique(blocks * size + winners) % size)
    return strengths, bootstrap.ranks_and_ranges(strengths, resampled, seen)


def _fit(win_counts: Floats, cells: Ints, start: Floats) -> Floats:
    """Log strengths for each row of counts, by Newton's method."""
    size = len(start)
    wins = np.zeros((len(win_counts), size, size))
    # Half a win each way keeps an unbeaten system finite.
    wins[:, cells // size, cells % size] = win_counts + 0.5
    games = wins + wins.transpose(0, 2, 1)
    strengths = np.tile(start, (len(wins), 1))
    for _ in range(500):
        chances = (1 + np.tanh((strengths[:, :, None] - strengths[:, None, :]) / 2)) / 2
        gradient = (wins - games * chances).sum(axis=2)
        weights = games * chances * (1 - chances)
        # Adding a constant pins the strengths' sum, which the model leaves free.
        curvature = np.eye(size) * weights.sum(axis=2, keepdims=True) - weights + 1
        step = np.linalg.solve(curvature, gradient[:, :, None])[:, :, 0]
        longest = np.abs(step).max(axis=1, keepdims=True)
        strengths += step / np.maximum(1, 2 * longest)
        if longest.max() < 1e-7:
            break
    return strengths
