import pytest

from agent.realtime.pacing import BYTES_PER_S, STEP, Pacing
from agent.realtime.voiced import Voiced

TEXT = "One two three four five six seven eight nine ten, or is it more?"


def pieces_of(pacing):
    return list(iter(pacing.take, None))


def test_words_are_spread_over_the_sound_and_nothing_is_lost():
    sound = bytes(range(256)) * 750
    pacing = Pacing()
    pacing.add(Voiced(TEXT, sound))
    pacing.is_complete = True

    pieces = pieces_of(pacing)

    assert [piece.text for piece in pieces] == [
        "One two three four",
        " five six seven",
        " eight nine ten,",
        " or is it more?",
    ]
    assert b"".join(piece.pcm for piece in pieces) == sound


def test_a_transcript_that_runs_ahead_is_not_taken_for_heard():
    pacing = Pacing()
    pacing.add(Voiced(TEXT, bytes(BYTES_PER_S)))

    assert [piece.text for piece in pieces_of(pacing)] == ["One two three"]


def test_a_transcript_that_comes_late_catches_up():
    pacing = Pacing()
    pacing.add(Voiced(pcm=bytes(BYTES_PER_S)))
    early = pieces_of(pacing)
    pacing.add(Voiced(TEXT))
    pacing.is_complete = True

    assert [piece.text for piece in early + pieces_of(pacing)] == ["", TEXT]


def test_half_a_word_and_an_odd_end_of_sound_wait_for_the_rest():
    pacing = Pacing()
    pacing.add(Voiced("A lightho", bytes(BYTES_PER_S - 2)))

    assert pieces_of(pacing) == [Voiced("A", bytes(BYTES_PER_S - STEP))]


@pytest.mark.parametrize("text", ["今天天气很好，我们去公园吧。", "Сегодня очень хорошая погода, правда?"])
def test_other_scripts_are_spread_too(text):
    pacing = Pacing()
    pacing.add(Voiced(text, bytes(3 * BYTES_PER_S)))
    pacing.is_complete = True

    texts = [piece.text for piece in pieces_of(pacing)]

    assert all(texts) and "".join(texts) == text
