"""One running house and one scripted model, shared by every test that asks for them."""

import atexit
import gc
import os
import secrets
import signal
import sys

import hypothesis
import pytest

from tests.support.retries import check_markers

# Read when ONNX Runtime loads. Without it the library reports to its maker.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

# The same examples on every run, however busy the machine. `--hypothesis-profile=default` looks for new ones.
hypothesis.settings.load_profile("ci")

_EXIT_STATUS = pytest.StashKey[int]()


@pytest.fixture(scope="session")
async def llm():
    from tests.support.scripted_model import ScriptedModel

    async with ScriptedModel() as model:
        yield model


@pytest.fixture(scope="session")
async def house(llm):
    from tests.support.house import House

    async with House(llm) as house:
        yield house


@pytest.fixture
def room() -> str:
    """A room name that no other test uses."""
    return f"room-{secrets.token_hex(4)}"


@pytest.fixture(autouse=True)
def _tidy_what_is_shared(request):
    if "llm" in request.fixturenames:
        request.getfixturevalue("_fresh_llm")
    if "house" in request.fixturenames:
        request.getfixturevalue("_healthy_house")


@pytest.fixture
def _fresh_llm(llm):
    if not hasattr(llm, "forget_scripts"):  # A test module has an `llm` fixture of its own.
        yield
        return
    before = {name: getattr(llm, name) for name in ("responder", "quirk", "first_token_s", "tokens_per_s")}
    llm.requests.clear()
    llm.warmups.clear()
    yield
    llm.forget_scripts()
    vars(llm).update(before)


@pytest.fixture
async def _healthy_house(house):
    """The test before may have killed a process. Afterwards, no phone and no agent is left to use the CPU."""
    await house.wait_until_healthy()
    printed = len(house.output)
    yield
    await house.hang_up()
    print(house.output[printed:])  # pytest shows it when the test has failed.
    if await house.healthy():
        for timer in (await house.api("GET", "/api/timers"))["timers"]:  # It would ring in a later test.
            await house.request("DELETE", f"/api/rooms/{timer['room']}/timers/{timer['id']}")
        for room in (await house.api("GET", "/api/rooms"))["rooms"]:
            if room["agent"] or room["dispatched"]:
                print(*await house.events(room["name"]), sep="\n")
                await house.request("DELETE", f"/api/rooms/{room['name']}/agent")


def pytest_configure():
    # LiveKit's SDK answers a native panic with SIGTERM. This way the houses are still stopped.
    signal.signal(signal.SIGTERM, signal.default_int_handler)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "house" in item.fixturenames:
            item.add_marker(pytest.mark.slow)
    check_markers(items)


def pytest_collection_finish():
    # Collecting all that is imported by now would stop this process, and its phones, for 0.3 s at a time.
    gc.freeze()


def pytest_sessionfinish(session, exitstatus):
    session.config.stash[_EXIT_STATUS] = int(exitstatus)


def pytest_unconfigure(config):
    # LiveKit's native threads can panic while the interpreter shuts down, which would turn a
    # passing run into an abort. Every fixture has been torn down by now, so skip the shutdown.
    if "livekit.rtc" in sys.modules and _EXIT_STATUS in config.stash:
        atexit.register(_exit_at_once, config.stash[_EXIT_STATUS])


def _exit_at_once(status: int) -> None:
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)
