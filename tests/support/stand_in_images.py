"""Base images for a machine that reaches package indexes but no registry.

They hold the same programs as the real ones, from Debian and from roomtone's own installers. Their names are
their own, so they never take the place of a real image.
"""

import asyncio
import os
import ssl
import subprocess
import tarfile
import tempfile
from pathlib import Path

from roomtone_cli.install import programs
from tests.support.container_engine import Engine
from tests.support.recordings import small_settings

PYTHON = "localhost/roomtone-stand-in-python:bookworm"
LIVEKIT = f"localhost/roomtone-stand-in-livekit:{programs.LIVEKIT_VERSION}"
OLLAMA = f"localhost/roomtone-stand-in-ollama:{programs.OLLAMA_VERSION}"

_BUILD = {"build": {"args": {"PYTHON_IMAGE": PYTHON, "LIVEKIT_IMAGE": LIVEKIT}}}
# A compose file that puts them in place.
OVERRIDE = {"services": {"server": _BUILD, "agent": _BUILD, "livekit": _BUILD, "ollama": {"image": OLLAMA}}}

_CA_BUNDLE = "/etc/ssl/certs/ca-certificates.crt"
_PATH = "/usr/local/bin:/usr/local/sbin:/usr/sbin:/usr/bin:/sbin:/bin"
# Such a machine's indexes may be mirrors, with an authority of their own.
_FROM_THE_HOST = ("HF_HUB_", "HF_ENDPOINT", "PIP_INDEX_URL", "PIP_DEFAULT_TIMEOUT")


async def make_stand_ins(engine: Engine) -> None:
    settings = small_settings()
    livekit, ollama = await programs.livekit_server(settings), await programs.ollama(settings)
    await asyncio.to_thread(_make, engine, livekit.resolve(), ollama.resolve())


def _make(engine: Engine, livekit: Path, ollama: Path) -> None:
    if all(map(engine.has, (PYTHON, LIVEKIT, OLLAMA))):
        return
    variables = {name: value for name, value in os.environ.items() if name.startswith(_FROM_THE_HOST)}
    variables |= {"PATH": _PATH, "LANG": "C.UTF-8", "SSL_CERT_FILE": _CA_BUNDLE, "PIP_CERT": _CA_BUNDLE}
    environment = [f"--change=ENV {name}={value}" for name, value in variables.items()]
    with tempfile.TemporaryDirectory(prefix="roomtone-images-") as folder:
        debian, alone = Path(folder, "debian.tar"), Path(folder, "livekit.tar")
        _debian_with_python(debian)
        engine.run("import", *environment, debian, PYTHON)

        with tarfile.open(alone, "w") as archive:
            archive.add(livekit, "livekit-server")
        engine.run("import", alone, LIVEKIT)

        prefix = ollama.parents[1]
        with tarfile.open(debian, "a") as archive:
            archive.add(ollama, "opt/ollama/bin/ollama")
            # conda-forge's build brings its C++ library along. Ollama's own has only lib/ollama.
            libraries = "lib" if (prefix / "conda-meta").exists() else "lib/ollama"
            if (prefix / libraries).exists():
                archive.add(prefix / libraries, f"opt/ollama/{libraries}")
        as_in_the_real_one = [f"--change=ENV PATH=/opt/ollama/bin:{_PATH}", '--change=ENTRYPOINT ["ollama"]']
        engine.run("import", *as_in_the_real_one, debian, OLLAMA)


def _debian_with_python(archive: Path) -> None:
    authorities = os.environ.get("SSL_CERT_FILE") or ssl.get_default_verify_paths().cafile or _CA_BUNDLE
    done = subprocess.run(
        [
            "mmdebstrap",
            "--variant=minbase",
            "--skip=chroot/mount",
            "--include=python3,python3-pip,python3-venv,ca-certificates,netbase",
            '--customize-hook=ln -s /usr/bin/python3 "$1/usr/local/bin/python"',
            '--customize-hook=rm "$1"/usr/lib/python3*/EXTERNALLY-MANAGED',
            f"--customize-hook=upload {authorities} {_CA_BUNDLE}",
            "bookworm",
            archive,
        ],
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr[-4000:]
