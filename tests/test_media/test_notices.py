import asyncio

import pytest

from tests.support.waiting import until


@pytest.fixture
def settings(receiver, monkeypatch):
    monkeypatch.setattr("token_server.timing.rules.SETTLING_S", 0)
    monkeypatch.setattr("token_server.notices.outbox.PAUSES_S", (0.05,))
    monkeypatch.setattr("token_server.notices.outbox.LOOK_EVERY_S", 0.02)
    return {"ROOMTONE_NOTIFY": f"Ada={receiver.address}"}


@pytest.fixture
async def ada(door, receiver):
    headers = await door.pair()
    await door.api("PUT", "/api/push", receiver.subscription, headers=headers)
    return headers


async def restart(door):
    await door.stop()
    await door.start()


async def timers(door) -> list:
    return (await door.api("GET", "/api/timers"))["timers"]


@pytest.mark.slow
async def test_a_reminder_with_nobody_there_arrives_once_by_each_way_across_restarts(door, receiver, ada):
    async def is_gone() -> bool:
        return not await timers(door)

    key, receiver.status = (await door.api("GET", "/api/push"))["public_key"], 500
    reminder = {"kind": "reminder", "label": "call Zoë <now>", "seconds": 1}
    await door.api("POST", "/api/rooms/home/timers", reminder, headers=ada)
    await restart(door)
    await until(lambda: receiver.refused >= 4, "tries that fail")
    assert len(await timers(door)) == 1
    await restart(door)
    receiver.status = 201

    await until(is_gone, "the reminder to be sent")
    await until(lambda: receiver.hooks and receiver.pushes, "both ways")
    await restart(door)
    await asyncio.sleep(0.5)
    assert receiver.hooks == receiver.pushes and receiver.senders == {key}
    [(title, text)] = receiver.pushes
    assert title.startswith("Reminder at ") and text == "call Zoë <now>"


async def test_somebody_elses_reminder_waits_and_goes_to_nobody(door, receiver, ada):
    bo = await door.pair(name="Bo")
    await door.api(
        "POST", "/api/rooms/home/timers", {"kind": "reminder", "label": "secret", "seconds": 1}, headers=bo
    )
    await asyncio.sleep(1.5)
    assert len(await timers(door)) == 1 and receiver.hooks == receiver.pushes == []


@pytest.mark.slow
async def test_a_list_and_a_message_by_voice_and_what_has_not_gone_is_not_called_sent(
    say, door, receiver, ada
):
    assert await say("Send the shopping list to my phone.") == "There's nothing on the shopping list."
    await say("Add milk and eggs to the shopping list.")
    assert await say("Send the shopping list to my phone.") == "Sent the shopping list to you."
    say.speaker = "Bo"
    assert await say("Tell Ada that I'm at the station, and dinner is off.") == "Sent that to Ada."
    assert receiver.pushes == [
        ("Shopping list", "milk\neggs"),
        ("From Bo", "I'm at the station, and dinner is off."),
    ]
    assert "can't reach that phone" in await say("Text me the shopping list.")
    assert "not connected" in await say("Tell Cyril that dinner is off.")

    receiver.status = 503
    assert (
        await say("Let Ada know that I'm late.") == "I haven't been able to send that yet. I'll keep trying."
    )
    receiver.status = 201
    await until(lambda: len(receiver.hooks) == 3 == len(receiver.pushes), "the second try")


@pytest.mark.slow
async def test_a_revoked_device_and_one_that_has_unsubscribed_get_nothing(door, receiver, ada):
    receiver.status = 410
    assert await door.api("POST", "/api/notices", {"to": "Ada", "text": "One"}) == {"sent": False}
    assert not (await door.api("GET", "/api/push", headers=ada))["is_on"]
    receiver.status = 201
    await door.api("PUT", "/api/push", receiver.subscription, headers=ada)
    await door.api(
        "DELETE", f"/api/devices/{(await door.api('GET', '/api/me', headers=ada))['device']['id']}"
    )
    await door.api("POST", "/api/notices", {"to": "Ada", "text": "Two"})
    assert "Two" not in str(receiver.pushes) and "Two" in str(receiver.hooks)


@pytest.mark.slow
@pytest.mark.parametrize("settings", [{}])
async def test_the_page_takes_no_address_that_starts_a_program_or_reads_a_file(door, receiver):
    for address in ("macosx://", f"{receiver.address}?template=/etc/hostname", "nonesuch://a"):
        assert (await door.request("PATCH", "/api/setup/notify", {"notify": address})).status in (400, 422)
    saved = await door.api("PATCH", "/api/setup/notify", {"notify": receiver.address})
    assert len(receiver.hooks) == 1 and receiver.address not in str(saved)
