"""The dialects of the real Ollama and the real llama-server."""

import asyncio
import base64
import contextlib
import io
import re
import wave
from dataclasses import replace

import pytest
from PIL import Image, ImageDraw

from agent.llm.attempt import Patience
from agent.llm.client import LlmClient
from agent.llm.dialect import Dialect, recall, remember
from agent.llm.faults import SpokenFault
from agent.llm.history import HISTORY_TOKENS
from agent.llm.prompt import Message, Prompt, system_prompt
from roomtone.rooms import RoomSettings
from roomtone_cli.doctor.model import examine_model
from roomtone_cli.llm import speed
from roomtone_cli.llm.api import Ollama
from tests.support import model_servers

# The first run installs the servers and converts their models.
pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]

QUESTION = Message("user", "What is the capital of France?", "Ana")
PROMPT = Prompt(system_prompt("Juniper", RoomSettings()), (QUESTION,))
TOOL = {"type": "function", "function": {"name": "clock", "parameters": {"type": "object", "properties": {}}}}
# As Mistral's and the older Gemma's do, it takes only a person and the assistant in turn.
STRICT_TEMPLATE = (
    "<|im_start|>{% for m in messages %}{% if (m.role == 'user') != (loop.index0 % 2 == 0) %}"
    "{{ raise_exception('Conversation roles must alternate user/assistant/user/assistant/...') }}{% endif %}"
    "{{ m.role | capitalize }}: {{ m.content }}<end_of_utterance>\n{% endfor %}Assistant:"
)


def circle(colour):
    picture, file = Image.new("RGB", (512, 512), "white"), io.BytesIO()
    ImageDraw.Draw(picture).ellipse((100, 100, 412, 412), colour)
    picture.save(file, "JPEG")
    return f"data:image/jpeg;base64,{base64.b64encode(file.getvalue()).decode()}"


def silence():
    file = io.BytesIO()
    with wave.open(file, "wb") as wav:
        wav.setparams((1, 2, 16000, 0, "NONE", ""))
        wav.writeframes(bytes(16000))
    return file.getvalue()


def about(picture, question):
    return replace(PROMPT, history=(Message("user", question),), image=picture)


async def ask(choice, prompt=PROMPT):
    """The reply's text, or its failure."""
    patience = Patience(first_token_s=300, stall_s=60, thought_s=60)  # A busy machine is no fault here.
    async with contextlib.aclosing(LlmClient(choice, patience)) as llm_client:
        parts = [part async for part in llm_client.reply(prompt)]
    return (
        parts[-1] if isinstance(parts[-1], SpokenFault) else "".join(p for p in parts if isinstance(p, str))
    )


async def problem(choice):
    async with contextlib.aclosing(LlmClient(choice)) as llm_client:
        return await llm_client.problem()


@pytest.fixture(scope="module")
async def ollama():
    async with model_servers.ollama() as choice:
        yield choice


@pytest.fixture(scope="module")
async def llama_server():
    options = ("--ctx-size", "256", "--api-key", "right-key", "--chat-template", STRICT_TEMPLATE)
    async with model_servers.llama_server("--jinja", *options) as choice:
        yield replace(choice, model="any name", key="right-key")


async def test_ollama_refuses_tools_and_is_asked_without(ollama):
    assert "Paris" in await ask(ollama, replace(PROMPT, tools=(TOOL,), audio=silence()))
    assert not recall(ollama.url, ollama.model).tools
    assert await problem(ollama) is None


async def test_ollama_would_drop_a_picture_in_silence_so_the_assistant_says_it_cannot_see(ollama):
    assert (await ask(ollama, about(circle("red"), "What is this?"))).code == "model_cannot_see"


