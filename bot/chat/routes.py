"""The one handler table: every command, button and awaited message, and who may use it."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Literal

from bot.chat import judging, personal, scoring, welcome
from bot.chat.request import Request
from mtjury.locale import N_

Who = Literal[
    "anyone",
    "admitted",
    "coordinator",  # Of some campaign; the handler offers only theirs.
    "campaign",  # A coordinator of the campaign whose id is the first argument.
    "owner",  # A coordinator of the whole bot.
]


@dataclass(frozen=True, slots=True)
class Route:
    handler: Callable[[Request], Awaitable[None]]
    who: Who
    menu: str = ""  # A command's line in the menu and in /help.


COMMANDS = {
    "start": Route(welcome.start, "anyone"),
    "next": Route(judging.next_card, "admitted", N_("Show my card")),
    "undo": Route(judging.undo, "admitted", N_("Take back my last answer")),
    "progress": Route(judging.progress, "admitted", N_("See how far I am")),
    "score": Route(scoring.score, "admitted", N_("Score a sentence against a reference")),
    "language": Route(personal.language, "admitted", N_("Change the language")),
    "reminders": Route(personal.reminders, "admitted", N_("Turn reminders on or off")),
    "privacy": Route(personal.privacy, "anyone", N_("What is stored, and who sees it")),
    "forget": Route(personal.forget, "anyone", N_("Remove my name and account")),
    "cancel": Route(welcome.cancel, "admitted"),
}

BUTTONS = {
    "j": Route(judging.tap, "admitted"),
    "go": Route(judging.go_on, "admitted"),
    "score": Route(scoring.score_offered, "admitted"),
    "language": Route(personal.choose_language, "admitted"),
    "reminders": Route(personal.set_reminders, "admitted"),
    "forget": Route(personal.confirm_forget, "anyone"),
}

AWAITED = {
    "score": Route(scoring.score_next_part, "admitted"),
}

# What no command and no wait claims.
TEXT = Route(judging.typed, "admitted")
EDIT = Route(judging.edited, "admitted")
FILE = Route(welcome.unexpected_file, "admitted")
