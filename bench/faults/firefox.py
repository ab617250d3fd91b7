"""Just enough WebDriver BiDi to use the page in the system's Firefox, which Playwright cannot drive."""

import contextlib
import itertools
import json
import re
import shutil
import subprocess
import tempfile
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

import aiohttp

from roomtone_cli.processes import Command, running
from tests.support.waiting import until

PREFERENCES = {
    "media.navigator.streams.fake": True,
    "media.navigator.permission.disabled": True,
    "media.navigator.permission.fake": True,  # Otherwise a fake microphone does not count as an open one.
    "media.peerconnection.ice.obfuscate_host_addresses": True,
    "media.autoplay.default": 0,  # After a reload there is nobody to tap.
    "network.proxy.type": 0,
}


def firefox_path() -> str | None:
    return shutil.which("firefox-esr") or shutil.which("firefox")


class Tab:
    """The two calls of Playwright's `Page` that a visit needs."""

    def __init__(self, socket: aiohttp.ClientWebSocketResponse) -> None:
        self._socket = socket
        self._ids = itertools.count(1)

    async def open(self, script: str) -> None:
        await self._call("session.new", capabilities={})
        self._context = (await self._call("browsingContext.getTree"))["contexts"][0]["context"]
        await self._call("script.addPreloadScript", functionDeclaration=f"() => {{ {script} }}")

    async def goto(self, url: str, wait_until: str) -> None:
        await self._call("browsingContext.navigate", context=self._context, url=url, wait="none")

    async def evaluate(self, expression: str) -> Any:
        answer = await self._call(
            "script.evaluate",
            expression=f"Promise.resolve({expression}).then((value) => JSON.stringify(value ?? null))",
            target={"context": self._context},
            awaitPromise=True,
            userActivation=True,
        )
        if answer["type"] != "success":
            raise RuntimeError(answer["exceptionDetails"]["text"])
        return json.loads(answer["result"]["value"])

    async def _call(self, method: str, **params: Any) -> dict:
        number = next(self._ids)
        await self._socket.send_json({"id": number, "method": method, "params": params})
        while (message := await self._socket.receive_json(timeout=60)).get("id") != number:
            pass
        if message["type"] == "error":
            raise RuntimeError(f"{method}: {message['message']}")
        return message["result"]


@contextlib.asynccontextmanager
async def _silent_speaker(folder: Path) -> AsyncIterator[str]:
    """A sound server that plays to nowhere. With no output at all, Firefox keeps its audio suspended."""
    socket = folder / "sound"
    modules = ("module-null-sink", f"module-native-protocol-unix socket={socket} auth-anonymous=1")
    argv = ("pulseaudio", "-n", "--exit-idle-time=-1", *(f"--load={module}" for module in modules))
    async with running(Command(argv, {"HOME": str(folder), "XDG_RUNTIME_DIR": str(folder)}, lambda _: None)):
        await until(socket.exists, "PulseAudio to start")
        yield f"unix:{socket}"


@contextlib.asynccontextmanager
async def firefox(ca: Path, script: str) -> AsyncIterator[Tab]:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in PREFERENCES.items())
        Path(profile, "user.js").write_text("".join(lines))
        certutil = ["certutil", "-d", f"sql:{profile}"]
        subprocess.run([*certutil, "-N", "--empty-password"], check=True)
        subprocess.run([*certutil, "-A", "-n", "roomtone", "-t", "C,,", "-i", str(ca)], check=True)
        output: list[str] = []
        argv = (firefox_path(), "--headless", "--profile", profile, "--remote-debugging-port", "0")
        async with (
            _silent_speaker(Path(profile)) as speaker,
            running(Command(argv, {"HOME": profile, "PULSE_SERVER": speaker}, output.append)),
            aiohttp.ClientSession() as client,
        ):
            found = await until(lambda: re.search(r"ws://\S+", "\n".join(output)), "Firefox to start", 90)
            async with client.ws_connect(f"{found[0]}/session", max_msg_size=0) as socket:
                tab = Tab(socket)
                await tab.open(script)
                yield tab
