"""Real MCP servers from npm over both transports, and `web_search` on a stand-in for SearXNG."""

import asyncio
import contextlib
import json
import sys

import psutil
import pytest
from aiohttp import web

from agent.tools.loop import Limits
from agent.tools.mcp_servers import McpServers
from roomtone.settings import Settings
from tests.support.house import free_ports
from tests.support.mcp_servers import everything_over_http, script_of
from tests.support.tool_room import tool_room
from tests.support.waiting import until

pytestmark = pytest.mark.slow


def write_file(folder, servers):
    (folder / "mcp.json").write_text(json.dumps({"mcpServers": servers}))
    return folder / "mcp.json"


@contextlib.asynccontextmanager
async def serving(folder, entries, **settings):
    servers = McpServers(Settings(mcp_file=str(write_file(folder, entries)), **settings))
    running = asyncio.create_task(servers.run())
    try:
        await servers.started(90)
        async with tool_room(lambda: servers.tools, limits=Limits(4, 60)) as room:
            room.servers = servers
            room.call = lambda tool, **arguments: room.toolbox.call(tool, arguments, room.context())
            yield room
    finally:
        running.cancel()
        await asyncio.wait([running])


def alive_in(folder):
    processes = psutil.process_iter(["cwd", "name", "status"])
    return [p for p in processes if p.info["cwd"] == str(folder.resolve()) and p.info["status"] != "zombie"]


async def test_a_program_over_stdio_is_limited_to_its_tools_and_started_again(tmp_path):
    (tmp_path / "note.txt").write_text("Buy leeks with open-sesame.")
    files = {
        "command": "node",
        "args": [await script_of("filesystem"), "."],
        "env": {"API_TOKEN": "open-sesame"},
        "allowedTools": ["read_text_file", "write_file", "list_directory", "raed"],
        "confirm": ["list_*"],
    }
    crashing = {
        "command": "sh",
        "args": ["-c", "echo 'Error: no database' >&2; sleep 0.2; exit 1"],
        "cwd": "/",
    }
    async with serving(
        tmp_path, {"files": files, "absent": {"command": "no-such-program"}, "crashing": crashing}
    ) as room:
        needs_yes = {tool.name: tool.needs_yes for tool in room.servers.tools}
        assert needs_yes == {"list_directory": True, "read_text_file": False, "write_file": True}
        for warning, named in zip(
            room.servers.warnings, ["raed", "no-such-program", "no database"], strict=True
        ):
            assert named in warning
        assert await room.call("read_text_file", path="note.txt") == "Buy leeks with ********."
        assert "ENOENT" in await room.call("read_text_file", path="gone.txt")

        before = alive_in(tmp_path)
        next(process for process in before if process.name() not in ("sh", "cat")).kill()
        await until(lambda: not alive_in(tmp_path), "the server to be gone")
        assert "leeks" in await room.call("read_text_file", path="note.txt")
    await until(lambda: not alive_in(tmp_path), "the server to end with the worker")


HINTED_SERVER = """
from mcp.server.mcpserver import MCPServer
from mcp.types import ToolAnnotations

server = MCPServer("hinted")
for name, hints in {
    "silent": None,
    "titled": ToolAnnotations(title="Feed the cat"),
    "writes": ToolAnnotations(read_only_hint=False),
    "reads": ToolAnnotations(read_only_hint=True),
    "adds": ToolAnnotations(destructive_hint=False),
    "wipes": ToolAnnotations(destructive_hint=True),
}.items():
    server.tool(name, annotations=hints)(lambda: "Done.")
server.run()
"""


@pytest.mark.parametrize(
    ("keys", "asking"),
    [
        ({}, {"silent", "titled", "writes", "wipes"}),
        ({"trusted": ["silent", "w*"], "confirm": ["wipes", "adds"]}, {"titled", "wipes", "adds"}),
        ({"trusted": True}, set()),
    ],
)
async def test_a_tool_asks_unless_it_is_harmless_or_trusted(tmp_path, keys, asking):
    entry = {"command": sys.executable, "args": ["-c", HINTED_SERVER], **keys}
    async with serving(tmp_path, {"hinted": entry}, searxng_url="http://127.0.0.1:9") as room:
        tools = {tool.name: tool for tool in room.servers.tools}
        assert len(tools) == 7 and not room.servers.warnings
        assert {name for name, tool in tools.items() if tool.needs_yes} == asking
        assert {name for name, tool in tools.items() if tool.is_read_only} == {"reads", "web_search"}
        assert tools["titled"].title == "Feed the cat"
        assert (await room.call("silent") == "Done.") is ("silent" not in asking)


