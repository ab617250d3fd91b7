"""The one retry there is: pytest-rerunfailures may try a test marked `real_time_sound` once more."""

import pytest

MARKER = "real_time_sound"
_THE_RULE = "Only a test marked `real_time_sound` may be tried again."
_TIME_LIMIT = pytest.StashKey[object]()


def check_markers(items: list[pytest.Item]) -> None:
    for item in items:
        if item.get_closest_marker("flaky"):
            raise pytest.UsageError(f"{item.nodeid} is marked `flaky`. {_THE_RULE} Mend its fault.")
        if item.get_closest_marker(MARKER) and not item.get_closest_marker("slow"):
            raise pytest.UsageError(
                f"{item.nodeid} is marked `{MARKER}` but not `slow`. A quick test is never tried again."
            )


class Retries:
    """A plug-in of the lanes only. A pytest that a test starts must not multiply that test's tries."""

    def __init__(self, config: pytest.Config) -> None:
        if config.getoption("reruns") or config.getoption("force_reruns") or config.getini("reruns"):
            raise pytest.UsageError(f"Leave out `reruns` and `force-reruns`. {_THE_RULE}")
        config.option.rerun_show_tracebacks = True
        self._is_beyond_sound = False

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        check_markers(session.items)
        for item in session.items:
            if item.get_closest_marker(MARKER) and not session.config.getoption("usepdb"):
                item.add_marker(pytest.mark.flaky(reruns=1, condition=lambda: not self._is_beyond_sound))

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo) -> None:
        """A late packet does not break a fixture, or hang a test until its time limit."""
        if call.when == "setup":
            self._is_beyond_sound = False
        if call.excinfo and (call.when != "call" or "from pytest-timeout" in str(call.excinfo.value)):
            self._is_beyond_sound = True

    @pytest.hookimpl(tryfirst=True)
    def pytest_timeout_set_timer(self, item: pytest.Item, settings: object) -> None:
        item.stash[_TIME_LIMIT] = settings

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        """pytest-timeout stops its clock at a failure, which would let the second try hang for ever."""
        if getattr(item, "execution_count", 1) > 1 and _TIME_LIMIT in item.stash:
            item.ihook.pytest_timeout_set_timer(item=item, settings=item.stash[_TIME_LIMIT])
