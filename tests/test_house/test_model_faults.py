"""A model that misbehaves, as a phone in the room hears and sees it."""

import asyncio
from dataclasses import dataclass

import pytest

from tests.cases import load_cases
from tests.support.house import House
from tests.support.phone import Phone
from tests.support.scripted_model import ScriptedModel, text_of
from tests.support.waiting import until

pytestmark = pytest.mark.slow

CASES = load_cases("llm-streams")
ROOMS_AT_ONCE = 6


@dataclass
class Outcome:
    """One turn: its events in the journal, what the page showed, and whether it was audible."""

    events: list[dict]
    shown: str
    audible: bool

    def said(self, kind: str, form: str = "text") -> str:
        return " ".join(e[form] for e in self.events if e["type"] == "replied" and e["kind"] == kind)

    @property
    def faults(self) -> list[dict]:
        return [event for event in self.events if event["type"] == "fault"]


async def turn(house, phone, room, text) -> Outcome:
    earlier = await house.events(room)
    after, shown_before = (earlier[-1]["offset"] if earlier else 0), len(phone.transcripts)
    await phone.type(text)
    await house.wait_for_event(room, "replied", after=after, within_s=90)
    sound = await phone.listen(quiet_s=0.2)

    def captions():
        return [line for line in phone.transcripts[shown_before:] if line.from_agent]

    await until(lambda: captions() and captions()[-1].final, f"the captions of the reply to {text!r}")
    shown = " ".join(line.text for line in captions())
    return Outcome(await house.events(room, after=after), shown, not sound.silent)


async def grant_when_free(house, room) -> dict:
    """Asks again as the page does: a worker that is short of cores is busy until it has caught up."""

    async def grant():
        response = await house.request("POST", "/api/token", {"room_name": room, "participant_name": "Ada"})
        assert response.status == 200 or response.json["error"]["code"] == "busy", response.body
        return response.status == 200 and response.json

    return await until(grant, f"a place for {room}", 60, every_s=1)


@pytest.fixture(scope="module")
async def own():
    """Not the shared house: a worker remembers the refusals that these tests teach it."""
    async with ScriptedModel() as model, House(model, ROOMTONE_MAX_ROOMS="30") as house:
        model.responder = lambda body: "Yes."
        yield house, model


@pytest.fixture(scope="module")
async def played(own):
    """Each case in a room of its own, between two ordinary turns. The longest waits start first."""
    (house, model), places = own, asyncio.Semaphore(ROOMS_AT_ONCE)

    async def play(case):
        room, question = case["name"], f"Why is it called {case['name']}?"
        model.will_follow(case["steps"], when=question)
        async with places:
            phone = Phone(lambda: grant_when_free(house, room), microphone=False)
            try:
                await phone.join()
                await turn(house, phone, room, "Hello.")
                outcomes = [
                    await turn(house, phone, room, text) for text in (question, f"Why is it spelt {room}?")
                ]
            finally:  # Left open, it would slow every later case.
                await phone.aclose()
                await house.api("DELETE", f"/api/rooms/{room}/agent")
        [next_request] = [
            body for body in model.requests if f"Why is it spelt {room}?" in str(body["messages"][-1])
        ]
        return *outcomes, next_request

    cases = sorted(CASES, key=lambda case: case["steps"][0].get("delay_s", 0) + (not case["spoken"]))[::-1]
    # pytest's own timeout would be raised inside one case, and taken for its result.
    async with asyncio.timeout(380):
        results = await asyncio.gather(*map(play, cases), return_exceptions=True)
    return {case["name"]: result for case, result in zip(cases, results, strict=True)}


