import tracemalloc
from dataclasses import replace
from itertools import combinations

import evalica
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from mtjury.model import Aspect, Judgment, Scale
from mtjury.stats import bootstrap
from mtjury.stats.correlation import kendall_tau
from mtjury.stats.ranking import ranking
from mtjury.stats.ratings import harshness, mean_ratings, scores_of, segment_means, z_scores
from tests.stats import published

QUALITY = Aspect("quality", Scale(1, 5))


def rated(segment, verifier, system, score):
    return Judgment(segment, verifier, (system,), {"quality": score})


def compared(segment, systems, value):
    return Judgment(segment, "1", tuple(systems), {"preference": value})


def evalica_strengths(judgments):
    rows = [(*j.systems, j.measures["preference"]) for j in judgments]
    rows += [(*pair, 0) for pair in {tuple(sorted(j.systems)) for j in judgments}]
    winners = {1: evalica.Winner.X, 0: evalica.Winner.Draw, -1: evalica.Winner.Y}
    xs, ys, values = zip(*rows, strict=True)
    outcomes = [winners[value] for value in values]
    logs = np.log(evalica.bradley_terry(xs, ys, outcomes, tolerance=1e-12, limit=50_000).scores)
    return dict(logs - logs.mean())


def test_mean_ratings_are_the_published_mqm_scores(data):
    found = mean_ratings(published.ted_mqm(data), Aspect("mqm", Scale(0, 25, True)))
    table = published.rows(data / "ted_mqm_en-de" / "published.csv")
    assert len(found) == len(table) == 14
    for rating, row in zip(found, table, strict=True):
        assert (rating.system, rating.rank) == (row["system"].removesuffix(".A"), int(row["rank"]))
        assert rating.mean.value == pytest.approx(float(row["mqm"]), abs=0.01)
        assert rating.rank_range[0] <= rating.rank <= rating.rank_range[1]
    assert found[0].rank_range[1] < found[-1].rank_range[0]


@pytest.mark.parametrize("name", ["adequacy", "fluency"])
def test_z_scores_are_the_published_ones(data, name):
    judgments, aspect = published.mttt(data), Aspect(name, Scale(0, 100))
    table = published.rows(data / "mttt_fa-en" / f"published_segment_z_{name}.csv")
    expected = {int(row["SEGID"]): float(row["MEANSCORE"]) for row in table}
    [found] = segment_means(z_scores(scores_of(judgments, aspect))).values()
    assert found == pytest.approx(expected, abs=1e-9)
    [rating] = mean_ratings(judgments, aspect)
    assert rating.z == pytest.approx(np.mean(list(expected.values())), abs=1e-9)


@pytest.mark.parametrize("segments", [300, 9000])
def test_a_mean_ratings_interval_is_scipys(segments):
    scores = np.random.default_rng(0).choice([1, 3, 4, 5, 5], segments).tolist()
    # Two verifiers who say the same are worth no more than one.
    judgments = [rated(n, who, "a", score) for n, score in enumerate(scores) for who in "12"]
    [rating] = mean_ratings(judgments, QUALITY)
    oracle = stats.bootstrap((scores,), np.mean, n_resamples=2000, method="percentile", rng=0)
    low, high = oracle.confidence_interval
    assert (rating.mean.low, rating.mean.high) == pytest.approx((low, high), abs=(high - low) / 12)


def test_a_segments_verifiers_are_averaged_first():
    judgments = [rated(1, "1", "a", 5), rated(1, "2", "a", 5), rated(2, "1", "a", 1)]
    [rating] = mean_ratings(judgments, QUALITY)
    assert (rating.mean.value, rating.mean.low) == (3, None)
    assert (rating.segments, rating.judgments) == (2, 3)


def test_a_system_with_few_ratings_could_rank_anywhere():
    judgments = [rated(n, "1", s, x + n % 2) for n in range(50) for s, x in (("a", 3), ("b", 1))]
    found = mean_ratings([*judgments, rated(1, "1", "c", 5)], QUALITY)
    assert [(r.system, r.rank_range) for r in found] == [
        ("c", (1, 3)),
        ("a", (1, 2)),
        ("b", (2, 3)),
    ]


def test_someone_who_never_varies_has_no_z_score():
    [rating] = mean_ratings([rated(n, "1", "a", 4) for n in range(20)], QUALITY)
    assert (rating.mean.value, rating.z) == (4, None)


