"""docker-compose.yml in real containers, from a copy of the repository, as a project of its own."""

import asyncio
import contextlib
import hashlib
import json
import os
import re
import secrets
import shlex
import shutil
import subprocess
import tarfile
import tempfile
from collections.abc import AsyncIterator
from pathlib import Path

import aiohttp

from tests.support import stand_in_images
from tests.support.compose import ROOT
from tests.support.container_engine import Engine, container_engine, skip_without
from tests.support.house import free_ports
from tests.support.recordings import small_settings
from tests.support.waiting import until

BUILT = ("server", "agent", "livekit")
START_S = 600

# A change to one of these leaves a gigabyte of layers that nothing uses again.
_RECIPE = ("deploy/Dockerfile", "pyproject.toml", "uv.lock", "tests/support/stand_in_images.py")
# Over a gigabyte, which the other tests have downloaded. The first start converts it, and fetches a voice.
_DOWNLOADS = ("hub/openai/whisper-base", "hub/HuggingFaceTB/SmolLM2-360M-Instruct")


class ComposedHouse:
    def __init__(self, engine: Engine, folder: Path) -> None:
        self.engine = engine
        self.folder = folder
        self.project = f"roomtone-test-{secrets.token_hex(3)}"
        self.image = f"{self.project}-server"
        port = free_ports(6)
        self.url = f"http://127.0.0.1:{port + 1}"
        self._compose = _compose_command()
        for name in re.findall(r"^!(\S+)", (ROOT / ".dockerignore").read_text(), re.M):
            _copy(name, folder)
        for name in (".dockerignore", "docker-compose.yml", "deploy"):
            _copy(name, folder)
        (folder / "config").mkdir()
        self.add_settings(
            COMPOSE_PROJECT_NAME=self.project,
            COMPOSE_PROFILES="something-else",
            ROOMTONE_PROFILE="small",
            ROOMTONE_HOST="127.0.0.1",
            ROOMTONE_PORT=port,
            ROOMTONE_HTTP_PORT=port + 1,
            ROOMTONE_LIVEKIT_PORT=port + 2,
            ROOMTONE_OLLAMA_URL=f"http://127.0.0.1:{port + 5}",
        )

    def add_settings(self, **settings: object) -> None:
        with (self.folder / ".env").open("a") as file:
            file.writelines(f"{name}={value}\n" for name, value in settings.items())

    async def compose(self, arguments: str, *, check: bool = True, within_s: float = 120) -> str:
        """What it prints, given a line for the shell. None of the developer's settings reaches it."""
        inherited = {k: v for k, v in os.environ.items() if k in ("PATH", "HOME") or k.startswith("DOCKER_")}
        done = await asyncio.to_thread(
            subprocess.run,
            f"exec {self._compose} {arguments}",
            shell=True,
            cwd=self.folder,
            env=inherited | self.engine.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=within_s,
        )
        assert done.returncode == 0 or not check, f"compose {arguments} gave:\n{done.stdout}{done.stderr}"
        return done.stdout if check else done.stdout + done.stderr

    async def follow(self, advice: str, word: str, **options) -> str:
        """Runs the command with that word in it, as a message gives it."""
        commands = re.findall(rf"[`“]{self.engine.name} compose ([^`”]+)[`”]", " ".join(advice.split()))
        fitting = [command for command in commands if word in command.split()]
        assert fitting, f"no {self.engine.name} compose command with {word} in:\n{advice}"
        return await self.compose(fitting[0], **options)

    async def services(self) -> dict[str, dict]:
        return json.loads(await self.compose("config --format=json"))["services"]

    async def log(self, service: str = "") -> str:
        return await self.compose(f"logs --no-color {service}")

    async def up(self) -> None:
        await self.compose("up --detach", within_s=START_S)
        await self.wait_until_ready()

    async def wait_until_ready(self) -> None:
        async def healthy() -> bool:
            with contextlib.suppress(aiohttp.ClientError):
                async with aiohttp.request("GET", f"{self.url}/healthz") as response:
                    return response.status == 200
            return False

        await until(healthy, "the containers to be ready", START_S, every_s=0.3)

    async def build(self) -> None:
        if shutil.which("mmdebstrap") and not os.environ.get("TEST_PULL_IMAGES"):
            await stand_in_images.make_stand_ins(self.engine)
            (self.folder / "docker-compose.override.yml").write_text(json.dumps(stand_in_images.OVERRIDE))
        elif self.engine.run("pull", (await self.services())["ollama"]["image"], check=False).returncode:
            skip_without("a registry to pull images from, or mmdebstrap to make stand-ins for them")
        services = await self.services()
        assert all(services[name]["build"] == services["server"]["build"] for name in BUILT)
        # Once, since Podman takes ten seconds to find that it has every layer.
        await self.compose("build server", within_s=1200)
        for name in ("agent", "livekit"):
            self.engine.run("tag", self.image, f"docker.io/library/{self.project}-{name}")

    async def copy_downloads(self) -> None:
        cache = small_settings().cache_dir
        with tempfile.NamedTemporaryFile(dir=self.folder) as file:
            with tarfile.open(file.name, "w") as archive:
                for name in _DOWNLOADS:
                    if (cache / name).exists():
                        archive.add(cache / name, name)
            await self.compose(f"run --rm -T agent tar -x -C /cache < {shlex.quote(file.name)}")

    async def remove(self) -> None:
        await self.compose("down --volumes --remove-orphans --timeout=0")
        # The layers stay, for the next build.
        self.engine.run("rmi", "--no-prune", *(f"{self.project}-{name}" for name in BUILT), check=False)


@contextlib.asynccontextmanager
async def composed_house() -> AsyncIterator[ComposedHouse]:
    """Built, started for the first time, and ready."""
    recipe = hashlib.sha256(b"".join((ROOT / name).read_bytes() for name in _RECIPE)).hexdigest()
    with (
        container_engine(small_settings().cache_dir / "test-containers", recipe) as engine,
        tempfile.TemporaryDirectory(prefix="roomtone-compose-") as folder,
    ):
        house = ComposedHouse(engine, Path(folder))
        try:
            await house.build()
            await house.copy_downloads()
            await house.up()
            yield house
        finally:
            print(await house.compose("logs --no-color --tail=80", check=False))
            await house.remove()


def _compose_command() -> str:
    if shutil.which("docker-compose"):
        return "docker-compose"
    if not shutil.which("docker") or subprocess.run(["docker", "compose"], capture_output=True).returncode:
        skip_without("docker-compose, which tests/run installs")
    return "docker compose"


def _copy(name: str, folder: Path) -> None:
    if (ROOT / name).is_dir():
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    else:
        shutil.copy(ROOT / name, folder / name)
