"""What every protocol offers. A protocol sees positions and texts, never a system's name."""

import typing
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from mtjury.model import Aspect, ErrorSpan

# An option's index, a typed text, or a span of the translation.
Answer = int | str | tuple[int, int]


@dataclass(frozen=True, slots=True)
class Item:
    translations: tuple[str, ...]  # In the order shown.
    language: str = ""


@dataclass(frozen=True, slots=True)
class Option:
    label: str
    meaning: str = ""
    under_more: bool = False


@dataclass(frozen=True, slots=True)
class Question:
    """Any kind may be answered by an option; `text` also by typing, `spans` also by quoting."""

    kind: Literal["choice", "text", "spans"]
    prompt: str
    options: tuple[Option, ...]
    errors: tuple[ErrorSpan, ...] = ()  # Marked so far.
    subject: str = ""  # The verifier's own words that the prompt asks about.
    as_written: bool = False  # A coordinator's own wording, which is never translated.


@dataclass(frozen=True, slots=True)
class Outcome:
    measures: Mapping[str, float] = field(default_factory=dict)
    post_edit: str | None = None
    errors: tuple[ErrorSpan, ...] | None = None
    both_bad: bool = False


class Protocol(typing.Protocol):
    @property
    def name(self) -> str: ...

    @property
    def aspects(self) -> tuple[Aspect, ...]: ...

    @property
    def stops_early(self) -> bool:
        """Whether a campaign stops at its verdict unless told otherwise."""

    @property
    def summary(self) -> str:
        """What verifiers did, for a methods paragraph."""

    @property
    def instructions(self) -> tuple[str, ...]:
        """The welcome's paragraphs, as messages for the catalogues."""

    def next_question(self, item: Item, answers: Sequence[Answer]) -> Question | None:
        """None once the item is judged."""

    def outcome(self, item: Item, answers: Sequence[Answer]) -> Outcome: ...
