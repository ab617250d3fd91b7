"""The LlmClient against a scripted server over real HTTP, with every wait made short."""

import asyncio
import contextlib
import json
import logging
import time
from dataclasses import replace

import pytest

from agent.llm.attempt import Patience
from agent.llm.client import LlmClient, WaitPhrase
from agent.llm.dialect import LESSON_S, Dialect, forget_lessons, recall, remember
from agent.llm.faults import SpokenFault
from agent.llm.prompt import Message, Prompt
from roomtone.model_choice import ModelChoice
from tests.cases import load_cases
from tests.support.scripted_model import ScriptedModel, images_in, last_user_text
from tests.support.waiting import until

PATIENT = Patience(holding_s=60, pause_s=0.001)
PICTURE = "data:image/jpeg;base64,AAAA"
TOOL = {"type": "function", "function": {"name": "clock"}}
PAST = (Message("assistant", "Welcome."), Message("user", "Hello.", "Ana"), Message("assistant", "Hi."))
PROMPT = Prompt("You are Juniper, an assistant.", (*PAST, Message("user", "Is rice good?", "Ana")))
ANSWER = "This is the scripted answer."


@pytest.fixture
async def server():
    forget_lessons()
    async with ScriptedModel() as server:
        yield server


@contextlib.asynccontextmanager
async def thinking(server, model="scripted", key=None, **patience):
    llm_client = LlmClient(ModelChoice(server.url, model, key), replace(PATIENT, **patience))
    async with contextlib.aclosing(llm_client):
        yield llm_client


async def ask(server, prompt=PROMPT, **options):
    """The text of a reply from a new LlmClient, and its failure if it has one."""
    async with thinking(server, **options) as llm_client:
        parts = [part async for part in llm_client.reply(prompt)]
    assert not any(isinstance(part, SpokenFault) for part in parts[:-1])
    failure = parts[-1] if isinstance(parts[-1], SpokenFault) else None
    return "".join(part for part in parts if isinstance(part, str)), failure


def refusal(message, status=400):
    return {"status": status, "body": {"error": {"message": message}}}


def says(*chunks, **more):
    return {"deltas": [{"content": chunk} for chunk in chunks], "finish_reason": "stop", **more}


@pytest.mark.parametrize("case", load_cases("llm-streams"), ids=lambda case: case["name"])
async def test_shared_case(server, case):
    server.will_follow([{**step, "delay_s": 0} for step in case["steps"]])
    stall_s = 0.2 if case["steps"][-1].get("then") == "hang" else 8
    text, failure = await ask(server, replace(PROMPT, tools=(TOOL,)), stall_s=stall_s)

    assert (None if failure else text) == case["spoken"]
    told = f"{text} {failure.spoken} {failure.message} {failure.remedy}" if failure else text
    assert not [never for never in case["never"] if never.lower() in told.lower()]


async def test_thinking_is_off_the_reply_is_capped_and_the_speaker_is_named(server):
    await ask(server, replace(PROMPT, note="It is noon."))
    [body] = server.requests
    assert (body["reasoning_effort"], body["chat_template_kwargs"]) == ("none", {"enable_thinking": False})
    assert body["max_tokens"] == 300
    assert last_user_text(body) == "My name is Ana.\n\n(It is noon.)\nIs rice good?"


@pytest.mark.parametrize("plain_roles", [False, True])
async def test_warming_reads_the_next_requests_prefix_also_when_a_block_is_dropped(server, plain_roles):
    remember(server.url, "scripted", Dialect(plain_roles=plain_roles))
    history = PAST
    async with thinking(server) as llm_client:
        for turn in range(14):
            await llm_client.warm(replace(PROMPT, history=history))
            history += (Message("user", f"Question {turn}?", "Ana"),)
            _ = [
                part async for part in llm_client.reply(replace(PROMPT, history=history, note=f"Note {turn}"))
            ]
            history += (Message("assistant", "A long answer. " * 40),)

    for warmup, request in zip(server.warmups, server.requests, strict=True):
        assert warmup["messages"][:-1] == request["messages"][:-1]
        assert last_user_text(request).startswith(last_user_text(warmup))
    assert "Question 0" not in json.dumps(server.requests[-1])
    assert len(server.connections) == 1


