from dataclasses import replace
from difflib import SequenceMatcher

import numpy as np
import pytest

from agent.lang.words import words_of
from agent.stt.stream import Keyword
from agent.stt.whisper.choice import choose_size
from agent.stt.whisper.confidence import is_doubled, said_once
from agent.stt.whisper.encoder import Abandoned, Abandonment
from agent.stt.whisper.engine import WhisperEngine
from agent.stt.whisper.files import whisper_folder
from agent.stt.whisper.model import FULL_WINDOW_S
from agent.stt.whisper.transcriber import Whisper
from roomtone.errors import SetupError
from tests.support.recordings import joined, recording, small_settings, synthesise

LONG = [
    "The farmer walked down to the river before the sun came up and found that the boat was gone",
    "so he asked his brother whether anybody had come near the water during the night",
    "but the woman only shook her head and went back to feeding the chickens in her garden",
    "and later that morning a boy came running with the news that it was lying under the old bridge",
    "where the wind had pushed it against the stones and filled it with yellow leaves",
    "which made the whole village laugh at him for the rest of the winter",
    "until he finally paid for a new rope at the market in the next town",
    "and tied it to the biggest tree that he could find along the shore",
]


@pytest.fixture(scope="module")
def whisper():
    return Whisper(whisper_folder(small_settings(), "base"), threads=2)


@pytest.mark.parametrize(
    ("text", "doubled"),
    [
        ("Open the door. Open the door.", True),
        ("Yes. Yes.", True),
        ("Is the big red door shut? Is the big", True),
        ("It is very very cold.", False),
        ("A lot of milk and a lot of sugar.", False),
    ],
)
def test_a_doubled_phrase_is_noticed(text, doubled):
    assert is_doubled(text) == doubled


@pytest.mark.parametrize(
    ("times_ms", "size"),
    [
        ({"base": 500, "tiny": 200}, "tiny"),
        ({"base": 120}, "base"),
        ({"base": 60, "small": 300}, "base"),
        ({"base": 60, "small": 190}, "small"),
        ({"base": 10, "small": 30, "large-v3-turbo": 200}, "large-v3-turbo"),
    ],
)
def test_the_largest_size_in_the_budget_is_chosen_and_no_hopeless_one_is_fetched(times_ms, size):
    assert choose_size(times_ms.__getitem__, "cpu") == (size, times_ms[size])


def test_a_size_that_cannot_be_fetched_is_passed_over():
    def time_ms(size):
        if size != "base":
            raise SetupError("No network.")
        return 50

    assert choose_size(time_ms, "cpu") == ("base", 50)


def test_a_folder_with_no_model_is_named(tmp_path):
    with pytest.raises(SetupError, match=r"ROOMTONE_STT.*model.safetensors"):
        whisper_folder(small_settings(), str(tmp_path))


@pytest.mark.slow
def test_the_quick_decoder_agrees_with_the_full_window_whatever_its_draft(whisper):
    samples = synthesise("Is the kitchen window open?").samples
    drafts = [
        None,
        whisper.read(samples[:12000], partial=True),
        whisper.read(synthesise("Is the cat in?").samples),
    ]

    expected = words_of(whisper.read(samples, full_window=True).text)

    assert "window" in expected
    assert [words_of(whisper.read(samples, earlier=draft).text) for draft in drafts] == [expected] * 3


@pytest.mark.slow
def test_a_stale_reading_is_abandoned(whisper):
    abandoned = Abandonment()
    abandoned.set()
    with pytest.raises(Abandoned):
        whisper.read(np.zeros(16000, np.float32), abandoned=abandoned)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "language", "word"), [("fr-allume-la-lumiere", "fr", "lumière"), ("de-sentence", "de", "portal")]
)
def test_it_reads_in_the_language_of_the_room(whisper, name, language, word):
    assert word in words_of(whisper.read(recording(name).samples, language).text)


@pytest.mark.slow
@pytest.mark.parametrize("pause_s", [0.0, 0.3])
async def test_speech_longer_than_the_window_loses_no_words(pause_s):
    speech = joined(*(part for text in LONG for part in (synthesise(text), pause_s)))
    assert speech.seconds > 30
    stt_stream = WhisperEngine(small_settings(), "base").stt_stream("en")

    for start in range(0, len(speech.samples), 80000):
        stt_stream.add(speech.samples[start : start + 80000])
        await stt_stream.interim()
    heard, said = words_of((await stt_stream.read()).text), words_of(" ".join(LONG))

    changes = SequenceMatcher(None, said, heard, autojunk=False)
    assert changes.ratio() > 0.96
    assert {kind for kind, *_ in changes.get_opcodes()} <= {"equal", "replace"}
    assert len(heard) >= len(said) - 1  # Two words may be misheard as one.


