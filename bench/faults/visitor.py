"""Runs on the phone's host: a real browser follows the printed link, pairs, and talks over a bad network."""

import asyncio
import base64
import contextlib
import json
import os
import sys
import time
from collections.abc import AsyncIterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import playwright.async_api

from bench.faults import network
from bench.faults.firefox import firefox
from bench.latency.material import trimmed
from bench.results import Results
from tests.support.browser import INSTRUMENTS, Browser
from tests.support.recordings import AUDIBLE, likeness, recording_or_voice, to_pcm, transcribe
from tests.support.waiting import until

REQUEST, KEY_WORD = "how-old-is-the-brooklyn-bridge", "bridge"
# The model gives this only to a request that holds the key word, so hearing it proves both directions.
REPLY = "People have walked over it for many years."
# By letters, since a misread word still sounds like the right one. Half of the reply stays under this.
LIKE_THE_REPLY = 0.7
TURNS = 2
PATIENCE_S = 45
_PHASE = "document.getElementById('orb').dataset.phase"

# The scripted microphone lets go of the real one, so Firefox hides its address under a .local name. That is
# worth trying, but with no router it needs the real one. There it is held, as in real use, and it comes
# late, as when a person has to allow it.
_WATCH_CANDIDATES = """
if (sessionStorage.realMicrophone && navigator.mediaDevices) {
  const devices = navigator.mediaDevices;
  const scripted = devices.getUserMedia.bind(devices);
  devices.getUserMedia = async (constraints) => {
    await new Promise((resolve) => setTimeout(resolve, 2000));
    window.held = await MediaDevices.prototype.getUserMedia.call(devices, { audio: true });
    return scripted(constraints);
  };
}
window.candidates = [];
window.RTCPeerConnection = class extends RTCPeerConnection {
  constructor(...options) {
    super(...options);
    this.addEventListener("icecandidate", (event) => candidates.push(event.candidate?.candidate ?? ""));
  }
};
"""


def is_the_reply(reading: str) -> bool:
    return likeness(reading, REPLY) >= LIKE_THE_REPLY


@dataclass
class Visit:
    page: Any  # Playwright's Page, or a Firefox Tab
    browser: str
    hosts: tuple[str, str]  # the box's namespace and the phone's
    results: Results

    async def _wait(self, expression: str, what: str) -> None:
        async def holds() -> Any:
            # A page that is being replaced cannot be asked.
            with contextlib.suppress(RuntimeError, playwright.async_api.Error):
                return await self.page.evaluate(expression)

        await until(holds, what, PATIENCE_S, every_s=0.1)

    async def _fill_or_tap(self, element_id: str, text: str | None = None) -> None:
        element = f"document.getElementById('{element_id}')"
        await self._wait(f"{element}?.checkVisibility()", f"#{element_id} to show")
        await self.page.evaluate(f"{element}.value = {json.dumps(text)}" if text else f"{element}.click()")

    async def _listening(self) -> None:
        await self._wait(f"{_PHASE} === 'listening'", "the page to listen")

    async def pair(self, link: str) -> None:
        await self.page.goto(link, wait_until="commit")
        await self._fill_or_tap("pairing-name", "Ada")
        await self._fill_or_tap("pairing-room", self.browser)
        await self._fill_or_tap("pair")
        await self._fill_or_tap("start")
        await self._listening()

    async def _join_afresh(self) -> None:
        """A page that is reloaded in a call joins again by itself."""
        await self.page.evaluate("window.stale = true")
        await self.page.evaluate("setTimeout(() => location.reload())")
        await self._wait("!window.stale", "the page to load again")
        await self._listening()

    async def _turn(self) -> np.ndarray:
        """What the page's player played in answer."""
        await self._listening()
        await self.page.evaluate("instruments.startListening()")
        clip = trimmed(await asyncio.to_thread(recording_or_voice, REQUEST))
        pcm = base64.b64encode(to_pcm(clip.samples).tobytes()).decode()
        await self.page.evaluate(f"instruments.speak('{pcm}')")
        loud = f"instruments.loudness().map((peak) => peak > {AUDIBLE})"
        is_over = f"!{loud}.slice(-2).includes(true) && {_PHASE} === 'listening'"
        await self._wait(f"{loud}.includes(true) && {is_over}", "an answer to be played")
        blocks = await self.page.evaluate("instruments.recording()")
        return np.frombuffer(b"".join(map(base64.b64decode, blocks)), np.float32)

    async def _drop_and_return(self, outage_s: int) -> None:
        with network.dropping(self.hosts, network.EVERYTHING):
            await asyncio.sleep(outage_s)
            if await self.page.evaluate(_PHASE) == "listening":
                raise RuntimeError("the page still claimed to listen")

    async def _converse(self, condition: network.Condition) -> None:
        sounds: list[np.ndarray] = []
        ready_s = problem = None
        try:
            began = time.time()
            await self._join_afresh()
            if condition.outage_s:
                await self._drop_and_return(condition.outage_s)
                began = time.time()
                await self._listening()
            ready_s = round(time.time() - began, 1)
            await asyncio.sleep(0.5)
            for _ in range(TURNS):
                sounds.append(await self._turn())
        except (TimeoutError, RuntimeError, playwright.async_api.Error) as error:
            shown = await self.page.evaluate("document.getElementById('stage').innerText")
            problem = f"{error}; it showed: {' '.join(shown.split())}"
        played = [await asyncio.to_thread(transcribe, sound) for sound in sounds]
        record = self.results.add(
            "lan",
            browser=self.browser,
            condition=condition.description,
            ready_s=ready_s,
            turns=TURNS,
            answered=sum(map(is_the_reply, played)),
            candidates=await self.page.evaluate("candidates"),
            played=played,
            problem=problem,
        )
        print(
            f"{self.browser}, {condition.description}: {record['answered']} of {TURNS} answered",
            problem or "",
            flush=True,
        )

    async def try_network(self, name: str) -> None:
        condition = network.CONDITIONS[name]
        await self.page.evaluate(
            f"sessionStorage.realMicrophone = '{'' if condition.has_router else 'held'}'"
        )
        with contextlib.ExitStack() as stack:
            if condition.has_router:
                stack.enter_context(network.default_route(self.hosts[1]))
            if condition.rule:
                stack.enter_context(network.dropping(self.hosts, condition.rule))
            await self._converse(condition)


@contextlib.asynccontextmanager
async def _page(name: str, ca: Path) -> AsyncIterator[Any]:
    if name == "firefox":
        script = f"{INSTRUMENTS.read_text()}; instruments.scriptedMicrophone = true; {_WATCH_CANDIDATES}"
        async with firefox(ca, script) as tab:
            yield tab
    else:
        browser = Browser()
        browser.trust(ca)
        async with browser:
            page = (await browser.device()).page
            await page.add_init_script(_WATCH_CANDIDATES)
            yield page


async def main(browser: str, box: str, phone: str, link: str, folder: str) -> None:
    results = Results(Path(folder))
    async with _page(browser, results.folder / "ca.crt") as page:
        visit = Visit(page, browser, (box, phone), results)
        await visit.pair(link)
        for name in results.of("run")[0]["plan"]["networks"]:
            await visit.try_network(name)


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
    os._exit(0)  # LiveKit's native threads can panic while the interpreter shuts down.