QUIRKS = {
    "tools": ("this model can't do function calling", lambda body: "tools" in body),
    "images": ("image input is not supported", images_in),
    "system": ("System role not supported", lambda body: body["messages"][0]["role"] == "system"),
    "option": ("Unknown parameter: 'chat_template_kwargs'.", lambda body: "chat_template_kwargs" in body),
    "cap": ("'max_tokens' is unsupported. Use 'max_completion_tokens'.", lambda body: "max_tokens" in body),
    "unknown words": ("computer says no", lambda body: "reasoning_effort" in body),
}


@pytest.mark.parametrize("quirk", QUIRKS)
async def test_a_refusal_is_repaired_and_remembered_for_that_model(server, quirk):
    message, offends = QUIRKS[quirk]
    server.quirk = lambda body: refusal(message) if offends(body) else None
    prompt = replace(PROMPT, tools=(TOOL,), image=PICTURE)

    for _ in range(2):
        server.requests.clear()
        text, failure = await ask(server, prompt)
        assert text.endswith(ANSWER) and not failure
    assert len(server.requests) == 1

    await ask(server, prompt, model="another")
    assert offends(server.requests[1])


async def test_a_guess_that_was_not_the_cure_is_not_remembered(server):
    server.quirk = lambda body: refusal("computer says no") if "reasoning_effort" in body else None
    await ask(server, replace(PROMPT, tools=(TOOL,), image=PICTURE))
    assert await ask(server, replace(PROMPT, tools=(TOOL,), image=PICTURE)) == (ANSWER, None)
    assert images_in(server.requests[-1]) and "tools" in server.requests[-1]


async def test_one_bad_picture_does_not_make_the_model_blind(server):
    server.will_follow([refusal("Failed to load image or audio file"), says("No idea.")])
    await ask(server, replace(PROMPT, image=PICTURE))
    await ask(server, replace(PROMPT, image=PICTURE))
    assert images_in(server.requests[-1]) == [PICTURE]


def test_a_lesson_does_not_last_for_ever():
    remember("url", "model", Dialect(tools=False))
    assert not recall("url", "model").tools
    assert recall("url", "model", now=time.monotonic() + LESSON_S).tools


async def test_a_model_without_vision_says_so_but_not_on_every_turn(server):
    server.quirk = lambda body: refusal("no image support") if images_in(body) else None
    text, _ = await ask(server, replace(PROMPT, image=PICTURE))
    assert text.startswith("I can't see pictures.")

    history = (*PROMPT.history, Message("assistant", text), Message("user", "Who wrote Emma?"))
    assert await ask(server, replace(PROMPT, history=history, image=PICTURE)) == (ANSWER, None)


@pytest.mark.parametrize("question", ["What is this?", "What am I holding?", "Describe the photo."])
async def test_a_model_without_vision_is_not_left_to_invent_a_picture(server, question):
    server.quirk = lambda body: refusal("no image support") if images_in(body) else None
    for _ in range(2):
        text, failure = await ask(server, Prompt("", (Message("user", question),), image=PICTURE))
        assert not text and "can't see" in failure.spoken
    assert len(server.requests) == 1


OVERFLOW = {"message": "The prompt is greater than the context length"}


@pytest.mark.parametrize(
    "overflow",
    [
        {"raw": [f"data: {json.dumps({'error': OVERFLOW})}"]},
        {"raw": [f"event: error\ndata: {json.dumps(OVERFLOW)}"]},
        {"raw": [f"error: {json.dumps(OVERFLOW)}"]},
        {"body": {"error": OVERFLOW["message"]}},
    ],
)
async def test_overflow_inside_a_200_is_recovered_from_and_then_avoided(server, overflow):
    server.quirk = lambda body: overflow if len(body["messages"]) > 40 else None
    prompt = replace(PROMPT, history=PAST[1:] * 60 + PROMPT.history[-1:])

    assert await ask(server, prompt) == (ANSWER, None)
    server.requests.clear()
    assert await ask(server, prompt) == (ANSWER, None)
    assert len(server.requests) == 1


async def test_a_request_that_can_never_fit_costs_later_turns_no_history(server):
    server.will_follow([refusal(OVERFLOW["message"])])
    assert (await ask(server))[1].code == "model_context_full"
    server.forget_scripts()
    await ask(server)
    assert server.requests[-1] == server.requests[0]


