import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from tgu_sandbox.pods import PodProcess
from tgu_sandbox.processes import free_port

BROWSERS = ("chromium", "google-chrome", "chromium-browser")
OFFLINE = ("--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync")
SCREENS = {
    1280: {"viewport": {"width": 1280, "height": 1050}},
    390: {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True},
}

expect.set_options(timeout=30_000)


# Not for the session: while it lasts, Playwright's event loop keeps asyncio tests from starting theirs.
@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    if program is None:
        pytest.fail("The console's tests need Chromium on PATH: run `make setup`.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu", "--disable-quic", *OFFLINE])


@pytest.fixture(scope="module")
def scene(new_database):
    """One database for a module's tests; see test.console_scene."""
    with new_database() as database:
        database.run("select test.console_scene()")
        yield database


@pytest.fixture(scope="module")
def pod(scene):
    variables = {"TGU_DATABASE_URL": scene.url("tgu_bridge"), "TGU_API_TOKEN": "w" * 32, "TGU_API_READ_TOKEN": "r" * 32}
    with PodProcess(variables | {"TGU_HTTP_PORT": str(free_port())}, "http") as running:
        running.wait_until_ready()
        yield running


@pytest.fixture(params=SCREENS)
def screen(request):
    return request.param


@pytest.fixture
def blank_page(browser, screen):
    """A browser with the wrong date and zone. No test may make it throw or ask another origin."""
    with browser.new_context(
        http_credentials={"username": "operator", "password": "r" * 32},
        permissions=["clipboard-read", "clipboard-write"],
        timezone_id="Asia/Kolkata",
        **SCREENS[screen],
    ) as context:
        page = context.new_page()
        faults, origins = [], set()
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda request: origins.add(urlsplit(request.url).netloc))
        page.clock.install(time="2001-09-09T01:46:40Z")
        yield page
        assert (faults, len(origins)) == ([], 1)


@pytest.fixture
def page(blank_page, pod):
    blank_page.goto(pod.url)
    for drawn in ("#attention li", ".spacecraft .axis", ".stations > *", "#map .requests li"):
        blank_page.wait_for_selector(drawn)
    return blank_page
