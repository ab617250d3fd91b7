import asyncio

from aiohttp import web

from agent.link.sockets import RoomLink
from roomtone import link
from tests.support.waiting import until


async def test_a_job_survives_a_message_that_it_does_not_know(aiohttp_server):
    async def speak(request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        for text in ('{"kind": "from the future"}', "not JSON", link.Forget().model_dump_json()):
            await socket.send_str(text)
        async for _ in socket:
            pass
        return socket

    app = web.Application()
    app.router.add_get("/worker/rooms/den", speak)
    server = await aiohttp_server(app)
    job = RoomLink(
        str(server.make_url("")), "a secret that is long enough for HS256", "den", "a", lambda: False
    )
    running = asyncio.create_task(job.run())
    await until(lambda: running.done() or not job.commands.empty(), "an order")
    assert job.commands.get_nowait() == link.Forget()
    running.cancel()
