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
from bench.latency.scoring import word_errors
from bench.results import Results
from tests.support.browser import INSTRUMENTS, Browser
from tests.support.recordings import AUDIBLE, recording_or_voice, to_pcm, transcribe
from tests.support.waiting import until

REQUEST, KEY_WORD = "how-old-is-the-brooklyn-bridge", "bridge"
# The model gives this only to a request that holds the key word, so hearing it proves both directions.
REPLY = "It was opened a long time ago."
MISHEARD_WORDS = 2
TURNS = 2
DROP_S = 30
PATIENCE_S = 45

# The scripted microphone lets go of the real one. Firefox then offers only the address of its default
# route, under a .local name. That is worth trying, but with no default route it leaves no address at
# all, so there the real microphone is held, as it is in real use.
_WATCH_CANDIDATES = """
if (sessionStorage.holdMicrophone && navigator.mediaDevices) {
  window.held = MediaDevices.prototype.getUserMedia.call(navigator.mediaDevices, { audio: true });
}
window.candidates = [];
window.RTCPeerConnection = class extends RTCPeerConnection {
  constructor(...options) {
    super(...options);
    this.addEventListener("icecandidate", (event) => candidates.push(event.candidate?.candidate ?? ""));
  }
};
"""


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

        await until(holds, what, PATIENCE_S, every_s=0.2)

    async def _fill_or_tap(self, element_id: str, text: str | None = None) -> None:
        element = f"document.getElementById('{element_id}')"
        await self._wait(f"{element}?.checkVisibility()", f"#{element_id} to show")
        await self.page.evaluate(f"{element}.value = {json.dumps(text)}" if text else f"{element}.click()")

    async def _listening(self) -> None:
        await self._wait("document.getElementById('orb').dataset.phase === 'listening'", "the page to listen")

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

    async def _turn(self) -> str:
        """The words that the page's player played in answer."""
        await self._listening()
        await self.page.evaluate("instruments.startListening()")
        clip = trimmed(await asyncio.to_thread(recording_or_voice, REQUEST))
        pcm = base64.b64encode(to_pcm(clip.samples).tobytes()).decode()
        await self.page.evaluate(f"instruments.speak('{pcm}')")
        loud = f"instruments.loudness().map((peak) => peak > {AUDIBLE})"
        await self._wait(
            f"{loud}.includes(true) && !{loud}.slice(-3).includes(true)", "an answer to be played"
        )
        blocks = await self.page.evaluate("instruments.recording()")
        samples = np.frombuffer(b"".join(map(base64.b64decode, blocks)), np.float32)
        return await asyncio.to_thread(transcribe, samples)

    async def _drop_and_return(self) -> None:
        with network.dropping(self.hosts, network.EVERYTHING):
            await asyncio.sleep(DROP_S)
            if await self.page.evaluate("document.getElementById('orb').dataset.phase") == "listening":
                raise RuntimeError("the page still claimed to listen")

    async def _converse(self, condition: str, *, drop: bool = False) -> None:
        played: list[str] = []
        ready_s = problem = None
        try:
            began = time.time()
            await self._join_afresh()
            if drop:
                await self._drop_and_return()
                began = time.time()
                await self._listening()
            ready_s = round(time.time() - began, 1)
            await asyncio.sleep(0.5)
            for _ in range(TURNS):
                played.append(await self._turn())
        except (TimeoutError, RuntimeError, playwright.async_api.Error) as error:
            shown = await self.page.evaluate("document.getElementById('stage').innerText")
            problem = f"{error}; it showed: {' '.join(shown.split())}"
        record = self.results.add(
            "lan",
            browser=self.browser,
            condition=condition,
            ready_s=ready_s,
            turns=TURNS,
            answered=sum(word_errors(REPLY, words) <= MISHEARD_WORDS for words in played),
            candidates=await self.page.evaluate("candidates"),
            played=played,
            problem=problem,
        )
        print(
            f"{self.browser}, {condition}: {record['answered']} of {TURNS} answered",
            problem or "",
            flush=True,
        )

    async def try_each_network(self) -> None:
        await self.page.evaluate("sessionStorage.holdMicrophone = true")
        await self._converse("no route to the internet")
        await self.page.evaluate("delete sessionStorage.holdMicrophone")
        with network.default_route(self.hosts[1]):
            with network.dropping(self.hosts, network.LOSS):
                await self._converse("5 % loss each way")
            with network.dropping(self.hosts, network.NO_UDP):
                await self._converse("UDP blocked")
            await self._converse(f"the network drops for {DROP_S} s", drop=True)


@contextlib.asynccontextmanager
async def _page(name: str, ca: Path) -> AsyncIterator[Any]:
    if name == "firefox":
        scripts = [
            f"{INSTRUMENTS.read_text()}; window.instruments.scriptedMicrophone = true",
            _WATCH_CANDIDATES,
        ]
        async with firefox(ca, scripts) as tab:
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
        await visit.try_each_network()


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
    os._exit(0)  # LiveKit's native threads can panic while the interpreter shuts down.
