import contextlib

from playwright.async_api import async_playwright, expect

expect.set_options(timeout=30_000)


@contextlib.asynccontextmanager
async def open_page(chromium, address, **options):
    """The page in Chromium. A script error, a blocked resource or an outside request fails."""
    problems = []

    def note_request(request):
        if not request.url.startswith(address):
            problems.append(request.url)

    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium)
        page = await browser.new_page(permissions=["clipboard-read", "clipboard-write"], **options)
        page.on("pageerror", problems.append)
        page.on("console", lambda line: "Security Policy" in line.text and problems.append(line))
        page.on("request", note_request)
        await page.goto(address)
        await expect(page.get_by_role("tab", selected=True)).to_be_visible()
        yield page
        await browser.close()
    assert not problems
