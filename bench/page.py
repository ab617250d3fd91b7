"""Measures the page on a real box: first load, tap to listening, idle drawing and a long history.

python -m bench.page [--write-docs]
"""

import argparse
import asyncio
import contextlib
import json
import statistics
from collections.abc import AsyncIterator
from urllib.parse import urlsplit

import numpy as np
from playwright.async_api import expect

from bench.results import README, circumstances, fill_in, table
from tests.support.browser import Browser, Screen
from tests.support.house import House
from tests.support.scripted_model import ScriptedModel
from tests.support.seeding import numbered_turns, seed
from tests.support.waiting import until

Row = list[object]
# As a user has it: the orb moves, and the microphone is the browser's own.
AS_USED = {"reduced_motion": "no-preference", "scripted_microphone": False}

TIME_THE_TAP = """() => {
  const orb = document.getElementById("orb");
  window.tapToListening = new Promise((resolve) => {
    addEventListener("click", ({ timeStamp }) => {
      new MutationObserver(() => orb.dataset.phase === "listening" && resolve(performance.now() - timeStamp))
        .observe(orb, { attributeFilter: ["data-phase"] });
    }, { once: true, capture: true });
  });
}"""
SCROLL_TO_THE_START = """async () => {
  const scroller = document.getElementById("scroller");
  const gaps = [];
  let most = 0;
  let before = await new Promise(requestAnimationFrame);
  while (scroller.querySelector(".words").textContent !== "Question 1") {
    scroller.scrollTop -= 300;
    const now = await new Promise(requestAnimationFrame);
    gaps.push(now - before);
    before = now;
    most = Math.max(most, document.getElementById("bubbles").childElementCount);
  }
  return { gaps, most };
}"""


