"""Installs a package of conda-forge. The work is done in a child process, which can be stopped at once."""

import asyncio
import sys
from pathlib import Path

from roomtone.errors import SetupError
from roomtone_cli.processes import run_to_end


async def install_package(spec: str, draft: Path, scratch: Path, final: Path, remedy: str) -> None:
    """Fills `draft` with an environment that will work once it is renamed to `final`."""
    code, output = await run_to_end(
        sys.executable, "-P", "-m", __name__, spec, str(draft), str(scratch), str(final)
    )
    if code != 0:
        raise SetupError(f"Cannot install {spec} from conda-forge:\n{output}\n{remedy}")


async def _install(spec: str, draft: Path, scratch: Path, final: Path) -> None:
    import rattler

    records = await rattler.solve(
        ["conda-forge"],
        [spec],
        gateway=rattler.Gateway(cache_dir=scratch / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(
        records, draft, cache_dir=scratch / "packages", alternative_target_prefix=final, show_progress=False
    )


if __name__ == "__main__":
    import os

    try:
        asyncio.run(_install(sys.argv[1], *map(Path, sys.argv[2:])))
    except Exception as error:  # rattler's errors share no base class.
        print(error, flush=True)
        os._exit(1)
    os._exit(0)  # rattler's threads can crash an interpreter that is shutting down.