@pytest.mark.parametrize("nothing", [says(""), says("...", "🙂"), says("thought\n", "Secret.")])
async def test_no_answer_is_asked_for_again_exactly_once(server, nothing):
    server.will_follow([nothing])
    text, failure = await ask(server)
    assert not text and failure
    assert len(server.requests) == 2


async def test_after_a_tool_call_the_second_try_does_not_repeat_the_first(server):
    server.will_follow([says("Let me see.", "<tool_call>{}</tool_call>"), says("Let me", " see. It is six.")])
    assert await ask(server) == ("Let me see. It is six.", None)


@pytest.mark.parametrize(
    ("step", "patience", "code"),
    [
        (says("Late.", delay_s=60), {"first_token_s": 0.1}, "timeout"),
        (says("", endless=True, gap_s=0.01), {"first_token_s": 0.1}, "timeout"),
        (
            {"deltas": [{"reasoning": "Hm"}], "endless": True, "gap_s": 0.01},
            {"thought_s": 0.1},
            "endless_thought",
        ),
        (says("<think>", "Hm", endless=True, gap_s=0.01), {"thought_s": 0.1}, "endless_thought"),
        (says("\n", endless=True), {"thought_s": 0.1}, "endless_thought"),
        (says("Again. ", endless=True), {}, "runaway"),
        (says(*map(" {}".format, range(900))), {}, "runaway"),
        (says("Half a", finish_reason=None, then="close"), {}, "broke_off"),
        ({"text": "<html>A router</html>"}, {}, "not_an_api"),
        (refusal("Slow down", 429) | {"headers": {"Retry-After": "600"}}, {}, "rate_limited"),
    ],
)
async def test_every_bad_reply_ends_with_its_cause_and_the_server_is_let_go(server, step, patience, code):
    server.will_follow([step])
    _, failure = await ask(server, **patience)
    assert failure.code == f"model_{code}"
    assert len(server.requests) <= 1
    await until(lambda: not server.open_streams, "the request is dropped", 5)


@pytest.mark.parametrize(
    "step",
    [
        says("Yes.", then="hang"),
        says("Yes.", finish_reason=None),
        says("Yes.", raw=[": ping", "data: {broken", 'data: {"choices": [null]}', "data: 7", "data: []"]),
        says([{"type": "thinking", "thinking": "Secret"}, {"type": "text", "text": "Yes.\ud83d"}]),
        {"body": {"choices": [{"message": {"content": "<think>Secret</think>Yes."}}]}},
    ],
)
async def test_an_odd_but_whole_reply_is_an_answer(server, step):
    server.will_follow([step])
    assert await ask(server) == ("Yes.", None)


async def test_a_long_wait_gets_one_holding_phrase_in_the_rooms_language(server):
    server.will_follow([says("", delay_s=0.05), says("Ja.", delay_s=0.05)])
    async with thinking(server, holding_s=0.02) as llm_client:
        parts = [part async for part in llm_client.reply(replace(PROMPT, language="de"))]
    assert parts == [WaitPhrase("Einen Moment."), "Ja."]


async def test_a_reply_that_may_be_declined_is_neither_asked_for_again_nor_filled(server):
    server.will_follow([says("", delay_s=0.05)])
    async with thinking(server, holding_s=0.01) as llm_client:
        assert [part async for part in llm_client.reply(replace(PROMPT, may_decline=True))] == []
    assert len(server.requests) == 1


async def test_a_reply_that_runs_into_the_cap_ends_with_a_whole_sentence(server):
    sentences = [f"Bee number {n} weighs {n * n}.5 grams. " for n in range(25)]
    words = [f"{word} " for word in "".join(sentences).split()]
    server.will_follow([says(*words, "And the next", " weighs 3.", finish_reason="length")])
    text, failure = await ask(server)
    assert not failure
    assert text.split() == f"{''.join(sentences)} There is more, if you want me to go on.".split()

    server.will_follow([says(*words, "And that is all")])
    assert await ask(server) == ("".join(sentences) + "And that is all", None)


