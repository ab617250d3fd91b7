"""`roomtone up` with the real LiveKit, Ollama and small model."""

import asyncio
import contextlib
import json
import os
import re
import signal
import socket

import aiohttp
import psutil
import pytest
from aiohttp import web

from tests.support.fake_ollama import NO_SUCH_MODEL, OLD, PINNED, FakeOllama
from tests.support.house import House
from tests.support.scripted_model import ScriptedModel
from tests.support.waiting import until

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]


@pytest.fixture(scope="module")
async def real_house():
    async with House() as house:
        yield house


def running(processes: list[psutil.Process]) -> list[psutil.Process]:
    def runs(process: psutil.Process) -> bool:
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return list(filter(runs, processes))


async def test_it_prints_a_link_that_pairs_the_owner_and_pair_prints_a_members(real_house):
    code = (await real_house.link()).partition("#")[2]
    fingerprint = (await real_house.api("GET", "/api/status"))["ca_fingerprint"]
    assert all(part in real_house.output for part in ("roomtone is ready", "█", fingerprint))

    paired = await real_house.api("POST", "/api/pair", {"code": code, "name": "Ada"}, headers={})
    another = json.loads((await real_house.run("pair", "--json")).stdout)

    assert (paired["device"]["role"], another["role"]) == ("owner", "member")
    assert another["url"] == f"{real_house.url}/#{another['code']}"


async def test_the_real_model_answers_and_no_key_is_logged(real_house):
    assert "paris" in (await real_house.ask("hall", "What is the capital of France?"))["reply"].lower()
    keys = json.loads((real_house.data_dir / "keys.json").read_text())
    assert not any(key in real_house.output for key in (real_house.api_key, keys["livekit_secret"], "eyJ"))


async def test_two_rooms_that_take_turns_are_not_read_again():
    async with House(OLLAMA_DEBUG="1", ROOMTONE_LOG_LEVEL="debug") as house:
        if "loading cache slot" not in house.output:
            pytest.skip("this Ollama saves prompts by itself")
        for animal, room in zip(("owls", "bees", "foxes", "seals"), ("study", "porch") * 2, strict=True):
            began = len(house.output)
            await house.ask(room, f"Where do {animal} sleep?")
        reads = re.findall(r"cache slot\" .* used=(\d+) remaining=(\d+)", house.output[began:])
        assert reads and all(int(cached) > int(new) for cached, new in reads)


async def test_every_listener_is_on_loopback_and_ollama_gives_way(real_house):
    listeners = [
        found.laddr.ip
        for process in running(real_house.processes())
        for found in process.net_connections("tcp")
        if found.status == psutil.CONN_LISTEN
    ]
    assert len(listeners) >= 4 and set(listeners) <= {"127.0.0.1", "::1"}
    ollama = psutil.Process(real_house.pid("ollama"))
    assert all(process.nice() > os.nice(0) for process in (ollama, *ollama.children()))


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="only Linux keeps threads to cores")
async def test_every_thread_of_the_box_may_use_every_core(real_house):
    threads = [thread.id for process in running(real_house.processes()) for thread in process.threads()]
    cores = set()
    for thread in threads:
        with contextlib.suppress(ProcessLookupError):
            cores.add(frozenset(os.sched_getaffinity(thread)))
    assert cores == {frozenset(os.sched_getaffinity(0))}


async def test_a_second_copy_gets_one_message(real_house):
    second = await real_house.run("up")
    assert (second.returncode, second.stdout) == (1, "")
    [message] = second.stderr.splitlines()
    assert "already running" in message and await real_house.healthy()


async def test_a_port_in_use_gets_one_message_and_nothing_is_started():
    with socket.create_server(("127.0.0.1", 0)) as holder:
        house = House(ROOMTONE_PORT=str(holder.getsockname()[1]))
        refused = await house.run("up")
        await house.aclose()
    assert (refused.returncode, refused.stdout) == (1, "")
    [message] = refused.stderr.splitlines()
    assert f"Port {house.env['ROOMTONE_PORT']}/tcp is in use" in message


async def test_a_killed_ollama_loses_its_runner_and_comes_back_warm(real_house):
    runners = psutil.Process(real_house.pid("ollama")).children()
    await real_house.wait_for_restart("ollama", real_house.kill("ollama"))
    await until(lambda: "loaded and warmed" in real_house.output, "the model to be warmed", 60)

    choice = json.loads((real_house.data_dir / "model.json").read_text())
    async with aiohttp.request("GET", choice["url"].removesuffix("/v1") + "/api/ps") as response:
        assert [model["name"] for model in (await response.json())["models"]] == [choice["model"]]
    assert runners and not running(runners)