@pytest.mark.slow
@pytest.mark.parametrize(
    ("said", "may_be", "is_spared"),
    [("Juniper.", "Juniper", True), ("Juniper.", "", False), ("Good morning.", "Juniper", False)],
)
@pytest.mark.parametrize("ran_out", [False, True])
def test_an_unclear_name_alone_is_read_without_the_full_window(
    whisper, monkeypatch, said, may_be, is_spared, ran_out
):
    decode, windows = whisper.model.decode, []

    def unsure_at_first(samples, prompt, window_s, *rest):
        windows.append(window_s)
        decoded = decode(samples, prompt, window_s, *rest)
        unclear = replace(decoded, mean_log_probability=-1.4, no_speech=0.1, ran_out=ran_out)
        return unclear if len(windows) == 1 else decoded

    monkeypatch.setattr(whisper.model, "decode", unsure_at_first)
    words = words_of(whisper.read(synthesise(said).samples, call=Keyword(may_be) if may_be else None).text)
    assert (FULL_WINDOW_S not in windows) == is_spared
    if may_be:
        assert words == words_of(said)


@pytest.mark.parametrize(
    ("text", "once"),
    [
        ("Juniper, lights on. Juniper, lights on.", "Juniper, lights on."),
        ("Who's there, Juniper, who's there, Juniper, who's there, Jun", "Who's there, Juniper"),
        ("Juniper, it is very, very cold.", None),
        ("Lights on. Lights on. Then play some jazz.", None),
    ],
)
def test_a_loop_is_cut_back_to_its_phrase(text, once):
    assert said_once(text) == once


@pytest.mark.slow
def test_a_biased_name_is_spelt_as_it_is_set_and_changes_no_other_words(whisper):
    sounds = {
        name: synthesise(f"{name}, what time is it?").samples
        for name in ("Mycroft", "Sorrel", "Sara", "Zephyr")
    }

    def spelt_right(biased):
        return sum(
            name in whisper.read(sound, partial=True, call=Keyword(name) if biased else None).text
            for name, sound in sounds.items()
        )

    assert spelt_right(biased=True) > spelt_right(biased=False)
    for said in ("We drove through the jungle in June.", "Jupiter is a large planet."):
        sound = synthesise(said).samples
        biased = words_of(whisper.read(sound, call=Keyword("Juniper")).text)
        assert biased == words_of(whisper.read(sound).text)
        assert "juniper" not in biased and biased[1:] == words_of(said)[1:]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("said", "is_needed", "is_read_again"),
    [
        ("We left early that day.", True, False),
        ("We left early that day.", False, True),
        ("Juniper, is it late?", True, True),
    ],
)
def test_unsure_words_get_the_full_window_only_if_they_may_be_for_the_assistant(
    whisper, monkeypatch, said, is_needed, is_read_again
):
    decode, windows = whisper.model.decode, []

    def unsure(samples, prompt, window_s, *rest):
        windows.append(window_s)
        return replace(decode(samples, prompt, window_s, *rest), mean_log_probability=-1.4, no_speech=0.1)

    monkeypatch.setattr(whisper.model, "decode", unsure)
    reading = whisper.read(synthesise(said).samples, call=Keyword("Juniper", is_needed))
    assert (FULL_WINDOW_S in windows) == is_read_again
    assert words_of(reading.text) == words_of(said)


@pytest.mark.slow
def test_unsure_words_after_the_name_alone_are_read_behind_it_and_given_without_it(whisper, monkeypatch):
    decode, lengths = whisper.model.decode, []
    summons, request = synthesise("Juniper.").samples, synthesise("Open the window.").samples

    def unsure_at_first(samples, *rest):
        lengths.append(len(samples))
        decoded = decode(samples, *rest)
        return replace(decoded, mean_log_probability=-1.4, no_speech=0.1) if len(lengths) == 1 else decoded

    monkeypatch.setattr(whisper.model, "decode", unsure_at_first)
    assert words_of(whisper.read(request, call=Keyword("Juniper", sound=summons)).text) == words_of(
        "Open the window."
    )
    assert lengths == [len(request), len(summons) + len(request)]


@pytest.mark.slow
@pytest.mark.parametrize("said", ["Jennifer, can you get the door?", "Junior, come and eat.", "Janitor."])
def test_a_hint_does_not_turn_another_word_into_the_name(whisper, said):
    hinted = Keyword("Juniper", is_hinted=True)
    assert "juniper" not in words_of(whisper.read(synthesise(said).samples, call=hinted).text)
    call = whisper.read(synthesise("Juniper, can you get the door?").samples, call=hinted)
    assert words_of(call.text)[0] == "juniper" and not call.is_name_doubtful


@pytest.mark.slow
def test_the_name_is_weighed_without_the_quick_decoder_too(whisper, monkeypatch):
    monkeypatch.setattr(whisper.model, "_quick", None)  # as on a GPU
    hinted = Keyword("Juniper", is_hinted=True)
    heard = [
        whisper.read(synthesise(f"{name}, what time is it?").samples, call=hinted)
        for name in ("Juniper", "Jennifer")
    ]
    assert ["juniper" in words_of(one.text) for one in heard] == [True, False]
