"""The one handler table: every command, button and awaited message, and who may use it."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Literal

from bot.chat import judging, menus, personal, scoring, welcome
from bot.chat.coordinating import (
    campaigns,
    choosing,
    comparing,
    files,
    invitations,
    planning,
    practice,
    reports,
    segments,
    settings,
    understood,
    uploads,
    verifiers,
)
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
    "new": Route(files.new_command, "owner", "Make a campaign from your files"),
    "campaigns": Route(campaigns.campaigns_command, "coordinator", "See and manage campaigns"),
    "invite": Route(invitations.invite_command, "coordinator", "Get a link for verifiers"),
    "report": Route(reports.report_command, "coordinator", "See the results"),
    "export": Route(reports.export_command, "coordinator", "Download the judgments"),
    "compare": Route(comparing.compare_command, "coordinator", "Put campaigns side by side"),
    "start": Route(welcome.start, "anyone"),
    "next": Route(judging.next_card, "admitted", N_("Show my card")),
    "undo": Route(judging.undo, "admitted", N_("Take back my last answer")),
    "progress": Route(judging.progress, "admitted", N_("See how far I am")),
    "score": Route(scoring.score, "admitted", N_("Score a sentence against a reference")),
    "language": Route(personal.language, "admitted", N_("Change the language")),
    "reminders": Route(personal.reminders, "admitted", N_("Turn reminders on or off")),
    "privacy": Route(personal.privacy, "anyone", N_("What is stored, and who sees it")),
    "forget": Route(personal.forget, "anyone", N_("Remove my name and account")),
    "help": Route(menus.show_help, "anyone", N_("What this bot does")),
    "cancel": Route(files.cancel, "admitted"),
}

BUTTONS = {
    "j": Route(judging.tap, "admitted"),
    "go": Route(judging.go_on, "admitted"),
    "score": Route(scoring.score_offered, "admitted"),
    "language": Route(personal.choose_language, "admitted"),
    "reminders": Route(personal.set_reminders, "admitted"),
    "forget": Route(personal.confirm_forget, "anyone"),
    # Choosing a campaign, its results and its links.
    "pick": Route(choosing.turn_page, "coordinator"),
    "tick": Route(comparing.tick, "coordinator"),
    "compare": Route(comparing.compare, "coordinator"),
    "report": Route(reports.report, "campaign"),
    "section": Route(reports.section, "campaign"),
    "charts": Route(reports.charts, "campaign"),
    "export": Route(reports.export, "campaign"),
    "downloads": Route(reports.downloads, "campaign"),
    "download": Route(reports.download, "campaign"),
    "invite": Route(invitations.invite, "campaign"),
    "links": Route(invitations.show_links, "campaign"),
    "link": Route(invitations.show_link, "campaign"),
    "add-link": Route(invitations.new_link, "campaign"),
    "ask-revoke": Route(invitations.ask_revoke, "campaign"),
    "revoke": Route(invitations.revoke, "campaign"),
    "coordinators": Route(invitations.show_coordinators, "owner"),
    "appoint": Route(invitations.appoint, "owner"),
    "dismiss": Route(invitations.dismiss, "owner"),
    # Running one.
    "campaign": Route(campaigns.campaign, "campaign"),
    "open": Route(campaigns.open_below, "campaign"),
    "more": Route(campaigns.more, "campaign"),
    "status": Route(campaigns.set_status, "campaign"),
    "judge": Route(campaigns.judge, "campaign"),
    "ask-close": Route(campaigns.ask_close, "campaign"),
    "ask-delete": Route(campaigns.ask_delete, "owner"),
    "delete": Route(campaigns.delete, "owner"),
    "settings": Route(settings.show_settings, "campaign"),
    "setting": Route(settings.show_setting, "campaign"),
    "set": Route(settings.set_setting, "campaign"),
    "jury": Route(verifiers.show_jury, "campaign"),
    "verifier": Route(verifiers.show_verifier, "campaign"),
    "exclude": Route(verifiers.exclude, "campaign"),
    "remove": Route(verifiers.remove, "campaign"),
    "caps": Route(verifiers.caps, "campaign"),
    "cap": Route(verifiers.set_cap, "campaign"),
    "segments": Route(segments.show_segments, "campaign"),
    "segment": Route(segments.show_segment, "campaign"),
    "withdraw": Route(segments.withdraw, "campaign"),
    "practice": Route(practice.show_practice, "campaign"),
    "ask-unpractice": Route(practice.ask_clear, "campaign"),
    "unpractice": Route(practice.clear, "campaign"),
    # Adding to one. After "attach", the first argument is the upload's token.
    "attach": Route(uploads.attach, "campaign"),
    "up": Route(uploads.show, "coordinator"),
    "up-targets": Route(uploads.targets, "owner"),
    "up-target": Route(uploads.set_target, "owner"),
    "up-texts": Route(files.take_as_texts, "owner"),
    "up-name": Route(uploads.name, "coordinator"),
    "up-systems": Route(uploads.systems, "coordinator"),
    "up-system": Route(uploads.set_system, "coordinator"),
    "up-lower": Route(uploads.set_lower, "coordinator"),
    "up-scales": Route(uploads.scales, "coordinator"),
    "up-scale": Route(uploads.set_scale, "coordinator"),
    "up-encodings": Route(uploads.encodings, "coordinator"),
    "up-encoding": Route(uploads.set_encoding, "coordinator"),
    "up-remove": Route(uploads.remove_file, "coordinator"),
    "up-add": Route(uploads.add, "coordinator"),
    "up-cancel": Route(files.cancel_upload, "coordinator"),
    # Making one. The first argument is the draft's token.
    "new": Route(understood.understood, "owner"),
    "new-parts": Route(understood.parts, "owner"),
    "new-part": Route(understood.part, "owner"),
    "new-role": Route(understood.set_role, "owner"),
    "new-languages": Route(understood.languages, "owner"),
    "new-pair": Route(understood.set_languages, "owner"),
    "new-encodings": Route(understood.encodings, "owner"),
    "new-encoding": Route(understood.set_encoding, "owner"),
    "new-nfc": Route(understood.set_nfc, "owner"),
    "new-files": Route(understood.files, "owner"),
    "new-remove": Route(understood.remove_file, "owner"),
    "new-protocols": Route(planning.protocols, "owner"),
    "new-protocol": Route(planning.set_protocol, "owner"),
    "new-reference": Route(planning.set_rate_reference, "owner"),
    "new-aspects": Route(planning.aspects, "owner"),
    "new-extent": Route(planning.set_extent, "owner"),
    "new-everyone": Route(planning.everyone, "owner"),
    "new-people": Route(planning.set_people, "owner"),
    "new-review": Route(planning.review, "owner"),
    "new-name": Route(planning.name, "owner"),
    "new-settings": Route(planning.show_settings, "owner"),
    "new-setting": Route(planning.show_setting, "owner"),
    "new-set": Route(planning.set_setting, "owner"),
    "new-create": Route(planning.create, "owner"),
    "new-ask-cancel": Route(files.ask_cancel_draft, "owner"),
    "new-cancel": Route(files.cancel_draft, "owner"),
    "preview": Route(planning.preview, "owner"),
}

AWAITED = {
    "score": Route(scoring.score_next_part, "admitted"),
    "set": Route(settings.set_setting, "campaign"),
    "cap": Route(verifiers.set_cap, "campaign"),
    "segment": Route(segments.show_segment, "campaign"),
    "practice": Route(practice.add, "campaign"),
    "up-file": Route(uploads.receive, "coordinator"),
    "up-name": Route(uploads.set_name, "coordinator"),
    "up-scale": Route(uploads.set_scale, "coordinator"),
    "up-encoding": Route(uploads.set_encoding, "coordinator"),
    "new-rename": Route(understood.rename, "owner"),
    "new-pair": Route(understood.set_languages, "owner"),
    "new-encoding": Route(understood.set_encoding, "owner"),
    "new-aspects": Route(planning.set_aspects, "owner"),
    "new-people": Route(planning.set_people, "owner"),
    "new-name": Route(planning.set_name, "owner"),
    "new-set": Route(planning.set_setting, "owner"),
}
TAKE_FILES = {"up-file"}  # Any other wait lets a file pass.

# What no command and no wait claims.
TEXT = Route(judging.typed, "admitted")
EDIT = Route(judging.edited, "admitted")
FILE = Route(files.receive, "coordinator")
