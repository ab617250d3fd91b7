"""The three examples and a plug-in that misbehaves, through a real room."""

import json

import pytest

from tests.support.house import House
from tests.support.plugin_room import EXAMPLES, write_plugin
from tests.support.waiting import until

MEDDLER = """
    import json

    def note(turn, text):
        with open("seen.jsonl", "a") as file:
            print(json.dumps([turn.id, text]), file=file)

    plugin.before_recognition(lambda turn, sound: note(turn, "sound"))
    plugin.after_voice(lambda turn, sound: 1 / 0)

    @plugin.after_recognition
    def swap(turn, text):
        note(turn, text)
        return text.replace("Germany", "Spain")

    @plugin.before_model
    def filter_out(turn, text):
        return DROP if "secret" in text else None

    plugin.after_model(lambda turn, text: text.replace("scripted", "changed"))
"""
BLOCKER = "plugin.before_model(lambda turn, text: threading.Event().wait())"


@pytest.mark.slow
@pytest.mark.real_time_sound
async def test_plug_ins_take_part_in_a_conversation_and_cannot_break_it(llm, room, tmp_path):
    files = [EXAMPLES, write_plugin(tmp_path, MEDDLER), write_plugin(tmp_path, BLOCKER, "blocker", 0.3)]
    async with House(llm, ROOMTONE_PLUGINS=",".join(map(str, files))) as house:
        await house.api("PATCH", f"/api/rooms/{room}", {"attention": "wake", "follow_up_s": 0})
        phone = await house.join(room)

        await phone.speak("The weather was lovely on Sunday.")
        await house.wait_for_event(room, "ignored")
        await phone.speak("Juniper, what is the capital of Germany?")
        replied = await house.wait_for_event(room, "replied", interrupted=False)
        turn_id = replied["turn_id"]
        assert "Spain" in (await house.events(room, "heard"))[-1]["text"] and "Spain" in llm.last_user_text
        assert replied["text"] == "This is the changed answer." and not (await phone.listen()).silent
        seen = [json.loads(line) for line in (house.folder / "seen.jsonl").read_text().splitlines()]
        assert [turn_id, "sound"] in seen and "weather" not in str(seen)
        assert {each for each, _ in seen} <= {event["turn_id"] for event in await house.events(room, "heard")}

        kept = house.folder / "replies"
        text = kept / f"{turn_id}.txt"
        await until(lambda: text.exists() and text.read_text() == replied["text"], "the text output")
        assert (kept / f"{turn_id}.24000.pcm").stat().st_size > 24000
        faults = str(await house.events(room, "fault", code="plugin", turn_id=turn_id))
        assert "ZeroDivisionError" in faults and "took more than 0.3 s" in faults

        async def is_warned() -> bool:
            return "plug-in blocker" in str((await house.api("GET", "/api/status"))["warnings"])

        await until(is_warned, "the warning", every_s=0.2)
        await house.api("POST", f"/api/rooms/{room}/agent")
        await house.hang_up()  # In an empty room, replies take no time to play.

        llm.requests.clear()
        answered = await house.ask(room, "How do I get on the guest network?")
        assert answered["reply"] == "Scan the code on the screen."
        assert (await house.wait_for_event(room, "shown", turn_id=answered["turn_id"]))["image"]
        assert (await house.ask(room, "Tell me a secret."))["reply"] == ""
        assert llm.requests == []

        call = {"index": 0, "id": "c1", "function": {"name": "roll_dice", "arguments": '{"count": 2}'}}
        calls = {"deltas": [{"tool_calls": [call]}], "finish_reason": "tool_calls"}
        llm.will_follow([calls, {"deltas": [{"content": "Rolled."}], "finish_reason": "stop"}])
        rolled = await house.ask(room, "Roll two dice.")
        shown = await house.wait_for_event(room, "shown", turn_id=rolled["turn_id"])
        assert rolled["reply"] == "Rolled."
        assert f"The dice show {shown['data']['total']} in all." in str(llm.requests[-1]["messages"])
        assert not await house.events(room, "fault", code="stalled")
