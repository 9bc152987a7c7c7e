import pytest
from telegram import Bot
from telegram.request import HTTPXRequest

from bot.demo.standin import StandIn


@pytest.fixture
async def standin():
    """Unlike the harness's, this one lets a test make malformed calls."""
    async with StandIn() as server:
        yield server


@pytest.fixture
async def api(standin):
    """Plain python-telegram-bot, with none of mtjury's retries."""
    # Loading the certificates that loopback doesn't need would take most of a test's time.
    request = HTTPXRequest(8, httpx_kwargs={"verify": False, "trust_env": False})
    urls = {"base_url": f"{standin.url}/bot", "base_file_url": f"{standin.url}/file/bot"}
    async with Bot(standin.token, request=request, get_updates_request=request, **urls) as bot:
        yield bot


@pytest.fixture
def someone(standin):
    person = standin.person("Verifier 1", language="pl")
    person.chat.started = True
    return person