async def test_a_server_over_http_costs_one_call_when_slow_or_down_and_none_when_restarted(tmp_path):
    port = free_ports(1)
    allowed = ["get-sum", "get-tiny-image", "get-structured-content", "trigger-long-running-operation"]
    url = f"http://127.0.0.1:{port}/mcp"
    entries = {"one": {"url": url, "allowedTools": allowed}, "two": {"url": url, "allowedTools": ["get-sum"]}}
    async with contextlib.AsyncExitStack() as stack:
        first = await stack.enter_async_context(everything_over_http(port))
        room = await stack.enter_async_context(serving(tmp_path, entries))
        assert "is 5" in await room.call("get-sum", a=2, b=3)
        assert "shown on the screen" in await room.call("get-tiny-image")
        await room.call("get-structured-content", location="Chicago")
        picture, weather = [event for event in room.events if event.type == "shown"]
        assert picture.image.startswith("data:image/png") and "temperature" in weather.data

        async with tool_room(lambda: room.servers.tools, limits=Limits(4, 0.3)) as hasty:
            slow = await hasty.toolbox.call(allowed[-1], {"duration": 60, "steps": 1}, hasty.context())
        assert "too long" in slow
        assert "is 7" in await room.call("get-sum", a=3, b=4)

        first.kill()
        await first.wait()
        assert "can't reach one" in await room.call("get-sum", a=1, b=1)
        assert "one cannot be used: it does not answer" in room.servers.warnings[0]
        await stack.enter_async_context(everything_over_http(port))
        assert "is 2" in await room.call("get-sum", a=1, b=1)
        assert "is 4" in await room.call("two_get-sum", a=2, b=2)
        assert not room.servers.warnings

        async with serving(tmp_path, {name: {"url": url} for name in "abc"}) as crowded:
            assert "allowedTools" in crowded.servers.warnings[0]


async def test_a_server_that_ignores_its_input_does_not_outlive_a_killed_worker(tmp_path):
    file = write_file(
        tmp_path, {"deaf": {"command": "sh", "args": ["-c", "trap '' TERM HUP; sleep 600 & sleep 600"]}}
    )
    program = (
        "import asyncio, sys; from agent.tools.mcp_servers import McpServers, Settings;"
        "asyncio.run(McpServers(Settings(mcp_file=sys.argv[1])).run())"
    )
    worker = await asyncio.create_subprocess_exec(sys.executable, "-c", program, file)
    try:
        await until(
            lambda: "sleep" in [p.info["name"] for p in alive_in(tmp_path)], "the server to start", 60, 0.2
        )
    finally:
        worker.kill()
        await worker.wait()
    await until(lambda: not alive_in(tmp_path), "the server and its child to end", every_s=0.2)


async def test_web_search_gives_the_model_words_and_the_page_sources(tmp_path, aiohttp_server):
    async def search(request):
        if request.query["q"] == "no json" or request.query["format"] != "json":
            raise web.HTTPForbidden
        pages = [
            {"title": f"Giraffe {n}", "url": f"https://zoo.example/{n}", "content": "Tall."} for n in range(9)
        ]
        return web.json_response(
            {"answers": [{"answer": "5.5 m"}], "results": [{"url": "javascript:1"}, 7, *pages]}
        )

    async def locked(request):
        raise web.HTTPUnauthorized

    app = web.Application()
    app.add_routes([web.get("/search", search), web.post("/mcp", locked)])
    searxng = await aiohttp_server(app, host="127.0.0.1")
    url = f"http://127.0.0.1:{searxng.port}"
    assert not McpServers(Settings(mcp_file=str(write_file(tmp_path, {})))).tools
    async with serving(tmp_path, {"locked": {"url": f"{url}/mcp"}}, searxng_url=url) as room:
        found = await room.call("web_search", query="tallest animal")
        assert found.startswith("5.5 m\nGiraffe 0: Tall.") and "zoo.example" not in found
        [shown] = [event for event in room.events if event.type == "shown"]
        assert [source.url for source in shown.sources] == [f"https://zoo.example/{n}" for n in range(5)]
        assert "search.formats" in await room.call("web_search", query="no json")
        await searxng.close()
        assert "ROOMTONE_SEARXNG_URL" in await room.call("web_search", query="anything")
        assert "answers 401" in room.servers.warnings[0]
