"""How two texts differ, word by word."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from rapidfuzz.distance import LCSseq, Levenshtein

from mtjury.words.spans import Span, split_words, word_spans


@dataclass(frozen=True, slots=True)
class Edit:
    """A change to one word. An insertion has no old word and a deletion no new one."""

    kind: Literal["replace", "insert", "delete"]
    old: str
    new: str


def differences(a: str, b: str) -> tuple[list[Span], list[Span]]:
    """The stretches of each text that the other lacks."""
    if a > b:  # Equally good alignments must not let the marks depend on which side a text is on.
        in_b, in_a = differences(b, a)
        return in_a, in_b
    spans_a, spans_b = word_spans(a), word_spans(b)
    shared = LCSseq.editops(
        [a[start:end] for start, end in spans_a], [b[start:end] for start, end in spans_b]
    ).as_matching_blocks()
    return (
        _between(spans_a, [(block.a, block.size) for block in shared]),
        _between(spans_b, [(block.b, block.size) for block in shared]),
    )


def _between(spans: list[Span], shared: list[tuple[int, int]]) -> list[Span]:
    """What lies before each shared run of words. The last run is an empty one at the end."""
    stretches, position = [], 0
    for first, size in shared:
        if first > position:
            stretches.append((spans[position][0], spans[first - 1][1]))
        position = first + size
    return stretches


def edits(before: str, after: str) -> list[Edit]:
    """The fewest changes of single words that turn one text into the other, in reading order."""
    return word_edits(split_words(before), split_words(after))


def word_edits(before: Sequence[str], after: Sequence[str]) -> list[Edit]:
    changes = []
    for step in Levenshtein.editops(before, after):
        if step.tag == "insert":
            changes.append(Edit("insert", "", after[step.dest_pos]))
        elif step.tag == "delete":
            changes.append(Edit("delete", before[step.src_pos], ""))
        else:
            changes.append(Edit("replace", before[step.src_pos], after[step.dest_pos]))
    return changes
