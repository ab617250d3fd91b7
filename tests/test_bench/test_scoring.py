import pytest

from bench.latency import material, report, scoring
from bench.latency.proxy import Exchange
from bench.results import Results, fill_in

ORDER = "can i get a light roast iced mocha with some sugar"


@pytest.mark.parametrize(
    "heard",
    [
        "Can I get a light roast iced mocha with some sugar?",
        "Can I get a light rose ice milk with some shugga?",
        "Can I get a light roast. Iced mocha with some sugar. Thanks.",
    ],
)
def test_a_misheard_request_is_still_whole(heard):
    assert scoring.is_whole(heard, ORDER)


@pytest.mark.parametrize(
    "heard",
    ["", "Can I get a light roast iced mocha with some", "Iced mocha with some sugar.", "Light roast."],
)
def test_a_request_that_lacks_an_end_is_not_whole(heard):
    assert not scoring.is_whole(heard, ORDER)


def test_the_spelling_of_a_number_is_no_word_error():
    assert scoring.word_errors("a sixteen ounce coffee", "A 16-ounce coffee.") == 0
    assert scoring.word_errors("a sixteen ounce coffee", "A 60-ounce.") == 2


def test_a_phrase_is_doubled_only_if_the_person_said_it_once():
    assert scoring.has_doubled_phrase("Turn on the lamp. Turn on the lamp.", "turn on the lamp")
    assert not scoring.has_doubled_phrase("Come on, come on!", "come on come on")


def test_each_mark_excuses_one_pause():
    assert scoring.worst_gap_s([0.45], "Well, it is.") == pytest.approx(0.15)
    assert scoring.worst_gap_s([0.45, 0.45], "Well, it is.") == pytest.approx(0.35)
    assert scoring.worst_gap_s([0.45], "It is.") == pytest.approx(0.35)


def test_the_request_is_all_that_was_said_since_the_last_reply():
    said = [
        ("user", "Hello"),
        ("assistant", "Hi."),
        ("user", "My name is Ada.\n\nWhat"),
        ("user", "(It is May.)\nday is it?"),
    ]
    exchange = Exchange("any", 0, [{"role": role, "content": text} for role, text in said])
    assert exchange.request == "What day is it?"


def test_paced_sentences_differ_and_half_have_a_comma():
    sentences = [material.paced_sentence(number) for number in range(200)]
    assert len(set(sentences)) == 200
    assert sum("," in sentence for sentence in sentences) == 100


def test_turn_30_says_what_turn_2_said_and_every_recording_is_used():
    names = [material.request_for(turn, seed=1).name for turn in range(50)]
    assert names[29] == names[1]
    assert set(names) == {clip.name for clip in material.clips("commands")}


def test_the_first_turn_says_a_request_of_median_length_whatever_the_seed():
    lengths_s = [clip.speech_end_s - clip.speech_start_s for clip in material.clips("commands")]
    for seed in (1, 2):
        first = material.request_for(0, seed)
        shorter = sum(length_s < first.speech_end_s - first.speech_start_s - 0.001 for length_s in lengths_s)
        assert shorter == len(lengths_s) // 2


def test_a_run_that_was_stopped_says_what_it_lacks(tmp_path):
    results = Results(tmp_path)
    plan = {"systems": ["tuned"], "models": ["real"], "parts": ["latency"], "turns": 50}
    results.add("run", plan=plan, machine="a box", date="today", commit="abc")

    assert "50 planned: LiveKit Agents, tuned (SmolLM2-360M): 0." in report.write(results, to_docs=False)


def test_a_splice_lengthens_the_speech_by_its_pause():
    plain = {clip.name: clip.speech_end_s - clip.speech_start_s for clip in material.clips("commands")}
    for spliced in material.hesitations(40, seed=1, natural=False):
        (pause,) = spliced.pauses
        assert 0.4 <= pause.seconds <= 1.2
        length_s = spliced.clip.speech_end_s - spliced.clip.speech_start_s
        assert length_s == pytest.approx(plain[spliced.clip.name] + pause.seconds)


def test_a_report_fills_its_block_and_keeps_failures_out_of_it(tmp_path, monkeypatch):
    readme = tmp_path / "README.md"
    readme.write_text(report.README.read_text())
    monkeypatch.setattr(report, "README", readme)
    results = Results(tmp_path)
    plan = {"models": [], "systems": [], "parts": []}
    results.add("run", plan=plan, machine="an abacus", date="2027-01-02", commit="abc1234")
    results.add("failure", error="TimeoutError()")

    printed = report.write(results, to_docs=True)

    assert "<!-- latency -->\nMeasured on an abacus" in readme.read_text()
    assert "TimeoutError" in printed
    assert "TimeoutError" not in readme.read_text()


def test_figures_replace_only_their_own_place(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("Method\n<!-- figures -->\nold\n<!-- /figures -->\nLimits\n")
    fill_in(page, "figures", "new")
    assert page.read_text() == "Method\n<!-- figures -->\nnew\n<!-- /figures -->\nLimits\n"


@pytest.mark.parametrize(
    ("request_", "unanswered"),
    [
        ("Play jazz.", ""),
        ("Play jazz.", "Lights off."),
        ("Lights off. Who is it? Play jazz.", "Lights off. Who is it?"),
        ("Who is it? Play jazz.", "Lights off. Who is it?"),
    ],
)
def test_unanswered_requests_that_come_again_are_no_part_of_what_was_heard(request_, unanswered):
    assert scoring.new_words(request_, unanswered) == "Play jazz."
