"""Each member's one live card, half-given answers included."""

from dataclasses import dataclass
from sqlite3 import Connection
from typing import Literal

from mtjury.protocols.protocol import Answer
from storage.judgments import answers_from
from storage.rows import insert, to_json, update

View = Literal[
    "welcome", "item", "more", "context", "guidelines", "comment", "feedback", "idle", "thanks"
]


@dataclass(frozen=True, slots=True)
class Card:
    member_id: int
    version: int
    changed_at: float
    view: View
    turn_id: int | None
    answers: tuple[Answer, ...]
    started_at: float
    typed_id: int | None
    message_id: int | None
    shown_version: int
    shown_at: float
    shown_head: str


def add(db: Connection, campaign_id: int, member_id: int) -> None:
    insert(db, "cards", campaign_id=campaign_id, member_id=member_id)


def of_member(db: Connection, member_id: int) -> Card | None:
    row = db.execute(
        "SELECT version, changed_at, view, turn_id, answers, started_at, typed_id, message_id, "
        "shown_version, shown_at, shown_head FROM cards WHERE member_id = ?",
        (member_id,),
    ).fetchone()
    if not row:
        return None
    version, changed_at, view, turn_id, answers, *rest = row
    return Card(member_id, version, changed_at, view, turn_id, answers_from(answers), *rest)


def save(db: Connection, card: Card) -> None:
    change(
        db,
        card.member_id,
        version=card.version,
        changed_at=card.changed_at,
        view=card.view,
        turn_id=card.turn_id,
        answers=to_json(card.answers),
        started_at=card.started_at,
        typed_id=card.typed_id,
    )


def change(db: Connection, member_id: int, /, **columns: object) -> None:
    update(db, "cards", member_id, columns)


def idle_members(db: Connection, campaign_id: int) -> set[int]:
    query = "SELECT member_id FROM cards WHERE campaign_id = ? AND view IN ('idle', 'thanks')"
    return {member_id for (member_id,) in db.execute(query, (campaign_id,))}


def remove(db: Connection, member_id: int) -> None:
    db.execute("DELETE FROM cards WHERE member_id = ?", (member_id,))
