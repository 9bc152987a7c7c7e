"""The report as text: blocks, which render as Telegram messages or for a terminal."""

from mtjury.reports.text.blocks import Block, Heading, Paragraph, Quote
from mtjury.reports.text.render import as_chat, as_plain
from mtjury.reports.text.samples import examples
from mtjury.reports.text.sections import everything, metrics, summary, verifiers, work_sheet

__all__ = [
    "Block",
    "Heading",
    "Paragraph",
    "Quote",
    "as_chat",
    "as_plain",
    "everything",
    "examples",
    "metrics",
    "summary",
    "verifiers",
    "work_sheet",
]
