"""Lets a test read like the chat it checks. The fixtures are in fixtures.py.

async def test_judging(bot, mtjury, coordinator, verifier):
    code = (await mtjury("invite", "news", "--json")).json["code"]
    await verifier.say("/start " + code)
    await verifier.tap("Start")
    await verifier.tap("Tie")
    assert "1 done" in verifier.card.text
"""
