"""A finished chart."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Chart:
    name: str  # Unique in a report and safe in a file name, such as `ratings-2`.
    caption: str  # Plain text, within Telegram's limit.
    png: bytes
