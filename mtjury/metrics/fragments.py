"""The stretches of a translation that BLEU finds in the references."""

import html
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from mtjury.metrics import sacre
from mtjury.metrics.ngrams import most_in_any, token_ngrams
from mtjury.words import Span


def matching_fragments(translation: str, references: Sequence[str], tokeniser: str) -> list[Span]:
    """Runs of matching words, without the punctuation at their ends.

    A word matches no more often than a reference has it, and longer runs have first claim.
    """
    tokens = sacre.bleu_tokens(translation, tokeniser)
    known = most_in_any([sacre.bleu_tokens(reference, tokeniser) for reference in references])
    grams = token_ngrams(tokens)
    matched: set[int] = set()
    continues: set[int] = set()  # Tokens that match together with the one before.
    unclaimed = known[0].copy()
    for size in range(len(grams), 0, -1):
        for first, gram in enumerate(grams[size - 1]):
            run = range(first, first + size)
            claim = Counter(grams[0][place] for place in run if place not in matched)
            if gram in known[size - 1] and claim and all(unclaimed[t] >= claim[t] for t in claim):
                unclaimed.subtract(claim)
                matched.update(run)
                continues.update(run[1:])

    fragments: list[Span] = []
    is_open = False
    for place, (start, end) in enumerate(_locate(tokens, translation)):
        is_open = is_open and place in continues
        if place in matched and start < end and not _is_punctuation(tokens[place]):
            fragments.append((fragments.pop()[0] if is_open else start, end))
            is_open = True
    return fragments


def _is_punctuation(token: str) -> bool:
    return all(unicodedata.category(character).startswith("P") for character in token)


def _locate(tokens: Sequence[str], text: str) -> list[Span]:
    """Where each token was. A tokeniser may have read an HTML entity as its character."""
    spans, position = [], 0
    for token in tokens:
        written = re.compile(f"{re.escape(html.escape(token))}|{re.escape(token)}")
        found = written.search(text, position)
        spans.append(found.span() if found else (position, position))
        position = spans[-1][1]
    return spans
