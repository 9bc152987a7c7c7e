"""HTER: how much of a translation a person had to change."""

import unicodedata

from rapidfuzz.distance import Levenshtein

from mtjury.metrics import sacre, ter
from mtjury.metrics.scripts import script_for


def hter_counts(translation: str, post_edit: str, language: str = "") -> tuple[int, int]:
    """TER's edits with case kept, and the words of the post-edit.

    Past 500 words no shifts are sought, so a moved phrase counts as deleted and inserted.
    """
    # A keyboard writes composed letters whatever the system wrote, and that is no edit.
    translation, post_edit = (unicodedata.normalize("NFC", t) for t in (translation, post_edit))
    script = script_for(language, [translation, post_edit])
    # Both are split alike, so that an untouched translation never has an edit.
    before, after = (
        sacre.ter_words(text, script, is_reference=True, case_sensitive=True)
        for text in (translation, post_edit)
    )
    if before == after or max(len(before), len(after)) > ter.MOST_WORDS_WHILE_WAITING:
        return Levenshtein.distance(before, after), len(after)
    return ter.ter_edits(before, after), len(after)


def hter(translation: str, post_edit: str, language: str = "") -> float:
    """Edits per 100 words of the post-edit. It can be over 100."""
    edits, words = hter_counts(translation, post_edit, language)
    return 100 * (edits / words if words else float(edits > 0))
