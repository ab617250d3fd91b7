"""The real sentence encoder, loaded once."""

from functools import cache

from agent.meaning.encoder import Encoder
from tests.support.recordings import small_settings


@cache
def encoder() -> Encoder:
    return Encoder(small_settings())
