"""Users' files in, judgments and post-edits out. Heavy libraries load when a file needs one."""

from mtjury.formats.files import InputFile, read_file, unpack
from mtjury.formats.limits import LIMITS
from mtjury.formats.lines import read_aligned, read_lines

__all__ = ["LIMITS", "InputFile", "read_aligned", "read_file", "read_lines", "unpack"]