def test_harshness_is_not_fooled_by_who_got_the_worse_system():
    judgments = [rated(1, "mild", "good", 5), rated(1, "mild", "bad", 3)]
    judgments += [rated(n, "harsh", "good", 4) for n in range(2, 9)]
    assert harshness(judgments, QUALITY) == {"harsh": 1, "mild": -1}
    assert harshness(judgments, replace(QUALITY, scale=Scale(1, 5, True)))["harsh"] == -1
    assert harshness(judgments[:2], QUALITY) == {}


def test_the_ranking_keeps_wmt15s_clusters_in_order(data):
    judgments = published.wmt15(data)
    found = {ranked.system: ranked for ranked in ranking(judgments)}
    text = (data / "wmt15_fin-eng" / "published_trueskill.txt").read_text()
    clusters = [
        [name for name in found if f".{name}.fi-en" in cluster] for cluster in text.split("+" * 10)
    ]
    assert (len(clusters), sum(map(len, clusters))) == (6, 14)
    for higher, lower in combinations(clusters, 2):
        assert max(found[name].rank for name in higher) < min(found[name].rank for name in lower)
    assert found["online-B.0"].rank_range == (1, 1)
    assert found["online-A.0"].rank_range[0] < found["online-A.0"].rank_range[1]
    strengths = {name: ranked.strength for name, ranked in found.items()}
    assert strengths == pytest.approx(evalica_strengths(judgments), abs=1e-6)


@given(
    st.lists(
        st.tuples(st.sampled_from(["ab", "ba", "bc", "cd", "da"]), st.sampled_from([1, 0, -1])),
        max_size=30,
    )
)
def test_strengths_are_evalicas(outcomes):
    outcomes += [("ab", 1), ("bc", 1), ("cd", 1)]
    judgments = [compared(n, *outcome) for n, outcome in enumerate(outcomes)]
    found = {ranked.system: ranked.strength for ranked in ranking(judgments)}
    assert found == pytest.approx(evalica_strengths(judgments), abs=1e-6)


def test_an_unbeaten_system_stays_finite():
    best, _ = ranking([compared(n, "ab", 1) for n in range(5000)])
    assert best.strength == pytest.approx(np.log(5000.5 / 0.5) / 2)


def test_systems_never_linked_get_no_common_rank():
    judgments = [compared(n, pair, 1) for n in range(20) for pair in ("ab", "zy", "yx")]
    assert [(r.system, r.group, r.rank_range) for r in ranking(judgments)] == [
        ("z", 0, (1, 1)),
        ("y", 0, (2, 2)),
        ("x", 0, (3, 3)),
        ("a", 1, (1, 1)),
        ("b", 1, (2, 2)),
    ]


def test_systems_that_always_tie_share_a_rank():
    found = ranking([compared(n, "ab", 0) for n in range(20)])
    assert [(ranked.rank, ranked.rank_range) for ranked in found] == [(1, (1, 2))] * 2


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 3) | st.floats(-9, 9)), max_size=60))
def test_kendalls_tau_is_scipys(points):
    xs, ys = [x for x, _ in points], [y for _, y in points]
    if min(len(set(xs)), len(set(ys))) < 2:
        assert kendall_tau(xs, ys) is None
    else:
        assert kendall_tau(xs, ys) == pytest.approx(stats.kendalltau(xs, ys).statistic)


def test_kendalls_tau_of_many_points():
    xs, noise = np.random.default_rng(0).normal(size=(2, 200_000))
    ys = (xs + noise).round(3)
    assert kendall_tau(xs, ys) == pytest.approx(stats.kendalltau(xs, ys).statistic)


def test_sparse_sums_are_those_of_the_whole_table():
    rng = np.random.default_rng(0)
    blocks, columns = rng.integers(30, size=200), rng.integers(50, size=200)
    weights = rng.integers(3, size=200) / 2
    whole = bootstrap.resampled_sums(bootstrap.table(blocks, columns, weights, 60))
    batches = bootstrap.sparse_sums(blocks, columns, weights, 60, batch=7)
    assert np.array_equal(np.concatenate(list(batches)), whole)


def test_ranking_many_systems_never_holds_every_resample_of_every_pair():
    systems = [f"s{number}" for number in range(80)]
    judgments = [
        Judgment(1 + row % 500, "V", pair, {"preference": 1})
        for row, pair in enumerate(combinations(systems, 2))
    ]
    tracemalloc.start()
    found = ranking(judgments)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert [ranked.system for ranked in found] == systems
    assert peak < 25e6  # That table alone is 50 MB.
