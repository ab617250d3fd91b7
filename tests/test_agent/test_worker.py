"""The worker's control socket, against a token server that is a version ahead."""

import asyncio
from unittest.mock import AsyncMock, Mock

from aiohttp import web
from aiohttp.test_utils import TestServer

from agent.worker import _Worker
from roomtone import link
from roomtone.model_choice import ModelChoice
from roomtone.settings import Settings

UNKNOWN = ['{"kind": "from_the_future", "text": "private words"}', '{"kind": "relief"}', "[]", "no JSON"]
PART = link.Part(name="a stand-in", local=True)


async def test_a_message_that_it_does_not_know_is_logged_and_the_next_is_answered(caplog):
    answered = asyncio.Future()

    async def control(request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        for text in [*UNKNOWN, link.VoiceRequest(request_id="one", action="list").model_dump_json()]:
            await socket.send_str(text)
        async for frame in socket:
            if frame.json()["kind"] == "voice_result":
                answered.set_result(frame.json()["request_id"])
                break
        return socket

    app = web.Application()
    app.router.add_get("/worker/control", control)
    async with TestServer(app, host="127.0.0.1") as server, asyncio.TaskGroup() as tasks:
        parts = {name: Mock(part=PART, warnings=[]) for name in ("stt_engines", "voices", "mcp", "plugins")}
        parts["voices"].answer = AsyncMock(return_value=link.VoiceResult(request_id="one"))
        settings, model = Settings(http_port=server.port), ModelChoice(str(server.make_url("/v1")), "unused")
        worker = _Worker(
            Mock(settings=settings, livekit_secret="s" * 32, model=model, queues=[], **parts), ""
        )
        listening = tasks.create_task(worker.obey(tasks))
        assert await asyncio.wait_for(answered, 20) == "one"
        listening.cancel()
    assert caplog.text.count("not understood") == len(UNKNOWN) and "private words" not in caplog.text