@pytest.mark.timeout(400)
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_a_shared_case_ends_in_its_answer_or_a_notice_and_the_next_turn_works(played, case):
    if isinstance(played[case["name"]], BaseException):
        raise played[case["name"]]
    outcome, next_turn, next_request = played[case["name"]]

    assert outcome.audible
    if case["spoken"]:
        assert (outcome.said("answer"), outcome.said("notice"), outcome.faults) == (case["spoken"], "", [])
        assert case["spoken"] in outcome.shown
    else:
        [fault] = outcome.faults
        assert fault["code"].startswith("model_") and fault["remedy"]
        assert outcome.said("notice", "spoken") and outcome.said("notice") in outcome.shown
    assert outcome.shown.count("One moment.") in ((1,) if case["name"] == "slow-first-byte" else (0, 1))

    fields = ("text", "spoken", "message", "remedy")
    told = [event.get(name, "") for event in outcome.events if event["type"] != "heard" for name in fields]
    remembered = [text_of(message) for message in next_request["messages"] if message["role"] == "assistant"]
    for text in (outcome.shown, *told, *remembered):
        assert not [never for never in case["never"] if never.lower() in text.lower()]
    assert set(remembered) <= {"Yes.", outcome.said("answer")} - {""}
    assert (next_turn.said("answer"), next_turn.audible) == ("Yes.", True)


async def test_ten_failures_in_a_row_do_not_end_the_conversation(own, room):
    house, model = own
    phone = await house.join(room, microphone=False)
    await turn(house, phone, room, "My cat is called Biscuit.")
    [agent] = phone.agents

    model.will_follow([{"deltas": [], "then": "reset"}], when="Fail")
    for count in range(1, 10):  # Cut short, as nobody needs to hear the same notice ten times.
        await phone.type("Fail")
        await phone.wait_for_sound()
        await phone.rpc("roomtone.interrupt")
        await house.wait_for_event(room, "fault", count=count)
        await phone.wait_for_state("listening")
        await until(lambda: phone.ear.quiet_s > 0.2, "silence")
    assert (await turn(house, phone, room, "Fail")).said("notice")
    assert len(await house.events(room, "fault")) == 10

    assert (await turn(house, phone, room, "Are you there?")).said("answer") == "Yes."
    assert [one.identity for one in phone.agents] == [agent.identity]
    assert "Biscuit" in str(model.requests[-1]) and "Fail" not in str(model.requests[-1])


@pytest.mark.timeout(900)
async def test_a_killed_ollama_gives_a_notice_and_comes_back_and_a_full_worker_is_busy(room):
    """Two promises in one test, since each needs a house of its own and a start is slow."""
    async with House(ROOMTONE_MAX_ROOMS="1") as house:
        phone = await house.join(room, microphone=False)
        agent = phone.agents[0].identity
        refused = await house.request("POST", "/api/token", {"room_name": "study"})
        assert (refused.status, refused.json["error"]["code"]) == (503, "busy")

        await turn(house, phone, room, "My cat is called Biscuit. Say only OK.")

        # Nothing makes a real model go on talking, so a reply that was over too soon is asked for again.
        for _ in range(3):
            after = (await house.events(room))[-1]["offset"]
            await phone.type("Write a long story about a dragon, in ten paragraphs.")
            await phone.wait_for_sound(60)
            killed = house.kill("ollama")
            await house.wait_for_event(room, "replied", after=after, within_s=90)
            await phone.listen()
            await house.wait_for_restart("ollama", killed)
            if faults := await house.events(room, "fault", code="model_broke_off"):
                break
        assert await house.events(room, "replied", kind="notice", turn_id=faults[0]["turn_id"])

        for _ in range(3):  # So small a model may miss what is in front of it.
            answer = await turn(house, phone, room, "What is my cat called?")
            assert answer.audible and not answer.faults
            if "Biscuit" in answer.said("answer"):
                break
        assert "Biscuit" in answer.said("answer")
        assert [one.identity for one in phone.agents] == [agent]

        async def admitted() -> bool:
            return (await house.request("POST", "/api/token", {"room_name": "study"})).status == 200

        await phone.leave()
        await until(admitted, "the place that it had", 30, every_s=0.2)
        await house.join("study", microphone=False)
