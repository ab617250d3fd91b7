import pytest

from agent.meaning.completeness import Completeness
from agent.stt.stream import Transcription
from agent.turns.endpointing import Hesitancy, is_dangling, wait_for_more
from tests.support.encoder import encoder


@pytest.mark.parametrize(
    "text",
    [
        "Turn on the",
        "Turn on the.",
        "I need eggs and",
        "Book a table for?",
        "Could you please?",
        "What is?",
        "Remind me to",
        "What's the capital of?",
        "How far is it from Leeds to?",
        "Send it to my",
        "Can I get a...",
        "Well, um.",
    ],
)
def test_words_that_need_more_wait_however_they_sound(text):
    assert wait_for_more(Transcription(text, closure=0.99), 0.99, "en").reason == "dangling"


@pytest.mark.parametrize(
    "text",
    [
        "Turn it on.",
        "What is glass made of?",
        "Yes.",
        "I do.",
        "What has vitamin A?",
        "Thank you.",
        "How are you?",
    ],
)
def test_whole_requests_do_not_dangle(text):
    assert not is_dangling(text, "en")


def test_each_language_has_its_own_dangling_words():
    assert is_dangling("Allume la", "fr")
    assert not is_dangling("Mach das Licht an.", "de")
    assert is_dangling("Bring me an", "en")


def test_a_plain_question_never_waits_longest_though_it_sounds_flat():
    assert wait_for_more(Transcription("How tall is that tower?", closure=0.95), 0.3, "en").reason == "unsure"


def test_a_voice_that_broke_off_waits_and_one_that_died_away_does_not():
    reading = Transcription("Is there any bread?", closure=0.6)
    assert wait_for_more(reading, 0.55, "en", fade_db=4).reason == "unfinished"
    assert wait_for_more(reading, 0.55, "en", fade_db=20).reason == "finished"


@pytest.mark.parametrize(
    ("text", "belief", "reason"),
    [
        ("We went to the coast yesterday.", 0.65, "unfinished"),
        ("We went to the coast yesterday.", 0.85, "finished"),
        ("Did we go to the coast yesterday?", 0.65, "finished"),
        ("To the coast.", 0.65, "finished"),
    ],
)
def test_a_statement_must_sound_surer_than_a_request_or_a_short_answer(text, belief, reason):
    assert wait_for_more(Transcription(text, belief), belief, "en").reason == reason


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Order a large.", "unfinished"),
        ("Buy a 2.", "unfinished"),
        ("Set it to ten.", "finished"),
        ("Is it cold?", "finished"),
    ],
)
def test_a_description_with_nothing_described_is_unfinished(text, reason):
    assert wait_for_more(Transcription(text, closure=0.9), 0.8, "en").reason == reason


def test_doubt_from_both_words_and_sound_waits_longest():
    waits = [
        wait_for_more(Transcription("Add some oat", belief), belief, "en").seconds
        for belief in (0.3, 0.57, 0.9)
    ]
    assert waits[0] > waits[1] > waits[2]


def test_an_engine_with_no_opinion_is_judged_by_its_punctuation():
    closed, left_open = (
        wait_for_more(Transcription(text), 0.7, "en") for text in ("Play jazz.", "Play jazz")
    )
    assert closed.seconds < left_open.seconds


def test_talk_behind_whole_words_does_not_make_them_sound_unfinished():
    def reason(text, sound, **where):
        return wait_for_more(Transcription(text), sound, "en", **where).reason

    assert reason("When is the next full moon?", 0.05) == "unfinished"
    assert reason("When is the next full moon?", 0.05, over_talk=True) == "silence"
    assert reason("When is the next full moon?", 0.95, over_talk=True) == "finished"
    assert reason("When is the", 0.05, over_talk=True) == "dangling"


@pytest.mark.parametrize(
    ("text", "is_finished"),
    [
        ("How tall is the Eiffel Tower?", True),
        ("What time is it?", True),
        ("Yes.", True),
        ("How tall?", False),
    ],
)
def test_words_that_requests_seldom_end_on_need_more_from_the_sound(text, is_finished):
    wholeness = Completeness(encoder())(text)
    wait = wait_for_more(Transcription(text, closure=0.8), 0.62, "en", fade_db=14, wholeness=wholeness)
    assert (wait.reason == "finished") == is_finished


@pytest.mark.parametrize(
    ("text", "reason"), [("Set a timer.", "unfinished"), ("Set a timer for an hour.", "finished")]
)
def test_a_request_that_lacks_a_slot_waits_for_it(text, reason):
    assert wait_for_more(Transcription(text, closure=0.9), 0.9, "en").reason == reason


def test_somebody_who_was_cut_off_is_given_longer_until_they_are_fluent_again():
    hesitancy, reasons = Hesitancy(), []
    hesitancy.on_cut_off(0)
    for now in range(5):
        hesitancy.on_turn()
        wait = wait_for_more(Transcription("Is it cold?", 0.7), 0.7, "en", is_hesitant=hesitancy.holds(now))
        reasons.append(wait.reason)
    assert reasons == ["unfinished"] * 3 + ["finished"] * 2
    hesitancy.on_cut_off(0)
    assert not hesitancy.holds(Hesitancy.LASTS_S)
