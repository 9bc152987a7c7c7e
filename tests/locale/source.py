"""The messages in the source, and the catalogues that should hold them."""

from functools import cache
from pathlib import Path

from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po

from mtjury.locale import LANGUAGES

ROOT = Path(__file__).parents[2]
PACKAGES = (ROOT / "bot", ROOT / "mtjury", ROOT / "storage")
CATALOGUES = ROOT / "mtjury" / "locale"
KEYWORDS = {"_": None, "N_": None, "gettext": None, "ngettext": (1, 2)}
TRANSLATED = [language for language in LANGUAGES if language != "en"]


@cache
def messages():
    """Each is a string, or a tuple of singular and plural."""
    return {
        message
        for package in PACKAGES
        for _, _, message, _, _ in extract_from_dir(package, keywords=KEYWORDS)
    }


@cache
def catalogue(language):
    with (CATALOGUES / f"{language}.po").open("rb") as file:
        return read_po(file, abort_invalid=True)


def forms(text):
    return (text,) if isinstance(text, str) else tuple(text)
