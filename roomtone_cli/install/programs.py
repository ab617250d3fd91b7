"""LiveKit and Ollama: from PATH, else at a pinned version in the cache folder."""

import logging
import re
import shutil
import sys
from contextlib import suppress
from pathlib import Path

from roomtone.errors import SetupError
from roomtone.settings import Settings
from roomtone_cli.install.conda import install_package
from roomtone_cli.install.staging import Cost, install_once, is_being_installed
from roomtone_cli.processes import run_to_end

log = logging.getLogger(__name__)

LIVEKIT_VERSION = "1.13.5"
OLLAMA_VERSION = "0.32.15"
# For a mirror of conda-forge that lacks the pinned one. It runs the small model, but cannot fetch Gemma.
STOPGAP_OLLAMA_VERSION = "0.24.0"
GO_VERSION = "1.26.3"
OLDEST_GO = (1, 26)  # what LiveKit's go.mod asks for

_LIVEKIT_PACKAGE = f"github.com/livekit/livekit-server/cmd/server@v{LIVEKIT_VERSION}"
_LIVEKIT_COST = Cost("about 4 minutes on two cores", peak_mb=2500, kept_mb=60)
_OLLAMA_COST = Cost("about a minute", peak_mb=800, kept_mb=200)
_LIVEKIT_REMEDY = "This needs the internet once. Check the connection, or put a livekit-server on PATH."
_BUILD_REMEDY = "Mend what Go reports above, or put a livekit-server on PATH."
_NETWORK_TROUBLE = re.compile(r"https?://|dial tcp|no such host|timeout|connection re|unexpected EOF")
_OLLAMA_REMEDY = (
    "This needs the internet once. Check the connection, install Ollama yourself, or set ROOMTONE_LLM_URL."
)


async def livekit_server(settings: Settings) -> Path:
    if on_path := shutil.which("livekit-server"):
        return Path(on_path)
    folder = _livekit_folder(settings)
    if sys.platform == "darwin" and not folder.is_dir():
        # There, LiveKit reads the CPU's load through cgo, which needs Apple's compiler and SDK.
        raise SetupError(
            "LiveKit is not installed, and roomtone cannot build it on macOS. "
            "Run `brew install livekit`, and start roomtone again."
        )
    await install_once(f"LiveKit {LIVEKIT_VERSION}", folder, _LIVEKIT_COST, _build_livekit)
    return folder / "livekit-server"


def is_installing_livekit(settings: Settings) -> bool:
    return is_being_installed(_livekit_folder(settings))


def _livekit_folder(settings: Settings) -> Path:
    return settings.cache_dir / "programs" / f"livekit-{LIVEKIT_VERSION}"


async def ollama(settings: Settings) -> Path:
    """The best at hand, which needs no internet. With none, the pinned one if it can be had."""
    if on_path := shutil.which("ollama"):
        return Path(on_path)
    if cached := list((settings.cache_dir / "programs").glob("ollama-*/bin/ollama")):
        return max(cached, key=lambda program: version_numbers(program.parents[1].name))
    try:
        return await install_ollama(settings)
    except SetupError as error:
        with suppress(SetupError):
            program = await install_ollama(settings, STOPGAP_OLLAMA_VERSION)
            log.warning("Ollama %s stands in for now. %s", STOPGAP_OLLAMA_VERSION, error)
            return program
        raise


def is_outdated(settings: Settings, ollama: Path) -> bool:
    """Whether roomtone installed this Ollama, and pins a later one."""
    is_ours = ollama.is_relative_to(settings.cache_dir / "programs")
    return is_ours and version_numbers(ollama.parents[1].name) < version_numbers(OLLAMA_VERSION)


def version_numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", version)[:3]))


async def install_ollama(settings: Settings, version: str = OLLAMA_VERSION) -> Path:
    folder = settings.cache_dir / "programs" / f"ollama-{version}"
    # Linux also has CUDA builds, which are far larger.
    spec = f"ollama =={version}" + (" cpu*" if sys.platform == "linux" else "")

    async def fill(draft: Path, scratch: Path) -> None:
        await install_package(spec, draft, scratch, folder, _OLLAMA_REMEDY)

    await install_once(f"Ollama {version}", folder, _OLLAMA_COST, fill)
    return folder / "bin" / "ollama"


async def _build_livekit(draft: Path, scratch: Path) -> None:
    # Go and its caches are needed this once, so they go in the scratch folder and leave with it.
    environment = {
        "GOBIN": str(draft),
        "GOPATH": str(scratch / "gopath"),
        "GOCACHE": str(scratch / "gocache"),
        "GOTMPDIR": str(scratch),
        "GOFLAGS": "-modcacherw",  # or the module cache could not be deleted
        "GOTOOLCHAIN": "local",
        "CGO_ENABLED": "0",
    }
    go = await _go_on_path()
    if not go:
        log.info("no Go %d.%d on PATH; fetching Go %s to build LiveKit", *OLDEST_GO, GO_VERSION)
        prefix = scratch / "go"
        await install_package(f"go-nocgo =={GO_VERSION}", prefix, scratch, prefix, _LIVEKIT_REMEDY)
        go, environment["GOROOT"] = str(prefix / "bin" / "go"), str(prefix / "go")
    code, output = await run_to_end(
        go, "install", "-trimpath", "-ldflags=-s -w", _LIVEKIT_PACKAGE, env=environment
    )
    if code != 0:
        remedy = _LIVEKIT_REMEDY if _NETWORK_TROUBLE.search(output) else _BUILD_REMEDY
        raise SetupError(f"Cannot build LiveKit {LIVEKIT_VERSION}:\n{output}\n{remedy}")
    (draft / "server").rename(draft / "livekit-server")


async def _go_on_path() -> str | None:
    if not (go := shutil.which("go")):
        return None
    _, output = await run_to_end(go, "version", env={"GOTOOLCHAIN": "local"})
    found = re.search(r"go(\d+)\.(\d+)", output)
    return go if found and (int(found[1]), int(found[2])) >= OLDEST_GO else None
