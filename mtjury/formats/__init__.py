"""Users' files in, judgments and post-edits out. Heavy libraries load when a file needs one."""

from mtjury.formats.files import InputFile, read_file, unpack
from mtjury.formats.judgments.export import judgment_rows, write_judgments
from mtjury.formats.judgments.read import JudgmentTable, holds_judgments, read_judgments
from mtjury.formats.limits import LIMITS
from mtjury.formats.lines import read_aligned, read_lines
from mtjury.formats.post_edits import write_post_edits
from mtjury.formats.tables.delimited import as_text

__all__ = [
    "LIMITS",
    "InputFile",
    "JudgmentTable",
    "as_text",
    "holds_judgments",
    "judgment_rows",
    "read_aligned",
    "read_file",
    "read_judgments",
    "read_lines",
    "unpack",
    "write_judgments",
    "write_post_edits",
]
