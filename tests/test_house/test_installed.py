"""roomtone as `uv tool install` gives it to a user, far from the checkout."""

import csv
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.house import House

pytestmark = [
    pytest.mark.slow,
    pytest.mark.timeout(900),
    pytest.mark.skipif(not (shutil.which("uv") and shutil.which("git")), reason="needs uv and git"),
]

ROOT = Path(__file__).parents[2]


def call(*argv, **options) -> str:
    done = subprocess.run(argv, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory) -> Path:
    """The working tree as one commit, so that changes not yet committed are tested too."""
    folder = tmp_path_factory.mktemp("repository")
    call("git", "init", "-q", folder)
    git = ("git", f"--git-dir={folder}/.git", "-c", "user.name=Test", "-c", "user.email=test@example.org")
    call(*git, f"--work-tree={ROOT}", "add", ".", cwd=ROOT)
    call(*git, "-c", "commit.gpgsign=false", "commit", "-qm", "Snapshot", cwd=folder)
    call("git", "checkout", "-q", ".", cwd=folder)
    return folder


def install(source: str, folder: Path) -> Path:
    """Gives the command."""
    places = {"UV_TOOL_DIR": str(folder / "tools"), "UV_TOOL_BIN_DIR": str(folder / "bin")}
    call("uv", "tool", "install", "--python", sys.executable, source, env=os.environ | places, cwd=folder)
    return folder / "bin/roomtone"


def our_files(command: Path) -> dict[str, str]:
    """The hash of each file of our packages, as installed beside that command."""
    [record] = command.resolve().parents[1].glob("lib/*/site-packages/roomtone-*.dist-info/RECORD")
    rows = csv.reader(record.read_text().splitlines())
    return {name: digest for name, digest, _ in rows if not name.startswith(("../", record.parent.name))}


@pytest.fixture(scope="module")
def from_wheel(repository, tmp_path_factory):
    call("uv", "build", "-q", cwd=repository)  # by way of the source archive, as a release is made
    folder = tmp_path_factory.mktemp("from-wheel")
    yield install(str(next(repository.glob("dist/*.whl"))), folder)
    shutil.rmtree(folder)  # most of a gigabyte


async def test_from_a_wheel_it_serves_the_page_and_answers(from_wheel, repository, llm):
    llm.responder = lambda _: "Seven days."

    async with House(llm, command=[str(from_wheel)], PYTHONPATH=None) as house:
        for name in ("index.html", *(f"vendor/{file.name}" for file in repository.glob("web/vendor/*.*js"))):
            served = await house.request("GET", "/" if name == "index.html" else f"/{name}")
            assert served.body == (repository / "web" / name).read_bytes()
        answer = await house.run("ask", "home", "How long is a week?")
        assert (answer.returncode, answer.stdout) == (0, "Seven days.\n")
        assert await house.stop() == 0


def test_a_git_url_installs_the_very_same_files(from_wheel, repository, tmp_path):
    from_git = install(f"git+{repository.as_uri()}", tmp_path)

    files = our_files(from_git)
    assert "token_server/web/index.html" in files and files == our_files(from_wheel)
    assert {name.partition("/")[0] for name in files} == {"agent", "roomtone", "roomtone_cli", "token_server"}
    assert "doctor" in call(from_git, "--help", cwd=tmp_path)
    shutil.rmtree(tmp_path / "tools")
