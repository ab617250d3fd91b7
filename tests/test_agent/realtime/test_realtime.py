"""Each service through its real plugin, against a stand-in that speaks its protocol."""

import asyncio

import numpy as np
import pytest

from agent.llm.client import WaitPhrase
from agent.llm.prompt import Message
from agent.realtime import connection, realtime
from agent.realtime.check import check
from agent.tools.tool import Tool
from roomtone import openai_models
from roomtone.backends import Row
from roomtone.settings import Settings
from tests.support.realtime_services import RealtimeServices
from tests.support.realtime_session import KEYS, WORD_S
from tests.support.realtime_talk import Talk
from tests.support.scripted_model import images_in, last_user_text, text_of
from tests.support.waiting import until

pytestmark = pytest.mark.slow

VARIABLES = {"openai": "OPENAI_API_KEY", "gemini": "GOOGLE_API_KEY", "grok": "XAI_API_KEY"}
STORY = "Once upon time some lamp kept each ship safe from harm here"
TONE = (0.5 * np.sin(np.arange(16000) / 5)).astype(np.float32)
ON_ANY = pytest.mark.parametrize("row_id", ["openai"])  # for what no service has a part in
PICTURE = "data:image/jpeg;base64,/9j/4AAQ"


@pytest.fixture(scope="module")
async def running(llm):
    async with RealtimeServices(llm) as services:
        yield services


@pytest.fixture
def services(running, llm, monkeypatch):
    running.reset()
    for name in ("SSL_CERT_FILE", "no_proxy"):
        monkeypatch.setenv(name, running.settings[name])
    yield running
    assert [violation for session in running.sessions for violation in session.violations] == []


@pytest.fixture(params=list(KEYS))
def row_id(request):
    return request.param


@pytest.fixture
async def start(row_id, services, llm):
    talks = []

    def start(**settings):
        talks.append(Talk(row_id, Settings.model_validate(services.settings | settings), llm.url))
        return talks[-1]

    yield start
    for talk in talks:
        await talk.aclose()
    await until(lambda: not services.open_connections(row_id), "the connections to close")


def conversation(body):
    return [text_of(message).splitlines()[-1] for message in body["messages"][1:]]


def calls_first(llm, name, arguments="{}"):
    """The model calls that tool whenever it is offered and has given no result yet."""
    call = {"index": 0, "id": "1", "type": "function", "function": {"name": name, "arguments": arguments}}

    def quirk(body):
        offered = [tool["function"]["name"] for tool in body.get("tools", ())]
        if name in offered and body["messages"][-1]["role"] == "user":
            return {"deltas": [{"tool_calls": [call]}], "finish_reason": "tool_calls"}
        return None

    llm.quirk = quirk


def lamp(runs, **options):
    async def run(_context, arguments):
        runs.append(arguments)
        return "The lamp is on."

    schema = {"type": "object", "properties": {"level": {"type": "integer"}}}
    return Tool("lamp", "Turns the lamp on.", schema, run, **options)


@ON_ANY
@pytest.mark.parametrize(("is_openai", "model"), [(True, "gpt-realtime-2.1"), (False, "gpt-realtime")])
async def test_openai_itself_is_asked_for_the_successor_whose_preamble_runs_into_no_word(
    start, services, llm, monkeypatch, is_openai, model
):
    if is_openai:
        monkeypatch.setattr(openai_models, "OPENAI_URL", services.settings["ROOMTONE_REALTIME_URL"])
    llm.responder = lambda _: "One moment. Seven days."
    answer = await start().ask("How long is a week?")
    assert services.sessions[0].model == model
    assert answer.voiced == "One moment. Seven days."
    assert answer.seconds == pytest.approx(4 * WORD_S, abs=0.01)


async def test_sound_text_and_pictures_share_one_connection_that_closes_when_idle(
    start, services, llm, row_id, monkeypatch
):
    monkeypatch.setattr(realtime, "IDLE_S", 0.1)
    llm.responder = lambda _: "Seven days."
    talk = start()
    talk.history += [Message("user", "Hello."), Message("assistant", "Hi.")]

    spoken = await talk.ask("How long is a week?", sound=TONE, note="Today is Friday.")
    talk.history.append(Message("assistant", "Dinner is ready."))
    llm.responder = lambda _: "Blue."
    await talk.ask("And this?", image=PICTURE)

    assert (spoken.voiced, spoken.seconds) == ("Seven days.", pytest.approx(2 * WORD_S, abs=0.01))
    first, second = llm.requests
    assert "Juniper" in first["messages"][0]["content"]
    assert "Ada" in last_user_text(first) and "Friday" in last_user_text(first)
    assert conversation(second)[:2] == ["Hello.", "Hi."] and "s of sound" in conversation(second)[2]
    assert "Dinner is ready." in str(second) and conversation(second)[-1] == "And this?"
    if row_id == "grok":
        assert "cannot see" in last_user_text(second)
    else:
        assert images_in(second) == [PICTURE]
    (session,) = services.sessions
    loud_s = np.sum(np.abs(np.frombuffer(session.sound, np.int16)) > 300) / (
        16000 if row_id == "gemini" else 24000
    )
    assert loud_s == pytest.approx(1, abs=0.03) and not session.detects_turns
    await until(lambda: not session.is_open, "the idle connection to close")
    assert (talk.reported[0], talk.reported[-1]) == ("connected", "closed")


