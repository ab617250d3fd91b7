import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from agent.runtime.denormals import CAN_FLUSH, flushed_to_zero


def keeps_a_denormal():
    return sys.float_info.min / 4 > 0


@pytest.mark.skipif(not CAN_FLUSH, reason="only on x86-64 Linux")
def test_only_the_threads_that_start_in_the_block_go_on_flushing():
    with ThreadPoolExecutor(1) as inside, ThreadPoolExecutor(1) as outside:
        with flushed_to_zero():
            inside.submit(int)

        assert not inside.submit(keeps_a_denormal).result()
        assert outside.submit(keeps_a_denormal).result()
    assert keeps_a_denormal()
