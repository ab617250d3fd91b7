"""Everyday requests, spoken in a real room."""

from datetime import datetime, timedelta

import pytest

from agent.lang.english.wording import time_of_day
from tests.support.recordings import SPEECH_FOLDER, recording
from tests.support.scripted_model import last_user_text
from tests.support.waiting import until


@pytest.mark.real_time_sound
async def test_everyday_requests_need_no_model(house, llm, room):
    llm.responder = lambda _: {"status": 500, "body": "The model is switched off."}
    phone = await house.join(room)

    async def settled(name: str, ending: str) -> str:
        """A pause may have split the request, so this waits for the reply to the whole of it."""

        async def replies() -> list[str]:
            said = [event["text"] for event in await house.events(room, "replied", interrupted=False)]
            return [text for text in said if text.endswith(ending)]

        reply = (await until(replies, f"the reply to {name}", 45))[-1]
        await phone.wait_for_state("listening")
        return reply

    has_recordings = SPEECH_FOLDER.exists()
    await phone.speak(
        recording("set-a-timer-for-3-hours") if has_recordings else "Set a timer for 3 hours and 10 minutes."
    )
    assert await settled("the timer", "10 minutes.") == "Timer set for 3 hours and 10 minutes."
    (timer,) = (await house.api("GET", f"/api/rooms/{room}/timers"))["timers"]
    await house.request("DELETE", f"/api/rooms/{room}/timers/{timer['id']}")
    assert timer["seconds"] == 3 * 3600 + 10 * 60

    asked = datetime.now()
    await phone.speak("what-time-is-it.flac")
    told = await settled("the time", "M.")
    assert told in {f"It's {time_of_day(asked + timedelta(minutes=late))}." for late in range(3)}

    await phone.speak("Add apples to my shopping list.")
    assert await settled("the list", "list.") == "Added apples to the shopping list."
    shopping = (await house.api("GET", "/api/lists"))["lists"]["shopping"]
    await house.request("DELETE", "/api/lists/shopping")
    assert "apples" in [item["text"] for item in shopping]

    assert {"apples", "shopping"} & set((await phone.listen()).words)
    # A pause in mid-sentence may start the model on half a request, which is then thrown away.
    whole = {event["turn_id"]: event["text"] for event in await house.events(room, "heard")}
    assert not [text for text in whole.values() for body in llm.requests if text in last_user_text(body)]