@contextlib.asynccontextmanager
async def counting_relay(port: int) -> AsyncIterator[tuple[int, list[int]]]:
    """A port that leads to `port`, and the sizes of all that came back through it."""
    sizes: list[int] = []

    async def pump(reader: asyncio.StreamReader, writer: asyncio.StreamWriter, counted: list[int]) -> None:
        with contextlib.closing(writer), contextlib.suppress(ConnectionError):
            while chunk := await reader.read(65536):
                counted.append(len(chunk))
                writer.write(chunk)

    async def relay(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        from_box, to_box = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(pump(reader, to_box, []), pump(from_box, writer, sizes))

    with contextlib.closing(await asyncio.start_server(relay, "127.0.0.1", 0)) as server:
        yield server.sockets[0].getsockname()[1], sizes


async def first_load(house: House, browser: Browser) -> list[Row]:
    async with counting_relay(urlsplit(house.url).port) as (port, sizes):
        screen = await browser.device(**AS_USED)
        await screen.page.goto(f"http://127.0.0.1:{port}/")
        await screen.until("'LivekitClient' in window")
        page_kb = sum(sizes) / 1000
        await screen.until("navigator.serviceWorker.controller !== null")
        await browser.close_devices()
    figure = f"{page_kb:.0f} KB; {sum(sizes) / 1000:.0f} KB once the offline copy is made"
    return [["First load, with the SDK and all headers", figure]]


async def tap_to_listening(house: House, browser: Browser, joins: int) -> list[Row]:
    async def join(room: str) -> float:
        screen = await browser.paired(house, room, **AS_USED)
        await screen.until("navigator.serviceWorker.controller !== null")
        await asyncio.sleep(1)  # Nobody taps while the page is still loading.
        await screen.page.evaluate(TIME_THE_TAP)
        await screen.tap("Start talking")
        waited_ms = await asyncio.wait_for(screen.page.evaluate("tapToListening"), 30)
        await screen.tap("Hang up")
        await browser.close_devices()
        return waited_ms

    def summary(waits_ms: list[float]) -> str:
        return (
            f"median {statistics.median(waits_ms):.0f} ms, slowest {max(waits_ms):.0f} ms of {len(waits_ms)}"
        )

    empty = []
    for number in range(joins):
        empty.append(await join(f"empty-{number}"))
        await house.api("DELETE", f"/api/rooms/empty-{number}/agent")
    await house.api("POST", "/api/rooms/staffed/agent")
    staffed = [await join("staffed") for _ in range(joins)]
    await house.api("DELETE", "/api/rooms/staffed/agent")
    return [
        ["Tap to listening, empty room", summary(empty)],
        ["Tap to listening, assistant already there", summary(staffed)],
    ]


async def drawing(browser: Browser, screen: Screen, seconds: float) -> str:
    await asyncio.sleep(1.5)  # The orb's change of colour is over.
    categories = ["devtools.timeline", "disabled-by-default-devtools.timeline.frame"]
    await browser.chromium.start_tracing(page=screen.page, categories=categories)
    await asyncio.sleep(seconds)
    names = [event["name"] for event in json.loads(await browser.chromium.stop_tracing())["traceEvents"]]
    return f"{names.count('DrawFrame')} frames, {names.count('Paint')} paints in {seconds:g} s"


async def idle_drawing(house: House, browser: Browser, llm: ScriptedModel) -> list[Row]:
    screen = await browser.paired(house, "idle", **AS_USED)
    rows: list[Row] = [["Drawing before a call", await drawing(browser, screen, 12)]]
    await screen.join()
    rows.append(["Drawing while listening to a quiet room", await drawing(browser, screen, 12)])
    llm.responder = lambda body: " ".join(f"This is sentence {n} of a long answer." for n in range(9))
    await screen.type("Go on")
    await screen.shows("speaking")
    rows.append(["Drawing while it speaks, for comparison", await drawing(browser, screen, 3)])
    await screen.tap("Hang up")
    await browser.close_devices()
    await house.api("DELETE", "/api/rooms/idle/agent")
    return rows


async def long_history(house: House, browser: Browser, turns: int) -> list[Row]:
    screen = await browser.paired(house, "long", **AS_USED)
    seed(house, "long", numbered_turns(turns))
    await screen.page.reload(wait_until="commit")
    shown = "document.querySelector('.bubble') !== null && performance.now()"
    shown_ms = await until(lambda: screen.page.evaluate(shown), "the history")
    await expect(screen.bubbles("person").last).to_have_text(f"Question {turns}")
    await screen.until("'LivekitClient' in window")
    scroll = await screen.page.evaluate(SCROLL_TO_THE_START)
    p50, p99, worst = np.percentile(scroll["gaps"], [50, 99, 100])
    frames = (
        f"{p50:.0f} ms a frame, p99 {p99:.0f} ms, worst {worst:.0f} ms; {scroll['most']} bubbles in the page"
    )
    return [
        [f"{turns:,} turns: reload to history shown", f"{shown_ms:.0f} ms"],
        [f"{turns:,} turns: scrolling to the first, 300 px a frame", frames],
    ]


async def measure(joins: int, turns: int) -> str:
    async with ScriptedModel() as llm, House(llm) as house, Browser() as browser:
        await house.ask("home", "Are you warm?")
        await house.api("DELETE", "/api/rooms/home/agent")
        rows = [
            *await first_load(house, browser),
            *await tap_to_listening(house, browser, joins),
            *await idle_drawing(house, browser, llm),
            *await long_history(house, browser, turns),
        ]
        where = "Measured on {date} at commit {commit}, on {machine}".format(**circumstances())
        return f"{table(['What', 'Measured'], rows)}\n\n{where}, Chromium {browser.chromium.version}."


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--joins", type=int, default=8, help="joins to time, of each kind")
    parser.add_argument("--turns", type=int, default=5000, help="length of the long history")
    parser.add_argument("--write-docs", action="store_true", help="put the figures into bench/README.md")
    options = parser.parse_args()
    if min(options.joins, options.turns) < 1:
        parser.error("--joins and --turns must be 1 or more")
    figures = asyncio.run(measure(options.joins, options.turns))
    print(figures)
    if options.write_docs:
        fill_in(README, "page", figures)


if __name__ == "__main__":
    main()
