"""The stand-in's methods, as python-telegram-bot sees them."""

import inspect

import aiohttp
import pytest
import telegram
from telegram import BotCommandScopeChat, InputMediaPhoto
from telegram.error import BadRequest, Forbidden

from bot.demo.standin.methods import METHODS
from tests.demo.material import keys, png


def test_every_method_and_parameter_is_one_of_the_bot_api():
    for method in METHODS.values():
        assert method.known <= set(inspect.signature(getattr(telegram.Bot, method.name)).parameters)


async def test_a_card_is_sent_edited_and_deleted(api, standin, someone):
    sent = await api.send_message(someone.id, "😀 <b>one</b>", "HTML", reply_markup=keys("AB"))
    assert list(sent.parse_entities().values()) == someone.card.marked("bold") == ["one"]
    assert someone.card.labels == ["A", "B"]
    with pytest.raises(BadRequest, match="not modified"):
        await sent.edit_text("😀 <strong>one</strong> ", "HTML", keys("AB"))
    await sent.edit_reply_markup(keys("C"))
    assert someone.card.labels == ["C"]
    await sent.edit_text("two")
    assert someone.card is None
    someone.chat.uneditable.add(sent.id)
    with pytest.raises(BadRequest, match="can't be edited"):
        await sent.edit_text("three")
    await sent.delete()
    with pytest.raises(BadRequest, match="to edit not found"):
        await sent.edit_text("three")
    assert (len(standin.refused), standin.malformed) == (3, [])


async def test_an_old_message_stays(api, standin, someone):
    sent = await api.send_message(someone.id, "one")
    standin.clock.advance(49 * 3600)
    with pytest.raises(BadRequest, match="can't be deleted"):
        await sent.delete()


@pytest.mark.parametrize(
    ("fits", "too_much", "error"),
    [
        ({"text": "😀" * 4096}, {"text": "x" * 4097}, "Message is too long"),
        ({"text": "&#x27;" * 4096}, {"text": "&#x27;" * 6000}, "Text is too long"),
        ({"text": "<b>x</b>"}, {"text": "<b> </b>"}, "non-empty"),
        ({"reply_markup": keys(["ż" * 32])}, {"reply_markup": keys(["ż" * 33])}, "data_invalid"),
        ({"reply_markup": keys("12345678")}, {"reply_markup": keys("123456789")}, "too long"),
        ({"reply_markup": keys(*"x" * 100)}, {"reply_markup": keys(*"x" * 101)}, "too long"),
        ({}, {"api_kwargs": {"reply_markap": "{}"}}, "no parameter reply_markap"),
    ],
)
async def test_limits(api, standin, someone, fits, too_much, error):
    usual = {"chat_id": someone.id, "text": "x", "parse_mode": "HTML"}
    await api.send_message(**usual | fits)
    with pytest.raises(BadRequest, match=error):
        await api.send_message(**usual | too_much)
    assert len(standin.malformed) == len(someone.received) == 1


async def test_who_can_be_written_to(api, standin):
    person = standin.person("Verifier 2")
    with pytest.raises(BadRequest, match="Chat not found"):
        await api.send_message(1, "x")
    with pytest.raises(Forbidden, match="can't initiate"):
        await api.send_message(person.id, "x")
    person.say("/start")
    person.block()
    with pytest.raises(Forbidden, match="blocked"):
        await api.send_chat_action(person.id, "typing")
    person.unblock()
    await api.send_message(person.id, "x")
    changes = [update.my_chat_member for update in (await api.get_updates())[1:]]
    assert [change.new_chat_member.status for change in changes] == ["kicked", "member"]


async def test_files_go_out(api, someone):
    await api.send_document(someone.id, b"a,b", filename="wyniki ż.csv", caption="Results")
    photo = await api.send_photo(someone.id, png(60, 40))
    album = await api.send_media_group(someone.id, [InputMediaPhoto(png(), c) for c in "12"])
    document = someone.received[0].document
    assert (document.name, document.data) == ("wyniki ż.csv", b"a,b")
    assert (photo.photo[0].width, photo.photo[0].height) == (60, 40)
    assert [message.caption for message in album] == ["1", "2"]
    assert album[0].media_group_id == album[1].media_group_id is not None
    for error, call in {
        "invalid_dimensions": api.send_photo(someone.id, png(210, 10)),
        "process_failed": api.send_photo(someone.id, b"no picture"),
        "caption is too long": api.send_document(someone.id, b"x", caption="x" * 1025),
        "2-10": api.send_media_group(someone.id, [InputMediaPhoto(png())]),
    }.items():
        with pytest.raises(BadRequest, match=error):
            await call
    assert len(someone.received) == 4


async def test_files_come_in(api, someone):
    someone.upload_album({"a.txt": b"text", "big.txt": bytes(20 * 2**20 + 1)})
    small, big = [update.message for update in await api.get_updates()]
    assert small.media_group_id == big.media_group_id is not None
    assert await (await small.document.get_file()).download_as_bytearray() == b"text"
    with pytest.raises(BadRequest, match="File is too big"):
        await big.document.get_file()


async def test_menus_go_by_scope_and_then_by_language(api, standin, someone):
    other = standin.person("Verifier 2", language="de")
    await api.set_my_commands([("next", "Next")])
    await api.set_my_commands([("next", "Dalej")], language_code="pl")
    assert (someone.menu, other.menu) == ({"next": "Dalej"}, {"next": "Next"})
    await api.set_my_commands([("new", "New")], BotCommandScopeChat(someone.id))
    assert (someone.menu, other.menu) == ({"new": "New"}, {"next": "Next"})
    await api.delete_my_commands(BotCommandScopeChat(someone.id))
    assert someone.menu == {"next": "Dalej"}
    with pytest.raises(BadRequest, match="command_invalid"):
        await api.set_my_commands([("Next!", "Next")])


async def test_json_bodies_and_exact_errors(standin, someone):
    async def call(method, token=standin.token, **body):
        async with session.post(f"{standin.url}/bot{token}/{method}", json=body) as response:
            return response.status, (await response.json()).get("description")

    async with aiohttp.ClientSession() as session:
        markup = keys("A").to_dict()
        assert await call("SENDMESSAGE", chat_id=someone.id, text="x", reply_markup=markup) == (
            200,
            None,
        )
        assert await call("sendMessage", text="x") == (400, "Bad Request: chat_id is empty")
        assert await call("sendNothing") == (404, "Not Found: method not found")
        assert await call("getMe", token="1:wrong") == (401, "Unauthorized")
    assert someone.card.labels == ["A"]
