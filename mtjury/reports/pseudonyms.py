"""A report in which nobody can be recognised by name."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import TypeVar

from mtjury.model import Judgment, Remark, Study
from mtjury.reports.report import AspectResult, Report

_T = TypeVar("_T")
_SHORTEST_NAME = 3


def pseudonymous(report: Report) -> Report:
    """Verifiers become Verifier 1, 2 and so on, most work first: in comments too."""
    names = _Pseudonyms(report)
    return replace(
        report,
        study=_study(report.study, names),
        aspects=tuple(_aspect(result, names) for result in report.aspects),
        verifiers=tuple(replace(person, name=names[person.name]) for person in report.verifiers),
        splits=tuple(
            replace(split, for_a=names.all_of(split.for_a), for_b=names.all_of(split.for_b))
            for split in report.splits
        ),
        rows=tuple(
            replace(row, judgments=tuple(map(names.judgment, row.judgments)))
            if row.judgments
            else row
            for row in report.rows
        ),
        comments=tuple(
            replace(comment, verifier=names[comment.verifier], text=names.scrubbed(comment.text))
            for comment in report.comments
        ),
        broken_sources=tuple(map(names.remark, report.broken_sources)),
    )


class _Pseudonyms:
    def __init__(self, report: Report) -> None:
        study = report.study
        idle = {v.name for v in study.verifiers} | {j.verifier for j in study.judgments}
        everyone = dict.fromkeys([*(person.name for person in report.verifiers), *sorted(idle)])
        self._places = {name: place for place, name in enumerate(everyone, 1)}
        # People call each other by a part of the name, so the parts go too.
        parts = {
            part.lower(): name
            for name in reversed(everyone)
            for part in re.findall(rf"[^\W\d_]{{{_SHORTEST_NAME},}}", name)
            if part.lower() not in ("verifier", "coordinator")
        }
        whole = {name.lower(): name for name in everyone if len(name) > 1 and not name.isdigit()}
        self._mentions = parts | whole
        longest_first = sorted(self._mentions, key=len, reverse=True)
        # Only letters of spaced scripts can make a name part of a longer word.
        letter = "[0-9A-Za-zÀ-ɏͰ-ۿ]"
        names = "|".join(map(re.escape, longest_first)) or "(?!)"
        self._mention = re.compile(f"(?<!{letter})(?:{names})(?!{letter})", re.IGNORECASE)

    def __getitem__(self, name: str) -> str:
        return f"Verifier {self._places[name]}"

    def all_of(self, names: tuple[str, ...]) -> tuple[str, ...]:
        """By number: their old order would give away the alphabet."""
        return tuple(self[name] for name in sorted(names, key=self._places.__getitem__))

    def keys_of(self, by_name: Mapping[str, _T]) -> dict[str, _T]:
        return {self[name]: by_name[name] for name in sorted(by_name, key=self._places.__getitem__)}

    def scrubbed(self, text: str) -> str:
        def pseudonym(found: re.Match[str]) -> str:
            name = self._mentions.get(found[0].lower())
            return self[name] if name else "a verifier"

        return self._mention.sub(pseudonym, text) if text else text

    def judgment(self, judgment: Judgment) -> Judgment:
        comment = self.scrubbed(judgment.comment)
        return replace(judgment, verifier=self[judgment.verifier], comment=comment)

    def remark(self, remark: Remark) -> Remark:
        return replace(remark, verifier=self[remark.verifier], text=self.scrubbed(remark.text))


def _study(study: Study, names: _Pseudonyms) -> Study:
    return replace(
        study,
        judgments=tuple(map(names.judgment, study.judgments)),
        verifiers=tuple(replace(person, name=names[person.name]) for person in study.verifiers),
        checks=tuple(replace(c, judgment=names.judgment(c.judgment)) for c in study.checks),
        remarks=tuple(map(names.remark, study.remarks)),
    )


def _aspect(result: AspectResult, names: _Pseudonyms) -> AspectResult:
    between = {}
    for two, agreement in result.agreement_between.items():
        one, other = names.all_of(two)
        between[one, other] = agreement
    by_number = sorted(between, key=lambda two: [(len(name), name) for name in two])
    return replace(
        result,
        pairs=tuple(replace(p, by_verifier=names.keys_of(p.by_verifier)) for p in result.pairs),
        agreement_between={two: between[two] for two in by_number},
    )
