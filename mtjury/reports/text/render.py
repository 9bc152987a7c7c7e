"""Blocks as Telegram HTML, in as many messages as its limits ask for, or as plain text."""

import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from html import escape

from mtjury.reports.text.blocks import Block, Heading, Paragraph, Quote
from mtjury.reports.text.grid import grid
from mtjury.reports.wording.quoting import one_line, printable

PHONE_WIDTH = 32
_TERMINAL_WIDTH = 100
_MOST_UNITS = 4096  # Of UTF-16, in one message.
_MOST_ENTITIES = 90  # Of Telegram's 100: it makes some of its own from links.
_LONGEST_LINE = 1800  # Characters, which may be two units each.
_MOST_MARKS = 20
_TABLE_LINES = 50


@dataclass(frozen=True, slots=True)
class _Piece:
    """What is never split between messages."""

    html: str
    units: int
    entities: int


def as_chat(blocks: Iterable[Block]) -> list[str]:
    messages: list[str] = []
    units = entities = 0
    for group in _groups(blocks):
        # A group that fits in a message isn't split; a longer one fills them up.
        whole = _Piece(
            "\n".join(piece.html for piece in group),
            sum(piece.units + 1 for piece in group),
            sum(piece.entities for piece in group),
        )
        fits = whole.units <= _MOST_UNITS and whole.entities <= _MOST_ENTITIES
        for index, piece in enumerate([whole] if fits else group):
            units, entities = units + piece.units + 2, entities + piece.entities
            if messages and units <= _MOST_UNITS and entities <= _MOST_ENTITIES:
                messages[-1] += ("\n" if index else "\n\n") + piece.html
            else:
                messages.append(piece.html)
                units, entities = piece.units, piece.entities
    return messages


def _groups(blocks: Iterable[Block]) -> list[list[_Piece]]:
    groups: list[list[_Piece]] = []
    for block in blocks:
        if not groups or not isinstance(block, Quote):
            groups.append([])
        groups[-1] += _pieces(block)
    return [group for group in groups if group]


def _pieces(block: Block) -> Iterator[_Piece]:
    if isinstance(block, Heading):
        yield from _line(block.text, "b")
    elif isinstance(block, Paragraph):
        yield from _line(block.headline, "b")
        for line in block.lines:
            yield from _line(line)
    elif isinstance(block, Quote):
        yield from _line(block.label, "i")
        yield from _quoted(block)
    else:
        yield from _line(block.title, "b")
        lines = grid(block, PHONE_WIDTH)
        for start in range(0, len(lines), _TABLE_LINES):
            yield from _tagged("\n".join(lines[start : start + _TABLE_LINES]), "pre")
        yield from _line(block.note, "i")


def _line(text: str, tag: str = "") -> Iterator[_Piece]:
    return _tagged(one_line(text), tag)


def _tagged(text: str, tag: str) -> Iterator[_Piece]:
    for start in range(0, len(text), _LONGEST_LINE):
        part = text[start : start + _LONGEST_LINE]
        html = f"<{tag}>{escape(part, False)}</{tag}>" if tag else escape(part, False)
        if part.strip():
            yield _Piece(html, _units(part), bool(tag))


def _quoted(quote: Quote) -> Iterator[_Piece]:
    text = printable(quote.text)
    if len(text) > _LONGEST_LINE or not 0 < len(quote.marked) <= _MOST_MARKS:
        yield from _tagged(text.strip() or "(empty)", "blockquote")
        return
    html, position = "", 0
    for start, end in quote.marked:
        html += f"{escape(text[position:start], False)}<b>{escape(text[start:end], False)}</b>"
        position = end
    html += escape(text[position:], False)
    yield _Piece(f"<blockquote>{html}</blockquote>", _units(text), 1 + len(quote.marked))


def _units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def as_plain(blocks: Iterable[Block]) -> str:
    lines: list[str] = []
    for block in blocks:
        lines += [""] * (bool(lines) and not isinstance(block, Quote))
        if isinstance(block, Heading):
            lines += [one_line(block.text), "=" * min(len(block.text), _TERMINAL_WIDTH)]
        elif isinstance(block, Paragraph):
            lines += _wrapped(block.headline, *block.lines)
        elif isinstance(block, Quote):
            lines += _wrapped(f"{block.label}: {block.text.strip() or '(empty)'}", indent="  ")
        else:
            lines += [*_wrapped(block.title), *grid(block, _TERMINAL_WIDTH), *_wrapped(block.note)]
    return "\n".join(lines)


def _wrapped(*texts: str, indent: str = "") -> list[str]:
    # Whole words, so that a signature or a system's name can be copied and searched for.
    wrapper = textwrap.TextWrapper(
        _TERMINAL_WIDTH, indent, f"{indent}  ", break_long_words=False, break_on_hyphens=False
    )
    return [line for text in texts for line in wrapper.wrap(one_line(text))]
