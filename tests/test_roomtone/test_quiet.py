from types import SimpleNamespace

import pytest

from roomtone import quiet


@pytest.mark.parametrize(
    ("cores", "threads", "ours", "others", "is_quiet"),
    [(2, 2, 2.0, 0.0, True), (2, 2, 1.0, 1.0, False), (8, 4, 4.0, 3.0, True), (8, 4, 3.0, 5.0, False)],
)
def test_it_is_quiet_while_others_leave_a_core_for_each_thread(
    monkeypatch, cores, threads, ours, others, is_quiet
):
    now_s = 0.0

    def cpu_times(percpu):
        return [SimpleNamespace(user=now_s * ours / cores, nice=now_s * others / cores, system=0)] * cores

    system = SimpleNamespace(
        times=lambda: SimpleNamespace(user=now_s * ours, system=0), cpu_count=lambda: cores
    )
    monkeypatch.setattr(quiet, "os", system)
    monkeypatch.setattr(quiet, "psutil", SimpleNamespace(cpu_times=cpu_times))
    monkeypatch.setattr(quiet, "time", SimpleNamespace(monotonic=lambda: now_s))
    watch = quiet.Watch(threads)
    now_s = 3.0
    assert watch.was_quiet() is is_quiet
