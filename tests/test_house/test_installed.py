"""roomtone as `uv tool install` gives it to a user, far from the checkout."""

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


def wheel(repository: Path) -> str:
    call("uv", "build", "-q", cwd=repository)  # by way of the source archive, as a release is made
    return str(next(repository.glob("dist/*.whl")))


def git_url(repository: Path) -> str:
    return f"git+{repository.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
async def test_it_serves_the_page_and_answers(source, repository, tmp_path, llm):
    places = {"UV_TOOL_DIR": str(tmp_path / "tools"), "UV_TOOL_BIN_DIR": str(tmp_path / "bin")}
    call(
        "uv",
        "tool",
        "install",
        "--python",
        sys.executable,
        source(repository),
        env=os.environ | places,
        cwd=tmp_path,
    )
    llm.responder = lambda _: "Seven days."

    async with House(llm, command=[str(tmp_path / "bin/roomtone")], PYTHONPATH=None) as house:
        for name in ("index.html", *(f"vendor/{file.name}" for file in repository.glob("web/vendor/*.*js"))):
            served = await house.request("GET", "/" if name == "index.html" else f"/{name}")
            assert served.body == (repository / "web" / name).read_bytes()
        answer = await house.run("ask", "home", "How long is a week?")
        assert (answer.returncode, answer.stdout) == (0, "Seven days.\n")
        assert await house.stop() == 0
    shutil.rmtree(tmp_path / "tools")  # most of a gigabyte
