"""Each verdict's running state, and checkpoints of it, so that an undo replays only the end."""

from sqlite3 import Connection

from mtjury.scheduling.ledger import Key

_OF_KEY = "campaign_id = ? AND a = ? AND b = ? AND aspect = ?"


def current(db: Connection, campaign_id: int, key: Key) -> bytes | None:
    row = db.execute(f"SELECT state FROM evidence WHERE {_OF_KEY}", (campaign_id, *key)).fetchone()
    return row[0] if row else None


def save(db: Connection, campaign_id: int, key: Key, state: bytes) -> None:
    db.execute(
        "INSERT INTO evidence VALUES (?, ?, ?, ?, ?5) ON CONFLICT DO UPDATE SET state = ?5",
        (campaign_id, *key, state),
    )


def add_checkpoint(db: Connection, campaign_id: int, key: Key, state: bytes) -> None:
    """The state must hold all that has entered so far."""
    db.execute(
        "INSERT OR REPLACE INTO checkpoints SELECT id, ?2, ?3, ?4, counter, ?5 "
        "FROM campaigns WHERE id = ?1",
        (campaign_id, *key, state),
    )


def rewind(db: Connection, campaign_id: int, key: Key, entry: int) -> tuple[int, bytes] | None:
    """Drop the checkpoints that hold this entry. Returns the latest left, with its last entry."""
    db.execute(f"DELETE FROM checkpoints WHERE {_OF_KEY} AND upto >= ?", (campaign_id, *key, entry))
    latest: tuple[int, bytes] | None = db.execute(
        f"SELECT upto, state FROM checkpoints WHERE {_OF_KEY} ORDER BY upto DESC LIMIT 1",
        (campaign_id, *key),
    ).fetchone()
    return latest
