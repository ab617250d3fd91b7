"""The real hub client against a stand-in hub on loopback."""

import asyncio
import hashlib
import logging

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from huggingface_hub import constants

from roomtone.errors import SetupError
from roomtone.hub import fetch, folder_for
from roomtone.settings import Settings

REPO = "someone/model"
FILES = {"config.json": b"{}", "deep/weights.bin": bytes(2_000_000)}


class Hub:
    def __init__(self):
        self.requests = []
        self.failures = []  # statuses for the next requests

    async def serve(self, request):
        self.requests.append(request)
        if self.failures:
            return web.Response(status=self.failures.pop())
        content = FILES.get(request.match_info["name"])
        if content is None:
            raise web.HTTPNotFound
        return web.Response(
            body=content, headers={"ETag": hashlib.sha1(content).hexdigest(), "X-Repo-Commit": "a" * 40}
        )


@pytest.fixture
async def hub(monkeypatch):
    hub, app = Hub(), web.Application()
    app.router.add_get(f"/{REPO}/resolve/main/{{name:.*}}", hub.serve)
    async with TestServer(app, host="127.0.0.1") as server:
        origin = f"http://127.0.0.1:{server.port}"
        monkeypatch.setattr(constants, "ENDPOINT", origin)
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(
            constants, "HUGGINGFACE_CO_URL_TEMPLATE", origin + "/{repo_id}/resolve/{revision}/{filename}"
        )
        monkeypatch.setattr("roomtone.hub.RETRY_PAUSES_S", (0, 0, 0))
        yield hub


@pytest.fixture
def settings(tmp_path):
    return Settings(cache_dir=tmp_path)


async def test_files_are_fetched_once_with_progress_and_no_telemetry(hub, settings):
    shares = []
    folder = await asyncio.to_thread(fetch, settings, REPO, FILES, shares.append)

    assert {name: (folder / name).read_bytes() for name in FILES} == FILES
    assert shares == sorted(shares) and shares[-1] == 1 and any(0.1 < share < 0.9 for share in shares)
    assert not any("agent/" in request.headers["User-Agent"] for request in hub.requests)
    hub.requests.clear()
    assert await asyncio.to_thread(fetch, settings, REPO, FILES) == folder
    assert hub.requests == []


async def test_an_interrupted_download_leaves_nothing_half_made(hub, settings, caplog):
    def interrupt(share):
        if share > 0.2:
            raise ConnectionResetError("the line dropped")

    with pytest.raises(SetupError, match=r"the line dropped.*try again"):
        await asyncio.to_thread(fetch, settings, REPO, ["deep/weights.bin"], interrupt)
    assert [
        path for path in settings.cache_dir.rglob("*") if path.is_file() and path.stat().st_size > 1000
    ] == []

    with caplog.at_level(logging.INFO, "roomtone.hub"):
        await asyncio.to_thread(fetch, settings, REPO, FILES)
    assert (folder_for(settings, REPO) / "deep/weights.bin").stat().st_size == 2_000_000
    assert "100 % of 2 MB" in caplog.text


async def test_a_failure_that_passes_is_tried_again(hub, settings):
    hub.failures, drops = [503, 429], [ConnectionResetError("the line dropped")]

    def drop_once(share):
        if share > 0.2 and drops:
            raise drops.pop()

    folder = await asyncio.to_thread(fetch, settings, REPO, FILES, drop_once)
    assert {name: (folder / name).read_bytes() for name in FILES} == FILES and not drops


async def test_a_wrong_name_and_an_unusable_folder_each_name_their_remedy(hub, settings):
    with pytest.raises(SetupError, match=r"HTTP 404.*Check the name"):
        await asyncio.to_thread(fetch, settings, REPO, ["other.bin"])
    assert len(hub.requests) == 1
    (settings.cache_dir / "file").touch()
    with pytest.raises(SetupError, match="ROOMTONE_CACHE_DIR"):
        fetch(Settings(cache_dir=settings.cache_dir / "file"), REPO, FILES)