async def test_nothing_outlives_kill_9_and_the_next_start_tries_no_internet(real_house):
    before = real_house.processes()
    assert any("--model" in process.cmdline() or "runner" in process.cmdline() for process in running(before))
    await real_house.stop(signal.SIGKILL)
    await until(lambda: not running(before), "every process to end", 5)

    asked = []

    async def note(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        asked.append(await reader.readline())
        writer.close()

    async with await asyncio.start_server(note, "127.0.0.1", 0) as proxy:
        url = f"http://127.0.0.1:{proxy.sockets[0].getsockname()[1]}"
        real_house.env |= dict.fromkeys(("HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"), url)
        real_house.env |= dict.fromkeys(("NO_PROXY", "no_proxy"), "")
        await real_house.start()
        assert (await real_house.ask("hall", "Say hello."))["reply"]
        before = real_house.processes()
        assert await real_house.stop(signal.SIGINT, within_s=5) == 0

    assert asked == []
    await until(lambda: not running(before), "every process to end", 1)


async def test_with_an_ollama_that_runs_a_fallback_is_announced_and_that_ollama_left_alone():
    with FakeOllama() as ollama:
        ollama.pull_error = NO_SUCH_MODEL
        ollama.install("llama3.2:3b")
        wanted = f"{ollama.url.removeprefix('http://')}/library/wanted:1b"
        async with House(OLLAMA_HOST=ollama.url, ROOMTONE_LLM_MODEL=wanted) as house:
            await house.link()
            notice = (await house.api("GET", "/api/status"))["notice"]
            assert "llama3.2:3b" in notice and NO_SUCH_MODEL in notice
            assert "!\nAnswers come from llama3.2:3b" in house.output and "started ollama" not in house.output
            assert await house.stop() == 0
        assert ollama.loaded == ["llama3.2:3b"]


async def test_a_running_box_changes_to_gemma_when_ollama_is_updated_and_says_if_that_is_too_slow():
    async def notice_with(words):
        notice = (await house.api("GET", "/api/status"))["notice"] or ""
        return words in notice and notice

    with FakeOllama(OLD) as ollama:
        ollama.install("llama3.2:3b")
        async with House(OLLAMA_HOST=ollama.url, ROOMTONE_LLM_MODEL="gemma4:e2b") as house:
            assert (await house.ask("hall", "Say hello."))["reply"] == "Hello."
            assert await notice_with(f"needs Ollama 0.30.9 or later, and this one is {OLD}. Update Ollama")

            ollama.writes_per_s, ollama.version = 2, PINNED
            notice = await until(lambda: notice_with("too slow to talk with"), "the new notice", 60, 0.2)

            assert "writes 2.0" in notice and "llama3.2" not in notice
            ollama.calls.clear()
            assert (await house.ask("hall", "Say hello again."))["reply"] == "Hello."
            assert {asked["model"] for asked in ollama.asked("/v1/chat/completions")} == {"gemma4:e2b"}


async def test_stopping_is_not_logged_as_a_fault_when_livekit_goes_first(llm):
    async with House(llm) as house:
        await house.ask("hall", "Say hello.")
        house.kill("server", signal.SIGSTOP)  # The worker waits for its word, and so outlasts LiveKit.
        before = len(house.output)

        assert await house.stop() == 0

        last_words = house.output[before:]
        assert "stopped" in last_words
        assert "WARNING" not in last_words and "ERROR" not in last_words, last_words


class StoppingModel(ScriptedModel):
    """Once it is stopping, it holds the question for its models until it has stopped, and then fails."""

    def __init__(self):
        super().__init__()
        self.stopping, self.holding, self.stopped = (asyncio.Event() for _ in range(3))

    async def _list(self, request):
        if not self.stopping.is_set():
            return await super()._list(request)
        self.holding.set()
        await self.stopped.wait()
        raise web.HTTPServiceUnavailable


async def test_a_worker_that_is_stopping_does_not_warn_of_a_model_that_stops_with_it():
    async with StoppingModel() as llm, House(llm) as house:
        await house.ask("hall", "Say hello.")
        llm.stopping.set()
        await asyncio.wait_for(llm.holding.wait(), 10)
        house.kill("server", signal.SIGSTOP)  # The worker waits for its word, and so outlasts the model.
        before = len(house.output)

        worker = house.kill("agent", signal.SIGTERM)
        await asyncio.sleep(0.2)
        llm.stopped.set()
        await until(lambda: not psutil.pid_exists(worker), "the worker to end", 10)

        house.kill("server", signal.SIGCONT)
        assert f":{llm.port}" not in house.output[before:]
