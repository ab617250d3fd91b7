"""The load benchmark's verdicts can fail."""

import pytest

from bench.load.figures import targets
from bench.results import Results


def verdicts(results):
    return {target.name: target.verdict for target in targets(results) if target.verdict != "met"}


@pytest.mark.parametrize(("leak_mb", "leaked_threads", "missed"), [(0, 0, 0), (6, 0, 1), (6, 1, 2)])
def test_a_soak_may_warm_up_but_must_not_go_on_growing(tmp_path, leak_mb, leaked_threads, missed):
    results, server = Results(tmp_path), {"mb": 90, "threads": 4, "handles": 30}
    for number in range(10):
        mb, threads = 900 + 30 * min(number, 3) + leak_mb * number, 50 + leaked_threads * number
        worker = {"mb": mb, "threads": threads, "handles": 100 + number % 2}
        results.add("soak", unanswered=0, worker=worker, server=server)
    assert list(verdicts(results).values()) == ["**missed**"] * missed


def test_a_quick_notice_is_no_answer_and_a_gap_is_counted(tmp_path):
    results, turn = Results(tmp_path), {"wait_ms": 600, "is_early": False, "is_from_model": True, "gap_ms": 0}
    notice, slow = turn | {"wait_ms": 100, "is_from_model": False}, turn | {"wait_ms": 900, "gap_ms": 400}
    results.add("wait", system="roomtone", rooms=1, talking=1, turns=[turn])
    results.add("wait", system="roomtone", rooms=16, talking=3, turns=[notice, slow])
    assert [target.value for target in targets(results)] == [1.5, 1, 1]
