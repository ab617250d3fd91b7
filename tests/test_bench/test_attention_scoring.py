import tomllib
from datetime import UTC, datetime

import numpy as np
import pytest

from bench.attention import material, report, scoring
from bench.attention.loudspeaker import DelayLine
from bench.results import Results
from tests.support.recordings import RATE, words
from tests.support.sound import QUEUE_S

SAID = "Hey Juniper, what is nine times six?"


def event(type, turn_id=None, at=10.0, **fields):
    return {"type": type, "turn_id": turn_id, "at": datetime.fromtimestamp(at, UTC).isoformat(), **fields}


def heard(turn_id, text):
    return event("heard", turn_id, text=text)


def replied(turn_id, text="Done.", interrupted=False):
    return event("replied", turn_id, text=text, interrupted=interrupted)


def ignored(reason, turn_id=None, at=10.0):
    return event("ignored", turn_id, at, reason=reason)


@pytest.mark.parametrize(
    ("events", "spoke", "miss"),
    [
        ([heard("a", "What is 9 times 6?")], True, None),
        ([ignored("name_alone"), heard("a", "what is nine times sticks and so we")], True, None),
        ([heard("a", "What is 9 times 6?"), ignored("background", "a")], True, None),
        ([heard("a", "Juniper, whats ninetime sicks")], True, None),
        ([heard("a", "Juniper, and then it is a question of timing")], True, "answered other words"),
        ([heard("a", "What is 9 times 6?")], False, "taken, but not answered"),
        ([heard("a", "Hey Juniper, the remote control")], True, "answered other words"),
        ([ignored("not_named"), ignored("no_words")], False, "not_named"),
        ([heard("a", "What is 9 times 6?"), ignored("model_ignored", "a")], False, "model_ignored"),
        ([], False, "no decision in time"),
    ],
)
def test_a_request_counts_only_when_its_own_words_get_an_answer(events, spoke, miss):
    assert scoring.request_outcome(SAID, events, spoke=spoke)["miss"] == miss


def test_a_request_that_went_on_is_one_turn_and_a_notice_is_a_reply():
    events = [heard("a", "What is"), heard("a", "What is pi?"), replied("a"), replied("b", "I cannot hear.")]

    assert scoring.taken(events) == {"a": "What is pi?", "b": ""}


def test_neither_the_name_alone_nor_an_earlier_verdict_turns_a_request_down():
    assert not scoring.was_turned_down([ignored("not_named", at=4), ignored("name_alone", at=6)], ended_at=5)
    assert scoring.was_turned_down([ignored("not_named", at=6)], ended_at=5)


@pytest.mark.parametrize(
    ("after_the_request", "self_replies", "cut_short"),
    [
        ([ignored("echo"), replied("a", "It is late.")], 0, False),
        ([replied("a", "It is late."), heard("b", "late")], 1, False),
        ([replied("a", "It is", interrupted=True)], 0, True),
        ([], 0, True),
    ],
)
def test_an_echo_may_neither_start_a_turn_nor_end_the_reply(after_the_request, self_replies, cut_short):
    outcome = scoring.echo_outcome("It is late.", [heard("a", SAID), *after_the_request])

    assert (outcome["self_replies"], outcome["cut_short"]) == (self_replies, cut_short)


def test_a_barge_in_must_stop_the_reply_and_be_answered_unless_it_is_stop():
    stopped, request = [event("interrupted", "a"), replied("a", "The", True)], [heard("b", SAID)]

    def worked(events, wants_answer):
        return scoring.barge_in_outcome(SAID, events, wants_answer=wants_answer)["worked"]

    assert worked(stopped + request, True) and worked(stopped, False)
    assert not (worked(stopped, True) or worked(request, True) or worked(stopped + request, False))


def requests(answered, missed):
    return [{"miss": miss, "words_right": 1} for miss in [None] * answered + ["not_named"] * missed]


def recording(replies=0, still_hears=True, seconds=300):
    return [{"seconds": seconds, "replies": ["so"] * replies, "still_hears": still_hears}]


def waits(extra_ms):
    return [{"open": {"wait_ms": 500}, "wake": {"wait_ms": extra_ms and 500 + extra_ms}}] * 12


def echoes(**wrong):
    fine = {"answered": True, "self_replies": 0, "cut_short": False, "late_ms": 150}
    return [fine] * 19 + [fine | wrong]


@pytest.mark.parametrize(
    ("kind", "records", "measured"),
    [
        ("quiet", requests(97, 3), "97 % (97;"),
        ("talk", requests(89, 11), "89 % (89;"),
        ("unnamed", requests(25, 5), "83 % (25;"),
        ("noise-open", recording(), "0 replies"),
        ("noise-open", recording(replies=1), "1 replies"),
        ("noise-wake", recording(still_hears=False), "0 replies; the room was deaf in 1 of 1"),
        ("background-ambient", recording(replies=1), "1.0 in 5 minutes"),
        ("background-ambient", recording(replies=2, seconds=240), "2.5 in 5 minutes"),
        ("mention", [{"replies": [], "decisions": []}], "0 replies; 1 got no decision"),
        ("wait", waits(101), "+101 ms"),
        ("wait", waits(None), "no request was answered in both"),
        ("echo", echoes(), "0 self-replies, 0 cut short"),
        ("echo", echoes(cut_short=True), "0 self-replies, 1 cut short"),
        ("echo", echoes(late_ms=None), "0 self-replies, 0 cut short; 1 had no echo"),
        ("echo", echoes(answered=False, cut_short=True), "0 self-replies, 0 cut short"),
        ("barge-in", [{"worked": True}, {"worked": False}], "1 worked"),
    ],
)
def test_each_row_says_what_was_measured(tmp_path, kind, records, measured):
    results = Results(tmp_path)
    results.records += [{"kind": kind, **record} for record in records]

    [(_, shown)] = report.rows(results)

    assert shown.startswith(measured)


def test_a_run_that_stopped_early_has_not_passed(tmp_path):
    results = Results(tmp_path)
    results.add("run", plan={"parts": ["quiet", "echo"]})
    results.add("finished", part="quiet")
    assert not report.passed(results)

    results.add("finished", part="echo")
    assert report.passed(results)


def test_pauses_do_not_lower_the_level_of_speech():
    tone = 0.1 * np.sin(np.arange(RATE) / 5)

    assert material.speech_level(np.pad(tone, RATE)) == pytest.approx(tone.std(), rel=0.02)


def test_the_loudspeaker_is_half_as_loud_and_150_ms_late_even_after_a_stall():
    line, step = DelayLine(), RATE // 100
    line.push(np.zeros(RATE, np.float32))
    out = []
    for number in range(20):
        line.push(np.full(step, 0.8 if number == 0 else 0.0, np.float32))
        out.append(line.pull(step))
    samples = np.concatenate(out)

    assert samples.max() == pytest.approx(0.4)
    assert samples.argmax() / RATE + QUEUE_S == pytest.approx(0.15)
    assert line.delays_s == [pytest.approx(0.15)]


def test_the_scored_sentences_are_enough_and_none_is_tuned_on():
    scored, tuning = (tomllib.loads(path.read_text()) for path in (material.SCORED, material.TUNING))

    def sentences(kinds):
        return [tuple(words(sentence)) for written in kinds.values() for sentence in written]

    assert len(scored["named"]) >= 100
    assert len(set(sentences(scored))) == len(sentences(scored))
    assert not set(sentences(scored)) & set(sentences(tuning))
