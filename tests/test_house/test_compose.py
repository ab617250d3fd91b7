"""Starts each service of the compose file with its own command and environment, but with no container."""

import asyncio
import contextlib
import os
import re
import sys
from pathlib import Path

import pytest

from cli.install import programs
from cli.processes import Command, run_to_end, running
from roomtone.client import Client
from roomtone.settings import Settings
from tests.support.compose import compose_config
from tests.support.house import free_ports
from tests.support.waiting import until

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]


async def test_the_services_make_a_box_that_prints_its_code_answers_and_is_healthy(tmp_path, monkeypatch):
    port = free_ports(6)
    services = compose_config(
        tmp_path,
        ROOMTONE_PROFILE="small",
        ROOMTONE_HOST="127.0.0.1",
        ROOMTONE_PORT=str(port),
        ROOMTONE_HTTP_PORT=str(port + 1),
        ROOMTONE_OLLAMA_URL=f"http://127.0.0.1:{port + 2}",
        ROOMTONE_LIVEKIT_PORT=str(port + 3),
    )
    here = Settings(**{name: value for name, value in os.environ.items() if name == "ROOMTONE_CACHE_DIR"})
    volumes = {
        "data": tmp_path / "data",
        "cache": here.cache_dir,
        str(tmp_path / "config"): tmp_path / "config",
        "ollama": here.cache_dir / "ollama/.ollama",
    }
    # What the images hold.
    found = [Path(sys.executable), await programs.livekit_server(here), await programs.ollama(here)]
    path = os.pathsep.join([*(str(program.parent) for program in found), os.defpath])
    monkeypatch.chdir(tmp_path)

    def environment(service: dict) -> dict[str, str]:
        mounted = {volume["target"]: volumes[volume["source"]] for volume in service["volumes"]}
        given = {name: value for name, value in service["environment"].items() if value is not None}
        home = mounted["/root/.ollama"].parent if "/root/.ollama" in mounted else tmp_path
        return {"PATH": path, "HOME": str(home)} | {k: str(mounted.get(v, v)) for k, v in given.items()}

    async def is_healthy(service: dict) -> bool:
        kind, *argv = service["healthcheck"]["test"]
        assert kind == "CMD"
        return (await run_to_end(*argv, env=environment(service)))[0] == 0

    assert not await is_healthy(services["agent"])
    output: list[str] = []
    try:
        async with contextlib.AsyncExitStack() as stack:
            children = []
            for name, service in services.items():
                entrypoint = ["ollama"] if name == "ollama" else []
                shown = output.append if service.get("attach", True) else len
                command = Command(
                    (*entrypoint, *service["command"]), environment(service), shown, inherits_env=False
                )
                children.append(await stack.enter_async_context(running(command)))

            def printed_link() -> list[str]:
                assert [child.returncode for child in children] == [None] * 4
                return re.findall(r"http://\S+/#\S+", "\n".join(output))

            await until(printed_link, "the pairing link", 600)
            async with Client(Settings(data_dir=volumes["data"], http_port=port + 1)) as client:
                assert (
                    "paris" in (await client.ask("home", "What is the capital of France?"))["reply"].lower()
                )
            assert await asyncio.gather(*map(is_healthy, services.values())) == [True] * 4
        assert [child.returncode for child in children] == [0] * 4
        assert "roomtone is ready." in output and any("█" in line for line in output)
    finally:
        print("\n".join(output))
