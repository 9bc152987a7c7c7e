"""The verifiers' interface in their own language, from the gettext catalogues beside this file."""

import gettext
import io
from functools import cache
from importlib import resources

LANGUAGES = {
    "en": "English",
    "pl": "Polski",
    "de": "Deutsch",
    "es": "Español",
    "ru": "Русский",
    "uk": "Українська",
}


def N_(message: str) -> str:
    """Mark a message for the catalogues; it is translated where it is shown."""
    return message


class Translator:
    """Takes Telegram's language codes; one that we have no catalogue for gets English."""

    def __init__(self, language: str = "en") -> None:
        code = language.lower().partition("-")[0]
        self.language = code if code in LANGUAGES else "en"

    def gettext(self, message: str) -> str:
        # The empty message id would fetch the catalogue's header.
        return _catalogue(self.language).gettext(message) if message else ""

    def ngettext(self, singular: str, plural: str, count: int) -> str:
        return _catalogue(self.language).ngettext(singular, plural, count)

    def name_of(self, language: str) -> str:
        """A language's name in this one; empty if it is not known."""
        from babel import Locale

        return str(Locale(self.language).languages.get(language.partition("-")[0], ""))


@cache
def _catalogue(language: str) -> gettext.NullTranslations:
    if language == "en":
        return gettext.NullTranslations()
    from babel.messages import mofile, pofile

    compiled = io.BytesIO()
    with resources.files(__name__).joinpath(f"{language}.po").open("rb") as file:
        mofile.write_mo(compiled, pofile.read_po(file))
    compiled.seek(0)
    return gettext.GNUTranslations(compiled)
