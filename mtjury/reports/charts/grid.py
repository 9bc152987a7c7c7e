"""Every system against every other, as a grid of verdicts."""

from mtjury.reports.charts.canvas import (
    GOOD,
    LEFT,
    MUTED,
    NEUTRAL,
    ORANGE,
    RIGHT,
    SHADE,
    SMALL,
    Fill,
)
from mtjury.reports.charts.chart import Chart
from mtjury.reports.charts.sheet import MOST_ROWS, Sheet, part_shown
from mtjury.reports.report import AspectResult, PairResult, Report
from mtjury.reports.wording import numbers

_LOOKS = {
    "a": (GOOD, "▲"),
    "b": (Fill(ORANGE), "▼"),
    "equivalent": (NEUTRAL, "="),
    "open": (Fill(SHADE, MUTED), "?"),
}
_WIDEST_CELL, _WIDEST_GRID = 58, 232
_ROOM_FOR_A_LEAD = 38


def head_to_head(report: Report, result: AspectResult) -> Chart | None:
    judged = [standing.system for standing in result.standings if standing.judgments]
    if len(judged) < 3:
        return None
    sheet, systems = Sheet(report, result), judged[:MOST_ROWS]
    width = min(_WIDEST_CELL, _WIDEST_GRID / len(systems))
    with_leads = width >= _ROOM_FOR_A_LEAD
    height, left = 36 if with_leads else max(20, width), RIGHT - width * len(systems)
    about = (
        f"Each row's system against each column's{', with its lead' * with_leads}."
        f"{part_shown(len(systems), len(judged))}"
    )
    sheet.heading(sheet.title("Head to head"), about)
    undecided = "no clear difference" if report.is_over else "still open"
    meanings = "better", "worse", "equivalent", undecided
    sheet.legend([(*look, text) for look, text in zip(_LOOKS.values(), meanings, strict=True)])
    for column in range(len(systems)):
        x = left + (column + 0.5) * width
        sheet.text(x, sheet.y + 5, str(column + 1), min(SMALL, width * 0.6), align="center")
    sheet.y += 14
    among = [pair for pair in result.pairs if pair.a in systems and pair.b in systems]
    pairs = {(p.a, p.b): p for pair in among for p in (pair, pair.seen_from(pair.b))}
    for row, system in enumerate(systems, 1):
        middle = sheet.y + height / 2
        sheet.text(LEFT + 12, middle, str(row), SMALL, colour=MUTED, align="right")
        sheet.text(LEFT + 17, middle, sheet.system(system, left - LEFT - 21, SMALL), SMALL)
        for column, rival in enumerate(systems):
            pair = pairs.get((system, rival))
            if pair and (pair.judged_segments or pair.verdict != "open"):
                _cell(sheet, pair, left + column * width, width, height)
        sheet.y += height
    caption = f"{about} ▲ better, ▼ worse, = equivalent, ? {undecided}, blank if not compared."
    return sheet.finish("head-to-head", caption)


def _cell(sheet: Sheet, pair: PairResult, x: float, width: float, height: float) -> None:
    fill, sign = _LOOKS[pair.verdict]
    sheet.box(x, sheet.y, width, height, fill)
    lines = [sign]
    if width >= _ROOM_FOR_A_LEAD and pair.lead:
        lines.append(numbers.signed(numbers.lead(pair.lead.value, pair.aspect)))
    for index, line in enumerate(lines):
        y = sheet.y + height / 2 + 14 * (index - (len(lines) - 1) / 2)
        sheet.text(x + width / 2, y, line, SMALL, colour=fill.ink, align="center")
