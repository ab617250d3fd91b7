"""Runs on the box's host: a house that finds its own address, visited by each browser from the other host."""

import asyncio
import signal
import sys
from pathlib import Path

from bench.faults import network
from bench.faults.visitor import KEY_WORD, REPLY
from bench.results import Results
from roomtone_cli.processes import Command, running
from tests.support.house import House
from tests.support.scripted_model import ScriptedModel, last_user_text


async def run_module(host: str, module: str, *arguments: str) -> int:
    async with running(Command(network.inside(host, sys.executable, "-m", module, *arguments))) as child:
        return await child.wait()


async def run(results: Results) -> None:
    """The other hosts read the plan in the results."""
    with network.two_hosts() as (box, phone):
        if status := await run_module(box, "bench.faults.lan", box, phone, str(results.folder)):
            results.add("failure", error=f"the house on the LAN ended with status {status}")


async def _on_the_box(box: str, phone: str, folder: str) -> None:
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, asyncio.current_task().cancel)
    results = Results(Path(folder))
    async with ScriptedModel() as llm, House(llm, ROOMTONE_HOST=None) as house:
        llm.responder = lambda body: REPLY if KEY_WORD in last_user_text(body).lower() else "Pardon?"
        try:
            (results.folder / "ca.crt").write_bytes((await house.request("GET", "/ca.crt")).body)
            link = await house.link()
            for browser in results.of("run")[0]["plan"]["browsers"]:
                if status := await run_module(
                    phone, "bench.faults.visitor", browser, box, phone, link, folder
                ):
                    results.add("failure", error=f"{browser} could not finish its visit (status {status})")
                link = (await house.api("POST", "/api/pairing-codes", {}))["url"]
        finally:
            (results.folder / "house-lan.log").write_text(house.output)


if __name__ == "__main__":
    asyncio.run(_on_the_box(*sys.argv[1:]))
