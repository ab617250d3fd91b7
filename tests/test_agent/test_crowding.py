import asyncio
import gc

import pytest

from agent import crowding
from agent.crowding import Crowding
from agent.hearing import whisper_choice
from agent.hearing.whisper_engine import WhisperEngine
from agent.hearing.whisper_model import WhisperModel
from tests.support.recordings import recordings, small_settings, words


class Engine:
    label = "The engine"

    def __init__(self, failure=None):
        self.fitted, self._failure = [], failure

    def refit(self, cores):
        self.fitted.append(cores)
        if self._failure:
            raise self._failure


@pytest.fixture
def crowd(monkeypatch):
    monkeypatch.setattr(crowding, "usable_cores", lambda: 4)
    return Crowding()


async def stay(crowd, *spells):
    """Each is a number of rooms, and for how many seconds."""
    for now, rooms in enumerate(rooms for rooms, seconds in spells for _ in range(seconds)):
        await crowd.fit_to(rooms, now)


@pytest.mark.parametrize(
    ("spells", "fitted"),
    [
        ([(19, 600)], []),
        ([(30, 3), (19, 1)] * 20, []),
        ([(20, 10), (14, 600)], [2]),
        ([(20, 10), (0, 200)] * 5, [2]),
        ([(20, 10), (13, 600), (19, 600)], [2, 4]),
    ],
)
async def test_engines_are_loaded_again_only_for_a_change_that_lasts(crowd, spells, fitted):
    crowd.follow(engine := Engine())
    await stay(crowd, *spells)
    assert engine.fitted == fitted


async def test_an_engine_that_is_first_loaded_in_a_crowd_is_fitted_too(crowd):
    await stay(crowd, (20, 10))
    crowd.follow(engine := Engine())
    await stay(crowd, (20, 10))
    assert engine.fitted == [2]


async def test_an_engine_that_fails_to_load_again_is_named_once_and_holds_no_other_back(crowd, caplog):
    for engine in (engines := [Engine(OSError("its file is gone")), Engine()]):
        crowd.follow(engine)
    await stay(crowd, (20, 10))

    assert [engine.fitted for engine in engines] == [[2], [2]]
    assert caplog.text.count("The engine could not be loaded again for 20 rooms: its file is gone") == 1


@pytest.mark.slow
async def test_whisper_hears_the_same_while_it_is_loaded_again_and_keeps_one_copy(monkeypatch):
    monkeypatch.setattr(whisper_choice, "_threads", lambda: 2)
    engine, clip = WhisperEngine(small_settings(), None), recordings("commands")[0]

    async def heard():
        return words((await engine.read(clip.samples, "en", None, "request", partial=False)).text)

    def copies():
        return {id(each) for each in gc.get_objects() if type(each) is WhisperModel}

    usual, before = await heard(), copies()
    gc.disable()  # The worker has frozen what it loaded first, so no collection would free it.
    try:
        meanwhile, _ = await asyncio.gather(heard(), asyncio.to_thread(engine.refit, 1))
        assert usual and usual == meanwhile == await heard()
        assert len(copies() - before) == len(before - copies()) == 1
    finally:
        gc.enable()
