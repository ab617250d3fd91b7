"""A speech-to-speech reply in a real room. What every back end must do is in test_backends.py."""

import pytest

from tests.support.realtime_session import WORD_S
from tests.support.scripted_model import last_user_text
from tests.support.waiting import until

COUNT = " ".join(f"n{number:03}" for number in range(60))


@pytest.mark.slow
@pytest.mark.real_time_sound
async def test_the_captions_the_journal_and_the_service_agree_on_what_was_heard(every_backend, llm, room):
    house, services = every_backend.house, every_backend.realtime
    llm.responder = lambda body: COUNT if "Count" in last_user_text(body) else "Quite so."
    await house.api("PATCH", f"/api/rooms/{room}", {"backend": "openai"})
    try:
        assert (await house.ask(room, "Is the room empty?"))["reply"] == "Quite so."
        phone = await house.join(room)
        await phone.type("Count for me.")
        await until(lambda: "n008" in "".join(phone.shown(from_agent=True)), "the ninth word", 40)

        await phone.rpc("roomtone.interrupt")
        cut = await house.wait_for_event(room, "replied", interrupted=True)
        sound = await phone.listen()
        await phone.type("Is that all?")
        await house.wait_for_event(room, "replied", count=2, text="Quite so.")

        heard = cut["text"].split()
        assert COUNT.startswith(cut["text"]) and cut["spoken"] == cut["text"]
        assert len(heard) == pytest.approx(len(sound.audible_at) / 100 / WORD_S, abs=3)
        await until(lambda: cut["text"] in phone.shown(from_agent=True), "the captions to end there")
        kept = next(each["content"] for each in services.sessions[-1].messages if "n000" in each["content"])
        assert len(kept.split()) == pytest.approx(len(heard), abs=1)
        assert await house.events(room, "provider", backend="openai", name="truncated")
        assert not await house.events(room, "fault")
    finally:
        await house.hang_up()
        await house.request("DELETE", f"/api/rooms/{room}")
    await until(lambda: not services.sessions[-1].is_open, "the connection to close with the room")
