"""Intervals and paired tests from resampled segments, as sacrebleu's --paired-bs makes them."""

from collections.abc import Iterator, Sequence

import numpy as np

from mtjury.metrics.formulas import Floats

RESAMPLES = 1000
SEED = 12345  # sacrebleu's, so that both draw the same segments.
_DRAWS_AT_ONCE = 2_000_000


def resampled_sums(tables: Sequence[Floats]) -> list[Floats]:
    """For each table with a row a segment, its sums in every resample.

    Tables of the same length get the same draws: that is what pairs the systems.
    """
    sums = [np.empty((RESAMPLES, table.shape[1])) for table in tables]
    for segments in {len(table) for table in tables}:
        for resamples, times_drawn in _draws(segments):
            for table, table_sums in zip(tables, sums, strict=True):
                if len(table) == segments:
                    table_sums[resamples] = times_drawn @ table
    return sums


def _draws(segments: int) -> Iterator[tuple[slice, Floats]]:
    """How often each segment is drawn, for a few resamples at a time to bound the memory."""
    rng = np.random.default_rng(SEED)
    batch = np.empty((min(RESAMPLES, _DRAWS_AT_ONCE // segments + 1), segments))
    for first in range(0, RESAMPLES, len(batch)):
        times_drawn = batch[: RESAMPLES - first]
        for row in times_drawn:
            row[:] = np.bincount(rng.integers(segments, size=segments), minlength=segments)
        yield slice(first, first + len(times_drawn)), times_drawn


def interval(scores: Floats) -> tuple[float, float]:
    """The middle 95% of the resampled scores."""
    ordered, tail = np.sort(scores), len(scores) // 40
    return float(ordered[tail]), float(ordered[-tail - 1])


def p_value(difference: float, resampled_differences: Floats, differing_segments: int) -> float:
    """How often resampling moves the gap between two systems by as much as the gap itself."""
    gaps = np.abs(resampled_differences)
    as_large = np.count_nonzero(gaps - gaps.mean() > abs(difference))
    # With few differing segments the resamples hardly vary, and even a system against itself would
    # get 0.001. The chance that all of them fall to one side by luck is a floor for any test.
    return max(float(as_large + 1) / (len(gaps) + 1), 0.5**differing_segments)
