"""`roomtone up`, with its own Ollama, on a disk that has no free byte for data, cache or temporary files."""

import pytest

from roomtone.settings_loader import load_settings
from tests.support.house import ROOMTONE, House
from tests.support.small_disk import SmallDisk
from tests.support.waiting import until

pytestmark = pytest.mark.slow


async def test_a_cold_start_on_a_full_disk_talks_says_so_and_recovers():
    house = House()
    house.env["ROOMTONE_CACHE_DIR"] = str(house.folder / "cache")
    # Ollama touches its model at each start, which makes the overlay copy it.
    with SmallDisk(house.folder, "600m", cache=load_settings().cache_dir) as disk:
        house.command = [*disk.enter, ROOMTONE]
        async with house:
            device = await house.pair(role="owner")
            await house.ask("home", "Add figs to the shopping list.")
            await house.wait_for_event("home", "replied")
            await house.stop()
            disk.fill()
            earlier = len(house.output)
            await house.start()

            await until(lambda: "roomtone is ready" in house.output[earlier:], "the greeting", 30)
            assert "is full" in house.output[earlier:]
            assert "is full" in (await house.api("GET", "/api/me", headers=device))["notice"]
            phone = await house.join("home", headers=device)
            await phone.type("What is on the shopping list?")
            await phone.wait_for_sound()
            await until(lambda: "figs" in str(phone.shown(from_agent=True)), "the list to be read out")
            assert (await house.ask("home", "Name one colour."))["reply"]

            disk.free()
            await house.wait_for_event("home", "replied", count=3, kind="answer")
            assert "is full" not in ((await house.api("GET", "/api/me"))["notice"] or "")