@ON_ANY
async def test_speculation_reaches_no_service(start, services):
    waiting = asyncio.Event()

    async def never():
        waiting.set()
        await asyncio.Event().wait()

    talk = start()
    asking = asyncio.create_task(talk.ask("Turn on the", sound=TONE, go_ahead=never))
    await waiting.wait()
    await asyncio.sleep(0.2)
    asking.cancel()
    await asyncio.wait([asking])

    assert (services.sessions, talk.events) == ([], [])


@pytest.mark.parametrize("words", [None, 6], ids=["all made", "still being made"])
async def test_the_service_keeps_only_what_was_heard(start, services, llm, row_id, words):
    llm.responder = lambda _: STORY
    talk = start()
    await talk.ask("A story?", words=words)
    talk.history[-1] = Message("assistant", "Once upon time")

    assert (await talk.ask("Another?")).voiced == STORY

    assert conversation(llm.requests[-1]) == ["A story?", "Once upon time", "Another?"]
    assert len(services.sessions) == (1 if row_id == "openai" else 2)


@ON_ANY
async def test_a_cleared_history_is_gone_from_the_service_too(start, llm):
    talk = start()
    await talk.ask("My code is four.")
    talk.history.clear()

    await talk.ask("What is my code?")

    assert conversation(llm.requests[-1]) == ["What is my code?"]


@pytest.mark.parametrize("mishap", ["drop", "limit"])
async def test_an_answer_that_is_cut_off_goes_on(start, services, llm, mishap):
    llm.responder = lambda body: "came home." if '"The ships"' in last_user_text(body) else "The ships sank."
    services.script.mishaps = [mishap]
    talk = start()
    talk.history += [Message("user", "Hello."), Message("assistant", "Hi.")]

    answer = await talk.ask("And then?")

    assert (answer.voiced, answer.failure) == ("The ships came home.", None)
    assert conversation(llm.requests[-1]) == ["Hello.", "Hi.", "And then?"]
    assert "dropped" in talk.reported


async def test_a_session_that_ends_between_turns_is_resumed_with_its_context(start, services, llm, row_id):
    llm.responder = lambda _: "Noted."
    talk = start()
    await talk.ask("My cat is Tom.", sound=TONE)

    await services.sessions[0].reach_limit()
    await until(lambda: "dropped" in talk.reported, "the end to be noticed")
    await until(lambda: not services.open_connections(row_id), "no connection to be left open")

    assert (await talk.ask("Who is Tom?")).voiced == "Noted."
    assert conversation(llm.requests[-1]) == ["My cat is Tom.", "Noted.", "Who is Tom?"]


async def test_a_passing_error_costs_neither_the_answer_nor_the_connection(start, services, row_id):
    services.script.mishaps = ["failed", "error"]
    talk = start()

    assert (await talk.ask("Hello?")).voiced == "This is the scripted answer."

    if row_id != "gemini":  # It has no errors but those that close the socket.
        assert len(services.sessions) == 1 and talk.reported.count("error") == 2
    assert KEYS[row_id] not in str(talk.events)


async def test_a_wrong_key_or_voice_is_named(start, services, row_id):
    def settings(**changed):
        return Settings.model_validate(services.settings | changed)

    wrong_key = {VARIABLES[row_id]: "sk-mistaken-key"}
    talk = start(**wrong_key)

    (failure,) = (await talk.ask("Hello?")).parts

    assert failure.code == "key_refused" and VARIABLES[row_id] in failure.remedy
    assert "sk-mist" not in f"{failure} {talk.events}"
    assert await check(settings(**wrong_key), row_id) == failure
    assert "Nobody" in (await check(settings(ROOMTONE_BACKEND=f"{row_id}:@Nobody"), row_id)).message
    assert VARIABLES[row_id] in (await check(Settings(), row_id)).message
    assert await check(settings(), row_id) is None


