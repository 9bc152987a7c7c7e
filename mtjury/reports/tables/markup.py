"""The main table as Markdown or LaTeX, to paste into a document."""

import re

from mtjury.reports.report import Report
from mtjury.reports.tables.systems import main_table
from mtjury.reports.tables.table import Table
from mtjury.reports.wording.quoting import one_line

# Also what some dialects read as maths, a mention, an emoji, or the start of a bare link.
_MARKDOWN_SPECIAL = re.compile(r"[\\`*_\[\]<>|&~#$^@{}!]|:(?=\S)|(?<=www)\.")
_LATEX = str.maketrans(
    {
        **{special: f"\\{special}" for special in "&%$#_{}"},
        # After a line break these would be read as its options.
        **{special: f"{{{special}}}" for special in "[]*"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        '"': r"\textquotedbl{}",
        "→": r"$\rightarrow$",
        "↓": r"$\downarrow$",
        "−": "$-$",
        "·": r"$\cdot$",
        "′": "$'$",
        "–": "--",
    }
)


def as_markdown(report: Report) -> str:
    table = main_table(report)
    rule = ["---:" if table.is_numeric(i) else ":---" for i in range(len(table.header))]
    header, *rows = ([_markdown(text) for text in row] for row in _texts(table))
    lines = "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))
    # In italics, a note that begins with a system's name can't be taken for a list.
    return f"**{_markdown(table.title)}**\n\n{lines}\n\n*{_markdown(table.note)}*\n"


def as_latex(report: Report) -> str:
    table = main_table(report)
    columns = "".join("r" if table.is_numeric(i) else "l" for i in range(len(table.header)))
    header, *rows = ("    " + " & ".join(map(_latex, row)) + r" \\" for row in _texts(table))
    lines = [
        r"% Needs \usepackage{booktabs} and \usepackage[T1]{fontenc}.",
        r"\begin{table*}",
        r"  \centering\small",
        rf"  \begin{{tabular}}{{{columns}}}",
        r"    \toprule",
        header,
        r"    \midrule",
        *rows,
        r"    \bottomrule",
        r"  \end{tabular}",
        rf"  \caption{{{_latex(table.title)}. {_latex(table.note)}}}",
        r"\end{table*}",
    ]
    return "\n".join(lines) + "\n"


def _texts(table: Table) -> list[list[str]]:
    return [list(table.header), *([cell.text for cell in row] for row in table.rows)]


def _markdown(text: str) -> str:
    return _MARKDOWN_SPECIAL.sub(r"\\\g<0>", one_line(text))


def _latex(text: str) -> str:
    # Two hyphens in a name are not a dash.
    runs = re.split(r"(?<=-)(?=-)", one_line(text))
    return "{}".join(run.translate(_LATEX) for run in runs)
