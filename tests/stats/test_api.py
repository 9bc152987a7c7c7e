import doctest
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mtjury

MANUAL = Path(__file__).parents[2] / "docs" / "python-api.md"
ROW = (1, "Verifier 1", "x", "y", "a")


def test_the_manuals_examples_run():
    for result in (doctest.testfile(str(MANUAL), False, encoding="utf-8"), doctest.testmod(mtjury)):
        assert result.attempted and not result.failed


def test_every_public_name_is_in_the_manual():
    text = MANUAL.read_text(encoding="utf-8")
    assert all(f"`{name}`" in text and getattr(mtjury, name) for name in dir(mtjury))
    assert not hasattr(mtjury, "pair_verdict")


def test_importing_the_package_loads_nothing_else():
    script = "import sys; old = {*sys.modules}; import mtjury; print({*sys.modules} - old)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "{'mtjury'}\n"


def test_a_table_from_pandas(data):
    frame = pd.read_csv(data / "wmt15_fin-eng" / "judgments.csv")
    assert mtjury.rank(frame.itertuples(index=False))[0].system == "online-B.0"


def test_arrays_and_words_are_the_same_values():
    assert mtjury.verdict(np.array([1, 0, -1, 1])) == mtjury.verdict(["A", " tie", "b", "a"])


def test_identical_segments_shrink_the_lead():
    assert mtjury.verdict([1, 0] * 50, identical=40).lead.value == pytest.approx(30)


def test_ratings_are_compared_in_the_scales_units():
    rows = [(f"s{n}", 1, name, cost) for n in range(200) for name, cost in (("x", 6), ("y", "4"))]
    result = mtjury.compare(rows, scale=(0, 10), lower_is_better=True)["x", "y"]
    assert (result.verdict, result.lead.value) == ("b", pytest.approx(-2))


def test_no_rows_give_empty_results():
    assert (mtjury.rank([]), mtjury.mean_ratings([], scale=(1, 5))) == ((), ())
    assert (mtjury.compare([]), mtjury.agreement([]).overall.comparisons) == ({}, 0)
    assert mtjury.verdict([]).lead is None


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: mtjury.verdict([1, 2]), "Value 2 must be a number from -1 to 1"),
        (lambda: mtjury.verdict([float("nan")]), "Value 1"),
        (lambda: mtjury.verdict([True, False]), "Value 1"),
        (lambda: mtjury.verdict("aab"), "a list of values"),
        (lambda: mtjury.verdict([1], alpha=5), "alpha"),
        (lambda: mtjury.compare([ROW, (2, "1", "x", 4)]), "Row 2 .* need a scale"),
        (lambda: mtjury.compare([ROW], lower_is_better=True), "scale"),
        (lambda: mtjury.rank([(1, "1", "x", "x", "a")]), "with itself"),
        (lambda: mtjury.rank([(1, None, "x", "y", "a")]), "need a name"),
        (lambda: mtjury.agreement([ROW], scale=(1, 5)), "one aspect at a time"),
        (lambda: mtjury.mean_ratings([(1, "1", "x", 6)], scale=(1, 5)), "from 1 to 5, not 6"),
        (lambda: mtjury.mean_ratings([], scale=(5, 1)), "lowest and highest"),
        (lambda: mtjury.plan(systems=2.5), "whole number"),
        (lambda: mtjury.plan(goal="worst"), '"rank" or "best"'),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(mtjury.InputError, match=message):
        call()
