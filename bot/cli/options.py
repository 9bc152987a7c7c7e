"""Options that several commands share, and the parsing of their values."""

import codecs

import click

from mtjury.model import InputError, Languages


def _known_encoding(
    _context: click.Context, _option: click.Parameter, name: str | None
) -> str | None:
    try:
        return name and codecs.lookup(name).name
    except LookupError as error:
        raise click.BadParameter(f'"{name}" is not an encoding. Try utf-8 or cp1250.') from error


def _languages(_context: click.Context, _option: click.Parameter, text: str | None) -> Languages:
    try:
        return Languages.parse(text) if text else Languages()
    except InputError as error:
        raise click.BadParameter(str(error)) from error


encoding_option = click.option(
    "--encoding",
    metavar="NAME",
    callback=_known_encoding,
    help="The files' encoding, such as cp1250, if it is not recognised by itself.",
)
languages_option = click.option(
    "--languages",
    metavar="PAIR",
    callback=_languages,
    help="The source and the target language, such as en-pl.",
)
nfc_option = click.option(
    "--nfc", is_flag=True, help="Join letters and their accents (Unicode NFC) in every text."
)