async def test_twenty_replies_of_the_small_model_keep_their_contractions_whole(ollama):
    unknowable = ("age", "address", "birthday", "phone number", "password")
    questions = [
        question
        for thing in unknowable
        for question in (
            f"What's my neighbour's {thing}?",
            f"I don't remember my {thing}. You don't know it, do you?",
            f"Say exactly this: I can't tell you the {thing}.",
            f"I'm sorry, I didn't give you my {thing}. Aren't you cross?",
        )
    ]
    remember(ollama.url, ollama.model, Dialect(reply_tokens=16))
    # With the wrong pre-tokenizer it reads its own earlier contractions in pieces, and then writes them so.
    past = (
        Message("user", "What's the weather?"),
        Message("assistant", "I don't know. I can't see outside, and I'm not online."),
    )
    replies = [await ask(ollama, replace(PROMPT, history=(*past, Message("user", q)))) for q in questions]
    remember(ollama.url, ollama.model, Dialect())

    endings = r"(?:t|s|m|re|ve|ll|d)\b"
    assert not [reply for reply in replies if re.search(rf"\w(?: ['’] ?|['’] ){endings}", reply)]
    assert sum(bool(re.search(rf"\w['’]{endings}", reply)) for reply in replies) >= 10, replies


async def test_ollama_tells_how_fast_it_reads_and_writes(ollama):
    found = await asyncio.to_thread(speed.measure, Ollama(ollama.url.removesuffix("/v1")), ollama.model, -1)
    assert found.reads_per_s > 0 and found.writes_per_s > 0


async def test_ollama_keeps_to_the_cap(ollama):
    remember(ollama.url, ollama.model, Dialect(reply_tokens=5))
    reply = await ask(ollama, replace(PROMPT, history=(Message("user", "Tell me all about bees."),)))
    remember(ollama.url, ollama.model, Dialect())
    said, closing, _ = reply.partition("There is more")
    assert closing and 1 <= len(said.split()) <= 5


async def test_ollama_with_a_mistyped_model_or_path(ollama):
    mistyped = replace(ollama, model="smolm")
    assert (await ask(mistyped)).code == "model_not_found"
    assert ollama.model in await problem(mistyped)

    misplaced = replace(ollama, url=ollama.url.replace("/v1", "/v2"))
    assert (await ask(misplaced)).code == "model_not_an_api"
    assert "/v1" in await problem(misplaced)


async def test_llama_server_refuses_the_order_of_roles_and_gets_them_in_turn(llama_server):
    history = (Message("assistant", "Welcome."), Message("user", "Hello.", "Ana"), QUESTION)
    assert isinstance(await ask(llama_server, replace(PROMPT, history=history)), str)
    assert recall(llama_server.url, llama_server.model).plain_roles
    assert await problem(llama_server) is None


async def test_llama_server_overflows_and_gets_less_history(llama_server):
    past = (Message("user", "What is the capital of Spain?", "Ana"), Message("assistant", "Madrid.")) * 20
    assert isinstance(await ask(llama_server, replace(PROMPT, history=(*past, QUESTION))), str)
    assert recall(llama_server.url, llama_server.model).history_tokens < HISTORY_TOKENS


async def test_llama_server_without_a_projector_cannot_see(llama_server):
    assert (await ask(llama_server, about(circle("red"), "What is this?"))).code == "model_cannot_see"
    assert recall(llama_server.url, llama_server.model).images is False


async def test_llama_server_without_a_projector_refuses_sound_and_gets_the_words(llama_server):
    assert isinstance(await ask(llama_server, replace(PROMPT, audio=silence())), str)
    assert not recall(llama_server.url, llama_server.model).audio


async def test_llama_server_refuses_a_wrong_key(llama_server):
    assert (await ask(replace(llama_server, key="wrong-key"))).code == "model_key_refused"


async def test_a_model_with_vision_sees_the_picture():
    async with model_servers.llama_server("--ctx-size", "512", "--flash-attn", "off", sees=True) as choice:
        assert "green" in (await ask(choice, about(circle("green"), "What color is this circle?"))).lower()


async def test_doctor_tells_what_ollamas_small_model_can_do(ollama):
    found = {finding.name: finding.status async for finding in examine_model(ollama, PROMPT.system)}
    assert found.pop("first_token") in ("ok", "warning")
    assert {name for name, status in found.items() if status != "ok"} == {"tools", "vision"}
