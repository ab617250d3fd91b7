"""The compose file as Docker Compose itself reads it."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def compose_config(project: Path, *overlays: str, **variables: str) -> dict[str, dict]:
    """The services that `docker compose up` would start in that folder, with only those variables set."""
    if not (compose := shutil.which("docker-compose")):
        pytest.skip("needs docker-compose, which tests/run installs")
    for extended in ("docker-compose.yml", "deploy"):
        if not (project / extended).exists():
            (project / extended).symlink_to(ROOT / extended)
    files = [ROOT / "docker-compose.yml", *(ROOT / f"deploy/compose.{name}.yml" for name in overlays)]
    done = subprocess.run(
        [
            compose,
            f"--project-directory={project}",
            *(f"--file={file}" for file in files),
            "config",
            "--format=json",
        ],
        env={"PATH": os.environ["PATH"], "HOME": str(project), **variables},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)["services"]
