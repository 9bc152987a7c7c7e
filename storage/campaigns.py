"""Campaigns. One without a name is still being loaded, or is being deleted."""

import time
from functools import lru_cache
from sqlite3 import Connection

import msgspec

from mtjury.model import Campaign, Design, Languages, Rules
from storage.rows import first, insert, to_json, update

# Children before their parents.
_TABLES = (
    "notices cards comments judgments sides turns tasks lineups evidence checkpoints imported "
    "imports members invitations co_coordinators practice outside_scores statistics translations "
    "segments"
)
_ROWS_A_STEP = 150


def every(db: Connection) -> list[Campaign]:
    return _select(db, "TRUE ORDER BY id DESC")


def running(db: Connection) -> list[Campaign]:
    return _select(db, "status = 'running'")


def unscored(db: Connection) -> list[Campaign]:
    return _select(db, "unscored")


def with_id(db: Connection, campaign_id: int) -> Campaign | None:
    return first(_select(db, "id = ?", campaign_id))


def named(db: Connection, name: str) -> Campaign | None:
    return first(_select(db, "name = ?", name))


def add_unnamed(db: Connection, campaign: Campaign) -> int:
    return insert(
        db,
        "campaigns",
        source_language=campaign.languages.source,
        target_language=campaign.languages.target,
        design=to_json(campaign.design),
        rules=to_json(campaign.rules),
        status=campaign.status,
        has_texts=campaign.has_texts,
        scoring=campaign.scoring,
        created_at=campaign.created_at,
        touched_at=time.time(),
    )


def save(db: Connection, campaign: Campaign) -> None:
    design, rules = to_json(campaign.design), to_json(campaign.rules)
    change(db, campaign.id, name=campaign.name, design=design, rules=rules, status=campaign.status)


def change(db: Connection, campaign_id: int, /, **columns: object) -> None:
    update(db, "campaigns", campaign_id, columns)


def size(db: Connection, campaign_id: int) -> tuple[int, int]:
    """Segments in the sample, and the most judgments that they may take."""
    query = "SELECT sampled, planned FROM campaigns WHERE id = ?"
    sampled, planned = db.execute(query, (campaign_id,)).fetchone()
    return sampled, planned


def take_numbers(db: Connection, campaign_id: int, count: int = 1) -> int:
    """The first of `count` numbers, each higher than any that was taken before."""
    query = "UPDATE campaigns SET counter = counter + ? WHERE id = ? RETURNING counter"
    [(last,)] = db.execute(query, (count, campaign_id)).fetchall()
    return int(last) - count + 1


def abandoned(db: Connection, before: float) -> list[int]:
    query = "SELECT id FROM campaigns WHERE name IS NULL AND touched_at < ?"
    return [campaign_id for (campaign_id,) in db.execute(query, (before,))]


def erase_some(db: Connection, campaign_id: int) -> bool:
    """One short step in deleting a campaign that has no name. False once nothing is left."""
    for table in _TABLES.split():
        some = f"SELECT rowid FROM {table} WHERE campaign_id = ? LIMIT {_ROWS_A_STEP}"
        if db.execute(f"DELETE FROM {table} WHERE rowid IN ({some})", (campaign_id,)).rowcount:
            return True
    db.execute("DELETE FROM campaigns WHERE id = ?", (campaign_id,))
    return False


def _select(db: Connection, condition: str, *values: object) -> list[Campaign]:
    rows = db.execute(
        "SELECT id, name, source_language, target_language, design, rules, status, has_texts, "
        f"scoring, created_at FROM campaigns WHERE name IS NOT NULL AND {condition}",
        values,
    )
    return [
        Campaign(
            id,
            name,
            Languages(source, target),
            *_decoded(design, rules),
            status,
            bool(texts),
            *rest,
        )
        for id, name, source, target, design, rules, status, texts, *rest in rows
    ]


@lru_cache(maxsize=32)
def _decoded(design: str, rules: str) -> tuple[Design, Rules]:
    return msgspec.json.decode(design, type=Design), msgspec.json.decode(rules, type=Rules)
