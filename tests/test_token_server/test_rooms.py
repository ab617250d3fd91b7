"""Rooms, the lease, questions and voices, with the worker's sockets driven by hand."""

import asyncio
import base64

import pytest
from aiohttp import web

from roomtone import link
from roomtone.events import Heard, Replied
from tests.support.front_door import FrontDoor
from tests.support.stand_in_worker import Link, agent_in, status
from tests.support.waiting import until
from token_server import limits


def ask(door, room, text="Why?"):
    return asyncio.create_task(door.request("POST", f"/api/rooms/{room}/ask", {"text": text}))


async def health(door):
    return (await door.request("GET", "/healthz", headers={})).json["parts"]


async def test_a_change_creates_the_room_keeps_the_rest_and_reaches_its_agent(door):
    await door.api("PATCH", "/api/rooms/K%C3%9CCHE", {"rate": 1.25, "persona": "warm"})
    async with agent_in(door, "küche") as agent:
        assert agent.welcome.settings.rate == 1.25
        changed = await door.api("PATCH", "/api/rooms/ku%CC%88che", {"language": "de", "persona": None})
        while (told := (await agent.receive()).settings).language != "de":
            pass
    assert (changed["name"], changed["rate"], changed["persona"]) == ("küche", 1.25, None)
    assert (told.rate, told.persona) == (1.25, None)


async def test_a_new_language_drops_the_old_ones_voice(door, room):
    for change, voice in (
        ({"voice": "piper:a", "style": "calm"}, "piper:a"),
        ({"language": "en"}, "piper:a"),
        ({"language": "de", "voice": "piper:b"}, "piper:b"),
        ({"language": "fr"}, None),
    ):
        assert (changed := await door.api("PATCH", f"/api/rooms/{room}", change))["voice"] == voice
    assert changed["style"] is None


async def test_settings_and_a_standing_dispatch_outlast_a_restart(new_door):
    await new_door.api("PATCH", "/api/rooms/den", {"voice": "piper:x"})
    await new_door.api("POST", "/api/rooms/den/agent")
    await new_door.stop()
    await new_door.start()
    room = await new_door.room("den")
    assert (room["voice"], room["dispatched"], room["agent"]) == ("piper:x", True, False)


async def test_there_is_a_limit_to_rooms(door, monkeypatch):
    monkeypatch.setattr(limits, "ROOMS", 1)
    assert await door.refusal("PATCH", "/api/rooms/annexe", {}) == (409, "too_many_rooms")
    assert await door.api("PATCH", "/api/rooms/home", {"rate": 0.9})


async def test_a_second_agent_is_sent_away_but_the_first_may_reconnect(door, room):
    async with agent_in(door, room, "first") as first:
        async with Link(door, f"rooms/{room}?identity=second") as second:
            assert isinstance(await second.receive(), link.Leave)
        async with Link(door, f"rooms/{room}?identity=first") as again:
            assert isinstance(await again.receive(), link.Welcome)
            await first.socket.close()
            await again.record(Heard(text="Still here?", speaker="Ada"))
            assert (await door.room(room))["agent"]


async def test_a_dismissed_agent_still_saves_its_last_words_and_cannot_return(door, room):
    async with agent_in(door, room) as agent:
        after = await door.api("DELETE", f"/api/rooms/{room}/agent")
        assert (after["agent"], after["dispatched"]) == (False, False)
        assert isinstance(await agent.receive(), link.Leave)
        await agent.record(Replied(text="Good", spoken="Good", interrupted=True))
    async with Link(door, f"rooms/{room}?identity=agent-1") as again:
        assert isinstance(await again.receive(), link.Leave)


async def test_deleting_a_room_ends_its_agent_stream_tokens_and_history(door, room):
    async with agent_in(door, room) as agent, door.stream(room) as stream:
        await agent.record(Heard(text="A secret", speaker="Ada"))
        token = await door.token(room)
        await door.api("DELETE", f"/api/rooms/{room}")
        assert isinstance(await agent.receive(), link.Leave)
        await agent.record(Replied(text="Late", spoken="Late"))
        await asyncio.wait_for(stream.read(), 10)
    assert await door.refusal("GET", f"/api/rooms/{room}") == (404, "no_such_room")
    assert await door.refusal("GET", f"/rtc/validate?access_token={token}", headers={}) == (
        403,
        "no_such_room",
    )
    await door.api("PATCH", f"/api/rooms/{room}", {})
    assert await door.events(room) == []


