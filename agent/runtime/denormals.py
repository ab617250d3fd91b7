"""Has native threads take the tiniest floats for zero, since Intel's cores are slow to multiply them.

Opus fills digital silence with such numbers, and the voice of every silent room is encoded all day.
"""

import ctypes
import platform
import sys
from collections.abc import Iterator
from contextlib import contextmanager

# fenv_t on x86-64 Linux, in glibc and musl alike: the x87's state, and then the SSE control register.
_Environment = ctypes.c_uint32 * 8
_FLUSH_TO_ZERO, _DENORMALS_ARE_ZERO = 1 << 15, 1 << 6

CAN_FLUSH = sys.platform == "linux" and platform.machine() == "x86_64"


@contextmanager
def flushed_to_zero() -> Iterator[None]:
    """Threads that are started in the block stay so, and pass it on to theirs."""
    if not CAN_FLUSH:
        yield
        return
    maths, before = ctypes.CDLL(None), _Environment()
    maths.fegetenv(before)
    flushing = _Environment(*before)
    flushing[-1] |= _FLUSH_TO_ZERO | _DENORMALS_ARE_ZERO
    maths.fesetenv(flushing)
    try:
        yield
    finally:
        maths.fesetenv(before)
