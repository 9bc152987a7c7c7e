"""What verifiers answered in the chat: judgments, checks, practice and skips."""

from collections.abc import Sequence
from dataclasses import dataclass
from sqlite3 import Connection
from typing import Literal

import msgspec

from mtjury.protocols.protocol import Answer, Outcome
from storage.rows import first, insert, names_from, to_json
from storage.turns import Turn

Kind = Literal["task", "check", "practice", "skip", "broken-source"]

outcome_from = msgspec.json.Decoder(Outcome).decode
answers_from = msgspec.json.Decoder(tuple[Answer, ...]).decode


@dataclass(frozen=True, slots=True)
class Record:
    """A row that was not superseded."""

    id: int
    turn_id: int
    kind: Kind
    segment: int
    systems: tuple[str, ...]
    answers: tuple[Answer, ...]
    outcome: Outcome
    seconds: float | None

    @property
    def is_skip(self) -> bool:
        return self.kind in ("skip", "broken-source")


def add(
    db: Connection,
    campaign_id: int,
    turn: Turn,
    kind: Kind,
    systems: Sequence[str],
    answers: Sequence[Answer],
    outcome: Outcome,
    **columns: object,
) -> int:
    return insert(
        db,
        "judgments",
        campaign_id=campaign_id,
        member_id=turn.member_id,
        turn_id=turn.id,
        kind=kind,
        segment=turn.segment,
        systems=to_json(systems),
        answers=to_json(answers),
        outcome=to_json(outcome),
        **columns,
    )


def of_turn(db: Connection, turn_id: int) -> list[Record]:
    return _select(db, "turn_id = ?", turn_id)


def own_on_segment(db: Connection, campaign_id: int, segment: int, member_id: int) -> list[Record]:
    own = "kind IN ('task', 'skip', 'broken-source') AND shared_from IS NULL"
    condition = f"campaign_id = ? AND segment = ? AND member_id = ? AND {own}"
    return _select(db, condition, campaign_id, segment, member_id)


def latest(db: Connection, member_id: int, most: int) -> list[Record]:
    """What the member did themselves, newest first."""
    rest = "member_id = ? AND shared_from IS NULL ORDER BY id DESC LIMIT ?"
    return _select(db, rest, member_id, most)


def typed_in(db: Connection, member_id: int, message_id: int) -> Record | None:
    return first(_select(db, "member_id = ? AND message_id = ?", member_id, message_id))


def supersede(db: Connection, campaign_id: int, record: Record, now: float) -> list[int]:
    """Take back a row and those that repeat it. Returns the turns that they belong to."""
    rows = db.execute(
        "UPDATE judgments SET superseded_at = ?1 WHERE campaign_id = ?2 AND segment = ?3 "
        "AND ?4 IN (id, shared_from) AND superseded_at IS NULL RETURNING turn_id",
        (now, campaign_id, record.segment, record.id),
    )
    return sorted({turn_id for (turn_id,) in rows})


def checks_passed(db: Connection, member_id: int) -> list[bool]:
    rows = db.execute(
        "SELECT passed FROM judgments INDEXED BY judgments_checks "
        "WHERE member_id = ? AND passed IS NOT NULL AND superseded_at IS NULL ORDER BY id",
        (member_id,),
    )
    return [bool(passed) for (passed,) in rows]


def add_comment(
    db: Connection, campaign_id: int, turn_id: int, systems: Sequence[str], text: str
) -> None:
    columns = {"campaign_id": campaign_id, "turn_id": turn_id, "systems": to_json(systems)}
    insert(db, "comments", text=text, **columns)


def drop_message_ids(db: Connection, member_id: int) -> None:
    query = "UPDATE judgments SET message_id = NULL WHERE member_id = ? AND message_id IS NOT NULL"
    db.execute(query, (member_id,))


def _select(db: Connection, rest: str, *values: object) -> list[Record]:
    rows = db.execute(
        "SELECT id, turn_id, kind, segment, systems, answers, outcome, seconds FROM judgments "
        f"WHERE superseded_at IS NULL AND {rest}",
        values,
    )
    return [
        Record(
            *(row_id, turn_id, kind, segment),
            *(names_from(systems), answers_from(answers), outcome_from(outcome), seconds),
        )
        for row_id, turn_id, kind, segment, systems, answers, outcome, seconds in rows
    ]
