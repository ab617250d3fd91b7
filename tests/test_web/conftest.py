"""One Chromium for all of the page's tests. Each test also proves that its pages kept to their own origin."""

import pytest

from tests.support.browser import Browser, chromium_path


@pytest.fixture(scope="package")
async def _chromium():
    if chromium_path() is None:
        pytest.skip("needs Chromium on PATH")
    async with Browser() as browser:
        yield browser


@pytest.fixture
async def browser(_chromium):
    yield _chromium
    screens = list(_chromium.screens)
    await _chromium.close_devices()
    for screen in screens:
        assert screen.errors == []
        assert len(screen.hosts_asked) == screen.own_origins, f"the page asked {screen.hosts_asked}"


@pytest.fixture
async def bare_household(house):
    """Timers, lists and memories outlast a room, and would ring in other tests or get into their prompts."""
    yield
    for timer in (await house.api("GET", "/api/timers"))["timers"]:
        await house.request("DELETE", f"/api/rooms/{timer['room']}/timers/{timer['id']}")
    for name in (await house.api("GET", "/api/lists"))["lists"]:
        await house.api("DELETE", f"/api/lists/{name}")
    for memory in (await house.api("GET", "/api/memories"))["memories"]:
        await house.api("DELETE", f"/api/memories/{memory['id']}")


@pytest.fixture
async def screen(house, browser, room):
    """A member's phone, showing a room of its own."""
    return await browser.paired(house, room)