async def test_a_thought_that_the_template_opens_is_known_before_anyone_asks(server):
    server.quirk = lambda body: says("A secret", " plan.", "</think>", "Yes.", gap_s=0.01)
    async with thinking(server) as llm_client:
        await llm_client.learn_habits()
    assert await ask(server) == ("Yes.", None)


async def test_the_sound_goes_with_the_picture_and_the_words_unless_it_is_too_long(server):
    await ask(server, replace(PROMPT, image=PICTURE, audio=b"RIFF"))
    picture, words, sound = server.requests[0]["messages"][-1]["content"]
    assert picture["image_url"]["url"] == PICTURE and words["text"].endswith("Is rice good?")
    assert sound == {"type": "input_audio", "input_audio": {"data": "UklGRg==", "format": "wav"}}

    await ask(server, replace(PROMPT, audio=bytes(31 * 32000)))
    assert isinstance(server.requests[1]["messages"][-1]["content"], str)


@pytest.mark.parametrize(
    ("status", "message"),
    [
        (500, "audio input is not supported - hint: you may need to provide the mmproj"),
        (500, "Please install vllm[audio] for audio support"),
        (400, "Content blocks are expected to be either text or image_url type."),
        (400, "invalid message format"),
    ],
)
async def test_a_server_that_refuses_sound_gets_the_words_and_keeps_its_camera(server, status, message):
    server.quirk = lambda body: refusal(message, status) if "input_audio" in json.dumps(body) else None
    for _ in range(2):
        assert await ask(server, replace(PROMPT, image=PICTURE, audio=b"RIFF", tools=(TOOL,))) == (
            ANSWER,
            None,
        )
    assert len(server.requests) == 3
    assert images_in(server.requests[-1]) and "tools" in server.requests[-1]


async def test_a_server_that_stumbles_over_one_call_keeps_its_tools(server):
    server.will_follow([refusal("Failed to parse tool call arguments as JSON", 500), says("Sorry.")])
    await ask(server, replace(PROMPT, tools=(TOOL,)))
    assert recall(server.url, "scripted").tools


async def test_tools_that_overflow_the_context_are_left_out(server):
    server.quirk = lambda body: refusal(OVERFLOW["message"]) if "tools" in body else None
    assert await ask(server, replace(PROMPT, tools=(TOOL,) * 9)) == (ANSWER, None)
    assert not recall(server.url, "scripted").tools


async def test_closing_a_reply_drops_its_request(server):
    server.will_stream("One.", " Two.", gap_s=60)
    async with thinking(server) as llm_client:
        async with contextlib.aclosing(llm_client.reply(PROMPT)) as reply:
            assert await anext(reply) == "One."
        await until(lambda: not server.open_streams, "the request is dropped", 5)


async def test_a_slow_listener_is_not_taken_for_a_stalled_server(server):
    server.will_stream("One.", " Two.")
    async with thinking(server, stall_s=0.2) as llm_client:
        reply = llm_client.reply(PROMPT)
        await anext(reply)
        await asyncio.sleep(0.3)
        assert [part async for part in reply] == [" Two."]


@pytest.mark.parametrize("status", [400, 401, 500])
async def test_the_key_is_never_told_even_if_the_server_quotes_it(server, caplog, status):
    caplog.set_level(logging.DEBUG)
    server.will_follow([refusal("No luck with hunter2-secret", status)])
    _, failure = await ask(server, key="hunter2-secret")
    assert "hunter2" not in f"{failure} {caplog.text}"


async def test_with_no_model_named_the_servers_first_chat_model_is_used(server):
    server.models = ["nomic-embed-text", "chatty"]
    await ask(server, model=None)
    assert server.requests[0]["model"] == "chatty"


async def test_a_problem_is_named_with_its_remedy_and_without_generating():
    async with ScriptedModel(models=["gemma:latest"]) as server:
        server.key = "right"
        for model, key, named in [
            ("gemma", "right", None),
            ("gema", "right", "gemma"),
            ("gemma", "x", "_KEY"),
        ]:
            async with thinking(server, model, key) as llm_client:
                problem = await llm_client.problem()
            assert named in problem if named else problem is None
        assert not server.requests
    async with thinking(server) as llm_client:
        assert "ROOMTONE_LLM_URL" in await llm_client.problem()
        await llm_client.warm(replace(PROMPT, history=()))
    assert (await ask(server))[1].code == "model_unreachable"
