"""Public judgment tables, read without the product's own readers."""

import csv

from mtjury.model import Judgment


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def wmt15(data):
    values = {"a": 1, "tie": 0, "b": -1}
    return [
        Judgment(
            int(row["segment"]),
            row["verifier"],
            (row["system_a"], row["system_b"]),
            {"preference": values[row["verdict"]]},
            order=1,
        )
        for row in rows(data / "wmt15_fin-eng" / "judgments.csv")
    ]


def ted_mqm(data):
    return [
        Judgment(int(r["segment"]), r["verifier"], (r["system"],), {"mqm": float(r["mqm_penalty"])})
        for r in rows(data / "ted_mqm_en-de" / "ratings.csv")
    ]


def mttt(data):
    return [
        Judgment(
            int(r["segment"]), r["verifier"], (r["system"],), {r["criterion"]: float(r["score"])}
        )
        for r in rows(data / "mttt_fa-en" / "ratings.csv")
    ]


# By true win, tie and loss: medians from an independent simulation with one verifier.
SEGMENTS_TO_A_VERDICT = {
    (50, 30, 20): 66,
    (45, 30, 25): 147,
    (40, 30, 30): 577,
    (38, 30, 32): 1579,
    (35, 30, 35): 3712,
}