async def test_a_question_is_answered_by_the_rooms_agent(door, room):
    async with agent_in(door, room) as agent:
        asking = ask(door, room, " Why? ")
        turn = await agent.receive()
        await agent.send(link.Done(turn_id=turn.turn_id, reply="Because."))
        assert (turn.text, turn.speaker) == ("Why?", "Owner")
        assert (await asking).json == {"turn_id": turn.turn_id, "reply": "Because.", "skill": None}


async def test_a_question_whose_agent_dies_goes_to_the_next_but_not_to_a_third(door, room):
    async with agent_in(door, room, "first") as agent:
        asking = ask(door, room)
        turn = await agent.receive()
    async with Link(door, f"rooms/{room}?identity=second") as agent:
        await agent.receive()
        again = await agent.receive()
        assert (again.turn_id, again.text) == (turn.turn_id, turn.text)

    failed = await asking
    assert (failed.status, failed.json["error"]["code"]) == (503, "agent_lost")
    assert [(one["type"], one["turn_id"]) for one in await door.events(room)] == [("fault", turn.turn_id)]


async def test_a_question_that_was_answered_before_its_agent_died_is_not_asked_again(door, room):
    async with agent_in(door, room) as agent:
        asking = ask(door, room)
        await agent.record(
            Replied(turn_id=(await agent.receive()).turn_id, text="Because.", spoken="Because.")
        )
    assert (await asking).json["reply"] == "Because."


async def test_a_question_ends_if_the_agent_never_comes_or_never_finishes(door, room, monkeypatch):
    monkeypatch.setattr("token_server.turns.AGENT_WAIT_S", 0.05)
    monkeypatch.setattr("token_server.turns.TURN_WAIT_S", 0.05)
    assert (await ask(door, room)).status == 503
    async with agent_in(door, room):
        assert (await ask(door, room)).json["error"]["code"] == "agent_timeout"


async def test_there_is_a_limit_to_waiting_questions(door, room, monkeypatch):
    monkeypatch.setattr(limits, "QUESTIONS_PER_ROOM", 1)
    async with agent_in(door, room) as agent:
        first = ask(door, room)
        turn = await agent.receive()
        assert (await ask(door, room)).status == 429
        await agent.send(link.Done(turn_id=turn.turn_id))
        assert (await first).status == 200


async def test_nobody_hears_what_is_said_in_an_empty_room(door):
    assert await door.api("POST", "/api/rooms/home/say", {"text": "Dinner!"}) == {"heard": False}


async def test_health_and_status_follow_the_worker(new_door):
    assert (await new_door.request("GET", "/healthz", headers={})).status == 503
    async with Link(new_door, "control") as control:
        await control.send(
            status(llm_problem="The model is away. Call it.", notice="A small model is in use.")
        )
        await control.socket.send_str("not a message")
        await until(lambda: _has_agent(new_door), "the worker's status")
        told = await new_door.api("GET", "/api/status")
        assert told["parts"] == {"livekit": False, "agent": True, "llm": False}
        assert "The model is away. Call it." in told["problems"]
        assert told["backends"] == {"voice": {"name": "silence", "local": True}}
        assert (await new_door.api("GET", "/api/me"))["notice"] == "A small model is in use."
    await until(lambda: _has_agent(new_door, False), "the worker to be missed")


async def _has_agent(door, expected=True):
    return (await health(door))["agent"] is expected


async def test_of_joins_that_come_together_only_as_many_rooms_as_fit_get_a_token(new_door):
    async with Link(new_door, "control") as control:
        await control.send(status(capacity=2))
        await until(lambda: _has_agent(new_door), "the worker's status")
        joins = (new_door.request("POST", "/api/token", {"room_name": f"r{n}"}) for n in range(6))
        answers = await asyncio.gather(*joins)

        admitted = [f"r{n}" for n, answer in enumerate(answers) if answer.status == 200]
        assert len(admitted) == 2
        assert await new_door.token(admitted[0])
        for route, body in (("agent", None), ("ask", {"text": "Hello?"})):
            assert await new_door.refusal("POST", f"/api/rooms/home/{route}", body) == (503, "busy")


