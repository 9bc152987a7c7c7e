"""Files in, judgments on a phone, a report out. CI also runs this on an installed wheel."""

import pytest


async def test_from_files_to_a_report(site, mtjury, bot_process, coordinator, person):
    lines = {
        "source": "Good night.\nThe boat leaves at dawn.\n",
        "reference": "Dobranoc.\nŁódź odpływa o świcie.\n",
        "good": "Dobranoc.\nŁódź odpływa o świcie.\n",
        "poor": "Dobra liście.\nŁódź liście o świcie.\n",
    }
    for name, text in lines.items():
        (site.folder / f"{name}.txt").write_text(text, "utf-8")
    await mtjury(
        *("new", "boats", "--languages=en-pl", "--source=source.txt", "--reference=reference.txt"),
        *("--system=good=good.txt", "--system=poor=poor.txt", "--checks=0"),
    )
    verifier = person("Verifier 1", language="pl")
    await verifier.say(f"/start {(await mtjury('invite', 'boats', '--json')).json['code']}")
    await verifier.tap(verifier.card.labels[-1])
    for _ in range(2):
        assert "Tie" not in verifier.card.labels
        before_b = verifier.card.text.partition("\nB\n")[0]
        await verifier.tap("B" if "liście" in before_b else "A")

    await coordinator.wait_for("boats has ended")
    report = (await mtjury("report", "boats", "--json")).json
    assert [report["pairs"][0][key] for key in ("a", "wins", "ties", "losses")] == ["good", 2, 0, 0]
    assert [system["metrics"]["WER"] for system in report["systems"]] == pytest.approx([0, 60])
    await mtjury("report", "boats", "--html", "report.html")
    assert "Łódź odpływa" in (site.folder / "report.html").read_text("utf-8")
    await mtjury("export", "boats", "--output", "judgments.xlsx")
    assert (site.folder / "judgments.xlsx").stat().st_size
