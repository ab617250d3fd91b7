import time

import pytest

from agent.speaking import SAMPLE_RATE
from agent.speaking.rendering import rendered


class Dues(list):
    async def run(self, work, *, due_in_s):
        self.append(due_in_s)
        return work()


@pytest.mark.parametrize("late_s", [0, 1000])
async def test_a_piece_may_wait_only_while_the_sound_before_it_lasts(late_s):
    pieces, dues = [bytes(2 * round(seconds * SAMPLE_RATE)) for seconds in (0.3, 100)], Dues()

    assert [pcm async for pcm in rendered(lambda _: iter(pieces), dues, time.monotonic() - late_s)] == pieces

    first, second, after_them = dues
    assert first <= 0 and second <= 0
    assert 90 < after_them < 100
