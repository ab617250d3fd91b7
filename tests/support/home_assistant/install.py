"""Installs a real Home Assistant, which needs a newer Python than ours and an environment of its own."""

import hashlib
from pathlib import Path

from roomtone.errors import SetupError
from roomtone_cli.install.conda import install_package
from roomtone_cli.install.staging import Cost, install_once
from roomtone_cli.processes import run_to_end

PYTHON = "python ==3.14.2 *_cp314"
REQUIREMENTS = Path(__file__).with_name("requirements.txt")
_REMEDY = "The tests of Home Assistant cannot run without it."


async def home_assistant_python(cache_dir: Path) -> Path:
    """The interpreter of the environment, which is made if it is missing."""
    pins = hashlib.sha256(PYTHON.encode() + REQUIREMENTS.read_bytes()).hexdigest()[:8]
    folder = cache_dir / "programs" / f"home-assistant-{pins}"

    async def fill(draft: Path, scratch: Path) -> None:
        await install_package(PYTHON, draft, scratch, folder, _REMEDY)
        code, output = await run_to_end(
            *("uv", "pip", "install", "--no-config", "--no-deps", "--python", str(draft / "bin" / "python")),
            *("--cache-dir", str(scratch / "wheels"), "--requirements", str(REQUIREMENTS)),
        )
        if code != 0:
            raise SetupError(f"Cannot install Home Assistant:\n{output}\n{_REMEDY}")

    await install_once("Home Assistant", folder, Cost("about a minute", peak_mb=1800, kept_mb=950), fill)
    return folder / "bin" / "python"
