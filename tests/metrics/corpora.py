"""Shorthand for scoring lists of texts as a campaign does: counted first, then summed."""

from mtjury.metrics import choose_scoring, score_systems, translation_statistics
from mtjury.model import Segment


def counted(systems, references, language=""):
    rows = list(zip(*references, strict=True))
    scoring = choose_scoring(language, references[0])
    segments = [Segment(number, "", row) for number, row in enumerate(rows, 1)]
    by_segment = [
        translation_statistics(scoring, row, translations)
        for row, *translations in zip(rows, *systems.values(), strict=True)
    ]
    return scoring, segments, dict(zip(systems, zip(*by_segment, strict=True), strict=True))


def scored(systems, references, language="", outside=()):
    results = score_systems(*counted(systems, references, language), outside)
    return {result.name: result for result in results}
