"""The load benchmark's figures show what went wrong."""

import pytest

from bench.load.figures import Waits, late_growth, paired_ratio
from bench.load.report import ratios
from bench.results import Results


def turn(wait_ms, clip="a", **more):
    return {"clip": clip, "wait_ms": wait_ms, "is_early": False, "is_from_model": True, "gap_ms": 0} | more


@pytest.fixture
def results(tmp_path):
    results = Results(tmp_path)
    results.add("run", plan={"rooms": 8, "talking": 3, "silent_rooms": 4})
    return results


@pytest.mark.parametrize("leak_mb", [0, 6])
def test_warming_up_is_no_growth_but_a_leak_is(leak_mb):
    held = [900 + 30 * min(number, 3) + leak_mb * number for number in range(10)]
    assert late_growth(held) == pytest.approx(5 * leak_mb, abs=1e-6)


def test_a_quick_notice_is_no_answer_and_a_gap_is_counted(results):
    results.add("wait", system="roomtone", rooms=1, turns=[turn(600)], stages=[])
    for played in turn(100, is_from_model=False), turn(900, gap_ms=400):
        results.add("wait", system="roomtone", rooms=8, turns=[played], stages=[])

    several = Waits.of(results, "roomtone", 8)
    assert list(ratios(results).values()) == [1.5]
    assert (several.gaps, len(several.counted), len(several.turns)) == (1, 1, 2)


def test_only_a_request_that_both_checkouts_answered_is_paired():
    before = Waits([turn(400, "a"), turn(None, "b"), turn(100, "c")], [])
    after = Waits([turn(500, "a"), turn(900, "b"), turn(900, "d")], [])
    assert paired_ratio(after, before) == 1.25


def test_a_silent_room_costs_what_it_adds_to_an_empty_worker(results):
    for system, shares in {"roomtone": (0.01, 0.04, 0.06), "stock": (0.02, 0.34, 0.34)}.items():
        for rooms, share in zip((0, 4, 4), shares, strict=True):
            results.add("idle", system=system, rooms=rooms, cpu={"worker": share})
    assert list(ratios(results).values()) == [pytest.approx(1 / 8)]