@pytest.mark.parametrize(
    ("method", "path", "result", "expected"),
    [
        (
            "GET",
            "",
            {"voices": [link.Voice(id="a:b", name="B", language="en", locale="en-GB")]},
            (200, b'"a:b"'),
        ),
        ("POST", "/preview", {"wav_base64": base64.b64encode(b"RIFF").decode()}, (200, b"RIFF")),
        ("POST", "/download", {}, (202, b"a:b")),
        ("POST", "/preview", {"problem": "No such voice."}, (400, b"No such voice.")),
        ("GET", "", None, (503, b"agent_lost")),
    ],
)
async def test_voices_are_asked_of_the_worker(door, method, path, result, expected):
    await until(lambda: _has_agent(door, False), "the last worker to go")
    async with Link(door, "control") as control:
        await control.send(status())
        await until(lambda: _has_agent(door), "the worker's status")
        calling = asyncio.create_task(door.request(method, f"/api/voices{path}", {"voice": "a:b"}))
        request = await control.receive()
        assert (request.action, request.settings.voice) == ((path[1:], "a:b") if path else ("list", None))
        if result is not None:
            await control.send(link.VoiceResult(request_id=request.request_id, **result))
    response = await calling
    assert response.status == expected[0]
    assert expected[1] in response.body


async def test_a_voice_is_refused_only_if_a_worker_says_that_there_is_none(new_door, monkeypatch):
    def choose(voice: str):
        return asyncio.create_task(new_door.request("PATCH", "/api/rooms/home", {"voice": voice}))

    async with Link(new_door, "control") as control:
        await control.send(status())
        await until(lambda: _has_agent(new_door), "the worker's status")
        for voice, problem, expected in (("a:real", None, 200), ("a:typo", "No such voice.", 400)):
            choosing, request = choose(voice), await control.receive()
            assert (request.action, request.settings.voice) == ("check", voice)
            await control.send(link.VoiceResult(request_id=request.request_id, problem=problem))
            assert (await choosing).status == expected
        assert (await new_door.room("home"))["voice"] == "a:real"

        monkeypatch.setattr("token_server.routes.voices.CHECK_WAIT_S", 0.01)
        assert (await choose("a:unanswered")).json["voice"] == "a:unanswered"


async def test_a_livekit_that_hangs_counts_as_down(new_door, aiohttp_server, monkeypatch):
    monkeypatch.setattr("token_server.dispatch.livekit.CALL_WAIT_S", 0.2)
    monkeypatch.setattr("token_server.dispatch.dispatcher.LOOK_EVERY_S", 0.05)
    answering = asyncio.Event()

    async def list_no_rooms(_):
        await answering.wait()
        return web.Response()

    async def seen_as(up: bool) -> bool:
        return (await health(new_door))["livekit"] is up

    app = web.Application()
    app.router.add_post("/twirp/{call:.*}", list_no_rooms)
    await aiohttp_server(app, port=new_door.settings.livekit_port)
    for up in (True, False, True):
        answering.set() if up else answering.clear()
        await until(lambda up=up: seen_as(up), f"LiveKit's health to be {up}")


async def test_a_room_shows_each_cloud_that_it_may_use(tmp_path):
    azure = {"AZURE_SPEECH_KEY": "a-key-for-the-tests", "AZURE_SPEECH_REGION": "westeurope"}
    async with FrontDoor(tmp_path, **azure) as door:
        rows = {row["id"]: row for row in (await door.api("GET", "/api/backends"))["hearing"]}
        assert [(row["default"], row["local"]) for row in (rows["whisper"], rows["azure"])] == [
            (True, True),
            (False, False),
        ]
        assert (rows["azure"]["problem"], "OPENAI_API_KEY" in rows["openai"]["problem"]) == (None, True)
        assert (await door.room("home"))["leaves_lan"] == []
        [cloud] = (await door.api("PATCH", "/api/rooms/home", {"hearing": "azure"}))["leaves_lan"]
        assert (cloud["kind"], cloud["sends"]) == ("hearing", "sound")
