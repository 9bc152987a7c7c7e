"""Practice items, which coordinators write and every verifier gets first."""

from dataclasses import dataclass
from sqlite3 import Connection

from storage.rows import first, names_from, to_json


@dataclass(frozen=True, slots=True)
class Practice:
    source: str
    translations: tuple[str, ...]
    expected: str
    reason: str
    id: int = 0


def add(db: Connection, campaign_id: int, item: Practice) -> None:
    db.execute(
        "INSERT INTO practice VALUES (NULL, ?1, ?2, ?3, ?4, ?5) "
        "ON CONFLICT DO UPDATE SET expected = ?4, reason = ?5",
        (campaign_id, item.source, to_json(item.translations), item.expected, item.reason),
    )


def of_campaign(db: Connection, campaign_id: int) -> list[Practice]:
    return _select(db, "campaign_id = ? ORDER BY id", campaign_id)


def with_id(db: Connection, practice_id: int) -> Practice | None:
    return first(_select(db, "id = ?", practice_id))


def next_for(db: Connection, campaign_id: int, member_id: int) -> Practice | None:
    had = "SELECT segment FROM turns WHERE member_id = ? AND purpose = 'practice'"
    rest = f"campaign_id = ? AND id NOT IN ({had} AND state != 'released') ORDER BY id LIMIT 1"
    return first(_select(db, rest, campaign_id, member_id))


def clear(db: Connection, campaign_id: int) -> None:
    db.execute("DELETE FROM practice WHERE campaign_id = ?", (campaign_id,))


def _select(db: Connection, rest: str, *values: object) -> list[Practice]:
    query = f"SELECT source, translations, expected, reason, id FROM practice WHERE {rest}"
    rows = db.execute(query, values)
    return [Practice(source, names_from(texts), *more) for source, texts, *more in rows]
