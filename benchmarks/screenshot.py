"""Remakes docs/demo.png from the running demo: python -m benchmarks.screenshot"""

import asyncio
import io
import shutil
from pathlib import Path

import click
from PIL import Image
from playwright.async_api import async_playwright, expect

from bot.demo.application import run_demo

PICTURE = Path(__file__).parents[1] / "docs" / "demo.png"
SCALE = 1.5


async def phones(address, chromium):
    """A verifier's card and the coordinator's report."""
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium)
        page = await browser.new_page(
            viewport={"width": 1000, "height": 790}, device_scale_factor=SCALE
        )
        await page.goto(address)
        await page.locator("#log").get_by_role("button", name="Start").click()
        await expect(page.get_by_role("button", name="Tie")).to_be_visible(timeout=30_000)
        card = await photograph(page)
        await page.get_by_role("button", name="Read a report").click()
        await expect(page.get_by_text("People prefer")).to_be_visible(timeout=60_000)
        return [card, await photograph(page)]


async def photograph(page):
    await page.mouse.move(0, 0)
    await page.evaluate("""() => {
        document.activeElement.blur();
        document.body.style.background = "none";
        document.getElementById("phone").style.boxShadow = "none";
    }""")
    return Image.open(io.BytesIO(await page.locator("#phone").screenshot(omit_background=True)))


async def shoot(chromium):
    stop, address = asyncio.Event(), asyncio.Future()
    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(run_demo(stop, address.set_result, min_tap_ms=0))
        try:
            return await phones(await address, chromium)
        finally:
            stop.set()


@click.command()
@click.option("--output", type=click.Path(path_type=Path), default=PICTURE)
def main(output):
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        raise click.ClickException("Chromium is not on PATH.")
    left, right = asyncio.run(shoot(chromium))
    gap = int(32 * SCALE)
    picture = Image.new("RGBA", (left.width + gap + right.width, left.height))
    picture.paste(left, (0, 0))
    picture.paste(right, (left.width + gap, 0))
    picture.quantize(256).save(output, optimize=True)
    click.echo(f"{output}: {output.stat().st_size // 1024} KB")


if __name__ == "__main__":
    main()
