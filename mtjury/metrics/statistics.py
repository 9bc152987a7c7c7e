"""The counts that every metric needs from one translation, packed for storing."""

import struct
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mtjury.metrics import sacre, ter
from mtjury.metrics.ngrams import BleuReferences, ChrfReferences
from mtjury.metrics.scoring import Scoring, read_scoring
from mtjury.metrics.wer import closest_reference, wer_units

# Where each count is. Databases hold this layout, so a change needs a migration.
BLEU = slice(0, 6)  # Tokens in the translation and the reference; matches of 1 to 4 tokens.
CHRF = slice(6, 14)  # Characters in the translation and the reference; matches of 1 to 6.
WER = slice(14, 16)  # Edits; words in the closest reference.
TER_EDITS, TER_WORDS, HAS_TER = 16, 17, 18  # The words are those of all references together.
REFERENCES = 19
_COUNTS = 20
_PACKED = struct.Struct(f"<{_COUNTS}I")


def translation_statistics(
    scoring: str, references: Sequence[str], translations: Sequence[str]
) -> list[bytes]:
    """Count one segment's translations. Blank references are missing; with none, all are b""."""
    present = [reference for reference in references if reference.strip()]
    if not present:
        return [b""] * len(translations)
    settings = read_scoring(scoring)
    prepared = References(settings, present, ter.MOST_WORDS)
    packed = {text: _PACKED.pack(*prepared.count(text)) for text in set(translations)}
    sacre.forget_texts(settings.tokeniser, settings.script)
    return [packed[text] for text in translations]


def unpack(statistics: Sequence[bytes]) -> NDArray[np.uint32]:
    """A row for each segment. One without a reference is all zeros."""
    nothing = bytes(_PACKED.size)
    joined = b"".join([packed or nothing for packed in statistics])
    return np.frombuffer(joined, "<u4").reshape(len(statistics), _COUNTS)


class References:
    """One segment's references, prepared for every metric."""

    def __init__(self, scoring: Scoring, texts: Sequence[str], most_ter_words: int) -> None:
        self._scoring = scoring
        self._most_ter_words = most_ter_words
        self._bleu = BleuReferences([sacre.bleu_tokens(text, scoring.tokeniser) for text in texts])
        self._chrf = ChrfReferences(texts)
        self._wer = [wer_units(text, by_character=scoring.by_character) for text in texts]
        self._ter = [sacre.ter_words(text, scoring.script, is_reference=True) for text in texts]

    def count(self, translation: str) -> list[int]:
        units = wer_units(translation, by_character=self._scoring.by_character)
        closest = closest_reference(units, self._wer)
        return [
            *self._bleu.count(sacre.bleu_tokens(translation, self._scoring.tokeniser)),
            *self._chrf.count(translation),
            closest.edits,
            closest.words,
            *self._count_ter(translation),
            len(self._wer),
        ]

    def _count_ter(self, translation: str) -> tuple[int, int, bool]:
        words = sacre.ter_words(translation, self._scoring.script, is_reference=False)
        if max(len(words), *map(len, self._ter)) > self._most_ter_words:
            return 0, 0, False
        edits = min(ter.ter_edits(words, reference) for reference in self._ter)
        return edits, sum(map(len, self._ter)), True
