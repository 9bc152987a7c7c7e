"""Corpus scores from stored statistics and outside scores, with intervals and paired tests."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from mtjury.metrics import bootstrap, ter
from mtjury.metrics.formulas import FORMULAS, Floats, mean, total
from mtjury.metrics.results import MetricResult, left_out_note, no_reference_note
from mtjury.metrics.scoring import read_scoring
from mtjury.metrics.statistics import HAS_TER, REFERENCES, unpack
from mtjury.model import OutsideScores, Segment


@dataclass(frozen=True, slots=True)
class _Metric:
    """A metric of either kind, ready to be summed."""

    name: str
    label: str
    lower_is_better: bool
    signature: str
    scored: NDArray[np.bool_]  # For each segment, whether all systems have it.
    terms: Mapping[str, Floats]  # By system, a row for each scored segment.
    score: Callable[[Floats], Floats]
    segment_score: Callable[[Floats], Floats]
    notes: Sequence[str]


def score_systems(
    scoring: str,
    segments: Sequence[Segment],
    statistics: Mapping[str, Sequence[bytes]],
    outside: Sequence[OutsideScores] = (),
) -> tuple[MetricResult, ...]:
    """Every metric that has something to score. Each system's statistics follow `segments`.

    A segment that a metric lacks for one system is left out for all, so that they stay comparable.
    """
    numbers = np.array([segment.number for segment in segments], dtype=np.int64)
    metrics = list(_built_in(scoring, numbers, statistics))
    metrics += _attached(numbers, outside, taken={metric.name for metric in metrics})
    tables = [table for metric in metrics for table in metric.terms.values()]
    sums = iter(bootstrap.resampled_sums(tables))
    return tuple(
        _result(metric, numbers, {system: metric.score(next(sums)) for system in metric.terms})
        for metric in metrics
    )


def _built_in(
    stored: str, numbers: NDArray[np.int64], statistics: Mapping[str, Sequence[bytes]]
) -> Iterator[_Metric]:
    counts = {system: unpack(packed) for system, packed in statistics.items() if any(packed)}
    if not counts:
        return
    if any(len(rows) != len(numbers) for rows in counts.values()):
        raise ValueError("Each system needs statistics for exactly the segments given.")
    scoring = read_scoring(stored)
    references = np.min([rows[:, REFERENCES] for rows in counts.values()], axis=0)
    has_reference = references > 0
    has_ter = np.min([rows[:, HAS_TER] for rows in counts.values()], axis=0) > 0
    unreferenced = no_reference_note(numbers[~has_reference].tolist())
    too_long = left_out_note(
        "TER leaves out",
        numbers[has_reference & ~has_ter].tolist(),
        f"over {ter.MOST_WORDS:,} words",
    )
    for name, formula in FORMULAS.items():
        scored = has_ter if name == "TER" else has_reference
        if not scored.any():
            continue
        fewest, most = references[scored].min(), references[scored].max()
        # Where TER has no result to carry its note, the others do.
        explains_ter = name == "TER" or not has_ter.any()
        yield _Metric(
            name,
            scoring.label(name),
            formula.lower_is_better,
            scoring.signature(name, int(most) if fewest == most else "var"),
            scored,
            {system: formula.terms(rows[scored]) for system, rows in counts.items()},
            formula.score,
            formula.segment_score,
            [*unreferenced, *(too_long if explains_ter else []), *scoring.notes(name)],
        )


def _attached(
    numbers: NDArray[np.int64], outside: Sequence[OutsideScores], taken: set[str]
) -> Iterator[_Metric]:
    """Outside metrics. A system's score is the mean over segments."""
    for metric in dict.fromkeys(scores.metric for scores in outside):
        given = [scores for scores in outside if scores.metric == metric]
        columns = {
            scores.system: np.array([scores.scores.get(n, math.nan) for n in numbers.tolist()])
            for scores in given
        }
        columns = {system: row for system, row in columns.items() if np.isfinite(row).any()}
        scored = np.asarray(np.isfinite(list(columns.values())).all(axis=0))
        if not columns or not scored.any():
            continue
        name = f"{metric} (attached)" if metric in taken else metric
        ones = np.ones(np.count_nonzero(scored))
        yield _Metric(
            name,
            name,
            given[-1].lower_is_better,
            "",
            scored,
            {system: np.column_stack([row[scored], ones]) for system, row in columns.items()},
            mean,
            mean,
            left_out_note(
                f"{name} leaves out", numbers[~scored].tolist(), "not every system has a score"
            ),
        )


def _result(
    metric: _Metric, numbers: NDArray[np.int64], resampled: Mapping[str, Floats]
) -> MetricResult:
    terms = metric.terms
    scores = {system: float(metric.score(total(rows)[None])[0]) for system, rows in terms.items()}
    p_values = {}
    for a, b in combinations(terms, 2):
        differing = int(np.count_nonzero((terms[a] != terms[b]).any(axis=1)))
        p_values[a, b] = p_values[b, a] = bootstrap.p_value(
            scores[a] - scores[b], resampled[a] - resampled[b], differing
        )
    scored_numbers = numbers[metric.scored].tolist()
    return MetricResult(
        name=metric.name,
        label=metric.label,
        lower_is_better=metric.lower_is_better,
        signature=metric.signature,
        scores=scores,
        intervals={system: bootstrap.interval(drawn) for system, drawn in resampled.items()},
        p_values=p_values,
        segment_scores={
            system: dict(zip(scored_numbers, metric.segment_score(rows).tolist(), strict=True))
            for system, rows in terms.items()
        },
        left_out=tuple(numbers[~metric.scored].tolist()),
        notes=tuple(metric.notes),
    )
