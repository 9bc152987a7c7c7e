"""TER's count of edits: sacrebleu's own shift search, with cheaper ways to measure candidates."""

from collections import Counter
from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein

from mtjury.metrics import sacre
from mtjury.metrics.distance import Aligner

# At worst the search grows with the square of the length. Past these limits it is not begun.
MOST_WORDS = 2000
MOST_WORDS_WHILE_WAITING = 500  # For a pasted sentence or a post-edit.


def ter_edits(translation: Sequence[str], reference_words: Sequence[str]) -> int:
    """The number of shifts, insertions, deletions and substitutions, exactly as sacrebleu's."""
    if not translation or not reference_words:
        return len(translation) + len(reference_words)
    letters = {word: chr(code) for code, word in enumerate(reference_words, 1)}
    reference = "".join([letters[word] for word in reference_words])
    words = "".join([letters.get(word, "\0") for word in translation])
    # No order of these words can do better, so reaching it saves the last, fruitless step.
    least = max(len(words), len(reference)) - (Counter(words) & Counter(reference)).total()
    search = _ShiftSearch(words, reference)
    shifts = 0
    while search.distance > least and search.shift():
        shifts += 1
    return shifts + search.distance


class _ShiftSearch:
    def __init__(self, words: str, reference: str) -> None:
        self._reference = reference
        self._aligner = Aligner(len(words), reference)
        self._words = words
        self._alignment = self._aligner.align(words)
        self._tried = 0

    @property
    def distance(self) -> int:
        return self._alignment[0]

    def shift(self) -> bool:
        """Make the best shift, if one saves anything.

        Candidates are ranked by their true edit distance, which is never above the banded one. So
        a winner whose two distances agree wins by the banded one too; if not, all are measured.
        """
        distances: dict[str, int] = {}

        def measure(candidate: str) -> sacre.Alignment:
            if candidate == self._words:
                return self._alignment
            if candidate not in distances:
                distances[candidate] = Levenshtein.distance(candidate, self._reference)
            return distances[candidate], ""

        saved, shifted, tried = sacre.best_shift(self._words, self._reference, measure, self._tried)
        if saved <= 0:
            return False
        alignment = self._aligner.align(shifted)
        if alignment[0] != distances[shifted]:
            candidates = list(distances)
            distances.update(zip(candidates, self._aligner.distances(candidates), strict=True))
            saved, shifted, _ = sacre.best_shift(self._words, self._reference, measure, self._tried)
            if saved <= 0:
                return False
            alignment = self._aligner.align(shifted)
        self._words, self._alignment, self._tried = shifted, alignment, tried
        return True
