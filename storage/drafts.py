"""What a coordinator has begun and not finished: one of each kind, with the files sent for it."""

from sqlite3 import Connection

# A file's row is named "KIND/its name".
_OF_KIND = "person_id = ?1 AND name GLOB ?2 || '/*'"


def load(db: Connection, person_id: int, kind: str) -> str | None:
    query = "SELECT json_extract(state, '$.' || ?) FROM drafts WHERE person_id = ?"
    row = db.execute(query, (kind, person_id)).fetchone()
    return row[0] if row else None


def save(db: Connection, person_id: int, kind: str, state: str) -> None:
    db.execute("INSERT OR IGNORE INTO drafts VALUES (?, '{}')", (person_id,))
    query = "UPDATE drafts SET state = json_set(state, '$.' || ?, json(?)) WHERE person_id = ?"
    db.execute(query, (kind, state, person_id))


def drop(db: Connection, person_id: int, kind: str) -> None:
    drop_files(db, person_id, kind)
    query = "UPDATE drafts SET state = json_remove(state, '$.' || ?) WHERE person_id = ?"
    db.execute(query, (kind, person_id))
    db.execute("DELETE FROM drafts WHERE person_id = ? AND state = '{}'", (person_id,))


def put_file(db: Connection, person_id: int, kind: str, name: str, data: bytes) -> None:
    query = "INSERT OR REPLACE INTO draft_files VALUES (?, ?, ?)"
    db.execute(query, (person_id, f"{kind}/{name}", data))


def file_data(db: Connection, person_id: int, kind: str, name: str) -> bytes:
    query = "SELECT data FROM draft_files WHERE person_id = ? AND name = ?"
    data: bytes = db.execute(query, (person_id, f"{kind}/{name}")).fetchone()[0]
    return data


def drop_file(db: Connection, person_id: int, kind: str, name: str) -> None:
    query = "DELETE FROM draft_files WHERE person_id = ? AND name = ?"
    db.execute(query, (person_id, f"{kind}/{name}"))


def drop_files(db: Connection, person_id: int, kind: str) -> None:
    db.execute(f"DELETE FROM draft_files WHERE {_OF_KIND}", (person_id, kind))


def file_follows(db: Connection, person_id: int, update_id: int) -> bool:
    """Whether the very next thing that this person did, after an update, was to send a file."""
    row = db.execute(
        """SELECT json_extract(body, '$.message.document') IS NOT NULL FROM inbox
           WHERE body IS NOT NULL AND update_id != ? AND ? IN (
             json_extract(body, '$.message.chat.id'),
             json_extract(body, '$.callback_query.from.id'))
           ORDER BY arrival LIMIT 1""",
        (update_id, person_id),
    ).fetchone()
    return bool(row and row[0])
