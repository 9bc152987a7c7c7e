"""Invitation codes. One that is revoked or used up is gone."""

from dataclasses import dataclass
from sqlite3 import Connection
from typing import Literal

from storage.rows import first, insert, select

Role = Literal["verifier", "coordinator"]

_VALID = "invitations WHERE (expires_at IS NULL OR expires_at > ?)"


@dataclass(frozen=True, slots=True)
class Invitation:
    id: int
    code: str
    campaign_id: int | None  # None makes a coordinator of the whole bot.
    role: Role
    single_use: bool
    expires_at: float | None


def add(
    db: Connection,
    code: str,
    campaign_id: int | None,
    role: Role,
    single_use: bool,
    expires_at: float | None,
) -> Invitation:
    terms = {"role": role, "single_use": single_use, "expires_at": expires_at}
    row_id = insert(db, "invitations", code=code, campaign_id=campaign_id, **terms)
    return Invitation(row_id, code, campaign_id, role, single_use, expires_at)


def with_code(db: Connection, code: str, now: float) -> Invitation | None:
    return first(select(db, Invitation, f"{_VALID} AND code = ?", now, code))


def valid(db: Connection, campaign_id: int | None, now: float) -> list[Invitation]:
    return select(db, Invitation, f"{_VALID} AND campaign_id IS ? ORDER BY id", now, campaign_id)


def remove(db: Connection, invitation_id: int) -> None:
    db.execute("DELETE FROM invitations WHERE id = ?", (invitation_id,))