@pytest.mark.parametrize(
    ("mishap", "code"), [("quota", "rate_limited"), ("hang", "timeout"), (None, "unreachable")]
)
async def test_a_service_that_fails_says_so_before_any_sound_and_rests(
    start, services, row_id, mishap, code, monkeypatch
):
    if mishap == "hang":
        monkeypatch.setattr(connection, "ANSWER_S", 0.2)
        monkeypatch.setattr(realtime, "HOLDING_AFTER_S", 0.1)
    services.script.mishaps = [mishap]
    services.fail(row_id, mishap is None)
    talk = start()

    *before, failure = (await talk.ask("Hello?")).parts

    assert failure.code == code and talk.realtime.is_resting(row_id)
    assert all(isinstance(part, WaitPhrase) for part in before) and (before or mishap != "hang")
    monkeypatch.setattr(connection, "ANSWER_S", 8)
    services.fail(row_id, False)
    assert (await talk.ask("Hello?")).voiced and not talk.realtime.is_resting(row_id)


@ON_ANY
async def test_words_without_sound_go_to_the_local_voice(start, services):
    services.script.mishaps = ["mute"]

    answer = await start().ask("Hello?")

    assert (answer.voiced, answer.for_local_voice) == ("", "This is the scripted answer.")


async def test_a_tool_runs_once_even_if_the_connection_is_lost_after_it(start, services, llm, row_id):
    runs = []
    calls_first(llm, "lamp", '{"level": 3}')
    llm.responder = lambda body: body["messages"][-1]["content"]
    services.script.mishaps = [None, "failed", "failed"][: 2 if row_id == "gemini" else 3]
    talk = start()
    odd = {"type": "object", "properties": {"name": {"type": ["string", "null"]}}}
    talk.tools += [lamp(runs), Tool("odd", "Has a schema that Gemini lacks.", odd, lamp([]).run)]

    answer = await talk.ask("Light, please.")

    assert (answer.voiced, runs, len(services.sessions)) == ("The lamp is on.", [{"level": 3}], 2)
    assert [event.status for event in talk.events if event.type == "tool"][-1] == "done"
    offered = {tool["name"] for tool in services.sessions[0].tools}
    assert "hand_off" in offered and ("odd" in offered) == (row_id != "gemini")


@ON_ANY
async def test_a_request_that_goes_on_after_a_pause_runs_its_tool_once(start, llm):
    runs = []
    calls_first(llm, "lamp")
    talk = start()
    talk.tools.append(lamp(runs))
    await talk.ask("Light,", turn_id="one", words=1)
    talk.history.clear()

    assert (await talk.ask("Light, please.", turn_id="one")).voiced
    assert runs == [{}]
    await talk.ask("And again.")
    assert runs == [{}, {}]


@ON_ANY
async def test_no_other_back_end_takes_over_once_a_tool_has_run(start, services, llm):
    calls_first(llm, "lamp")
    services.script.mishaps = [None, "quota"]
    talk = start()
    talk.tools.append(lamp([], speaks=True))

    answer = await talk.ask("Light, please.")

    assert (answer.for_local_voice, answer.failure.code) == ("The lamp is on.", "broke_off")


async def test_a_tool_that_needs_a_yes_waits_for_the_persons_own(start, llm):
    runs = []
    calls_first(llm, "lamp")
    talk = start()
    talk.tools.append(lamp(runs, needs_yes=True, speaks=True))

    question = await talk.ask("Light, please.")
    assert question.for_local_voice.endswith("?") and not runs

    assert "lamp is on" in (await talk.ask("Yes.")).for_local_voice
    assert runs == [{}]


@pytest.mark.parametrize("obeys", [True, False])
async def test_as_only_the_voice_it_says_what_the_background_agent_answers(
    start, services, llm, row_id, obeys
):
    def responder(body):
        if body["model"] != row_id:
            return "Canberra."
        return "It is Canberra." if "Canberra" in str(body["messages"]) else "Sydney, I guess."

    llm.responder = responder
    if obeys:
        calls_first(llm, "ask_agent", '{"request": "The capital of Australia?"}')
    talk = start(ROOMTONE_REALTIME_ROLE="voice")

    answer = await talk.ask("What is the capital of Australia?")

    assert answer.voiced == "It is Canberra."
    session = services.sessions[0]
    assert [tool["name"] for tool in session.tools] == [
        "ask_agent"
    ] and "only the voice" in session.instructions
    assert ("'tool_choice': 'required'" in str(session.received)) == (row_id != "gemini")


def test_a_box_without_keys_loads_no_plugin(monkeypatch):
    loaded = []
    monkeypatch.setattr(Row, "load", lambda row: loaded.append(row.id))

    realtime.import_plugins(Settings())
    realtime.import_plugins(Settings.model_validate({"XAI_API_KEY": "xai-key"}))

    assert loaded == ["grok"]
