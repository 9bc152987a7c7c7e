"""One translation, its errors marked and then scored: after WMT's Error Span Annotation."""

from collections.abc import Sequence
from dataclasses import dataclass

from mtjury.locale import N_
from mtjury.model import Aspect, ErrorSpan, Scale
from mtjury.protocols.protocol import Answer, Item, Option, Outcome, Question

SCORE = Aspect("score", Scale(0, 100))

_FINISHED, _MISSING = 0, 1  # The options while marking.
_SEVERITIES = (
    Option(N_("Minor"), N_("style, grammar or word choice could be better")),
    Option(N_("Major"), N_("the meaning is changed, lost or hard to get")),
)
_ANCHORS = {
    0: N_("no meaning is kept"),
    30: N_("some meaning is kept"),
    70: N_("most meaning is kept, with few slips"),
    100: N_("perfect"),
}
_SCORES = range(0, 101, 10)


@dataclass(frozen=True, slots=True)
class _Marking:
    errors: tuple[ErrorSpan, ...] = ()
    pending: tuple[int, int] | None = None  # Waits for its severity.
    finished: bool = False
    score: float | None = None


@dataclass(frozen=True, slots=True)
class Errors:
    name: str = "errors"
    aspects: tuple[Aspect, ...] = (SCORE,)
    stops_early: bool = False
    summary: str = (
        "Verifiers marked minor and major error spans in single, unnamed translations and then "
        "scored each from 0 to 100, in steps of 10, after WMT's Error Span Annotation."
    )
    instructions: tuple[str, ...] = (
        N_(
            "You will see a text and one translation. To mark wrong words, type them, "
            "or select them on the card and reply with Quote."
        ),
        N_("Say whether each error is minor or major, and end with a score from 0 to 100."),
    )

    def next_question(self, item: Item, answers: Sequence[Answer]) -> Question | None:
        marking = _replay(item, answers)
        if marking.score is not None:
            return None
        if marking.finished:
            scores = tuple(Option(str(score), _ANCHORS.get(score, "")) for score in _SCORES)
            return Question("choice", N_("How good is it overall?"), scores, marking.errors)
        if marking.pending:
            words = item.translations[0][slice(*marking.pending)]
            prompt = N_("How bad is this error?") if words else N_("How bad is the omission?")
            return Question("choice", prompt, _SEVERITIES, marking.errors, words)
        finish = Option(N_("No more errors") if marking.errors else N_("No errors"))
        options = (finish, Option(N_("Something is missing")))
        return Question("spans", N_("Quote or type any wrong words."), options, marking.errors)

    def outcome(self, item: Item, answers: Sequence[Answer]) -> Outcome:
        marking = _replay(item, answers)
        assert marking.score is not None
        return Outcome({SCORE.name: marking.score}, errors=marking.errors)


def _replay(item: Item, answers: Sequence[Answer]) -> _Marking:
    marking, end = _Marking(), len(item.translations[0])
    for answer in answers:
        errors = marking.errors
        if isinstance(answer, tuple):
            marking = _Marking(errors, pending=answer)
        elif marking.finished:
            marking = _Marking(errors, score=float(_SCORES[int(answer)]))
        elif marking.pending:
            error = ErrorSpan(*marking.pending, "major" if answer else "minor")
            # Marking the same words again changes their severity; omissions add up.
            kept = (e for e in errors if e.start == e.end or (e.start, e.end) != marking.pending)
            marking = _Marking((*kept, error))
        else:
            pending = (end, end) if answer == _MISSING else None
            marking = _Marking(errors, pending, finished=answer == _FINISHED)
    return marking
