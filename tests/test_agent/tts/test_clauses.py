import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.tts.clauses import ClauseStream
from tests.cases import load_cases


def clauses_of(pieces, language="en"):
    stream = ClauseStream(language, clock=lambda: 0.0)
    clauses = [clause for piece in pieces for clause in stream.feed(piece)] + stream.flush()
    assert "".join(clause.written for clause in clauses) == "".join(pieces)
    return clauses


def said(clauses):
    return " ".join(clause.spoken for clause in clauses if clause.spoken)


def bare(text):
    return re.sub(r"[\s.,:;!?]|(?<=\w)-(?=\w)", "", text.lower())


def tokens(text):
    return re.findall(r"\s*(?:[^\W\d]+(?:'\w+)?|\S)", text)


@pytest.mark.parametrize("case", load_cases("speakable"), ids=lambda case: case["name"])
def test_the_shared_cases_whole_and_a_character_at_a_time(case):
    for pieces in ([case["text"]], list(case["text"])):
        clauses = clauses_of(pieces)
        spoken = said(clauses).lower()
        if "say" in case:
            assert bare(spoken) == bare(case["say"])
        assert [word for word in case.get("never", []) if word.lower() in spoken] == []
        assert [word for word in case.get("keeps", []) if word.lower() not in spoken] == []
        if "sentences" in case:
            assert sum(clause.ends_sentence for clause in clauses) == case["sentences"]


READINGS = """
It was $1,250.50 or $0.99. => It was one thousand two hundred fifty dollars and fifty cents or ninety-nine cents.
£2.01, 20€, $1.5B or $5-$10 => two pounds and one penny, twenty euros, one point five billion dollars or five dollars to ten dollars.
Add 1½ cups and 1/2 tsp. => Add one and a half cups and one half teaspoon.
Roast 2 1/4 lbs. of beef at 350°F for 1 hr. => Roast two and a quarter pounds of beef at three hundred fifty degrees Fahrenheit for one hour.
Open 9am-5pm, Mon-Fri. => Open nine A M to five P M, Monday to Friday.
At 7:00 or 14:00 or 17:30. => At seven o'clock or fourteen hundred or seventeen thirty.
Call 911 or 555-0134. => Call nine one one or five five five, zero one three four.
In the 1990s, not 1905. => In the nineteen nineties, not nineteen oh-five.
About 1250 people came. => About one thousand two hundred fifty people came.
Henry VIII missed World War II. => Henry the eighth missed World War two.
On 25 Dec 2026 or 12/25/2026. => On the twenty-fifth of December twenty twenty-six or December twenty-fifth, twenty twenty-six.
10 - 3 = 7 and 8 / 2 = 4 => ten minus three equals seven and eight divided by two equals four.
So $6 \\times 7 = 42$. => So six times seven equals forty-two.
42. => forty-two.
Make 3 in 10 of them 6 in. long. => Make three in ten of them six inches long.
It is a 10 km run at 20–25°C. => It is a ten kilometer run at twenty to twenty-five degrees Celsius.
Ask bob@example.com or www.bbc.co.uk/news. => Ask bob at example dot com or bbc dot co dot uk.
Take Baker St. in St. Louis. => Take Baker Street in Saint Louis.
It is _very_ <b>un</b>fair &amp; ~~odd~~ :) => It is very unfair and odd.
Hi 👨‍👩‍👧 🇬🇧 👍🏽 there [1] => Hi there.
If x<5 and y [or z] > 2 => If x is less than five and y or z is greater than two.
"""  # noqa: E501


@pytest.mark.parametrize("row", READINGS.strip().splitlines())
def test_english_is_spelt_out_however_it_is_cut(row):
    text, reading = row.split(" => ")
    assert said(clauses_of([text])) == reading
    assert said(clauses_of(list(text))) == reading


@pytest.mark.parametrize(
    ("language", "text", "sentences"),
    [
        ("de", "Am Montag kostet es z. B. 4,50 € bzw. 1.000 Punkte. Gut.", 2),
        ("fr", "M. Dupont arrive à 8 h 30 avec 25 % de retard.", 1),
        ("es", "¿Qué hora es? Son las 3:30.", 2),
        ("hi", "नमस्ते, आप कैसे हैं। ठीक है।", 2),
    ],
)
def test_other_languages_keep_their_numbers_and_signs(language, text, sentences):
    clauses = clauses_of(list(f"**{text}** 😊"), language)
    assert said(clauses) == text
    assert sum(clause.ends_sentence for clause in clauses) == sentences


def test_a_script_without_spaces_is_cut_at_its_own_punctuation():
    clauses = clauses_of(list("你好，今天是3月5日。天气很好！"), "zh")
    assert [clause.spoken for clause in clauses] == ["你好，", "今天是3月5日。", "天气很好！"]


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("J. K. Rowling met the U.S. Army.", 1),
        ("Take vitamin C. It helps.", 2),
        ("Come at 9 p.m. Bring a coat.", 2),
        ("Pears, plums, etc. are fine.", 1),
        ('She said "Go." Then she left.', 2),
    ],
)
def test_only_some_full_stops_end_a_sentence(text, sentences):
    assert sum(clause.ends_sentence for clause in clauses_of(list(text))) == sentences


@pytest.mark.parametrize(
    ("so_far", "first"),
    [
        ("Sure,", "Sure,"),
        ("Hello!", "Hello!"),
        ("The Brooklyn Bridge was completed", "The Brooklyn Bridge"),
        ("You should bring along an", "You should bring"),
        ("Plants slowly turn bright warm sunlight straight away", "Plants slowly turn bright warm sunlight"),
        ("We met Martin Luther King Junior Himself in town", "We met Martin Luther King Junior Himself"),
        ("It opened March 3, 1901,  and", "It opened March 3, 1901,"),
        ("Bake it 20 to 25 minutes in a", "Bake it 20 to 25 minutes"),
        ("Try **salt and oil with lime** on the", "Try **salt and oil with lime**"),
        (
            "Read [this, and that](http://a.example/b,c) now and then",
            "Read [this, and that](http://a.example/b,c) now",
        ),
    ],
)
def test_the_first_clause_goes_early_but_never_from_inside_a_name_a_number_or_markup(so_far, first):
    stream = ClauseStream("en", clock=lambda: 0.0)
    clauses = [clause for token in tokens(so_far) for clause in stream.feed(token)]
    assert clauses[0].written == first


LONG_REPLIES = [
    "Yes, the old lighthouse keeper walked along the narrow cliff path every evening to light the lamp.",
    "No. Water boils at a lower temperature in the mountains because the air there presses on it far less.",
    "The bridge was finished in 1883 after fourteen years of work and it still carries cars today.",
]


def gaps_s(text, tokens_per_s):
    """Plays a reply out on paper, with a voice that makes a word in 25 ms and says 17 letters a second."""
    now_s, made_s, said_until_s, gaps = 0.0, 0.0, None, []
    stream = ClauseStream("en", clock=lambda: now_s)
    for token in [*tokens(text), None]:
        now_s += 1 / tokens_per_s
        for clause in stream.feed(token) if token else stream.flush():
            made_s = max(made_s, now_s) + 0.025 * len(clause.spoken.split())
            if said_until_s:
                gaps.append(max(made_s - said_until_s, 0))
            pause_s = 0.26 if clause.ends_sentence else 0.13 * clause.spoken.endswith(",")
            said_until_s = max(said_until_s or 0, made_s) + max(len(clause.spoken) / 17, 0.4) + pause_s
    return gaps


@pytest.mark.parametrize("text", LONG_REPLIES)
@pytest.mark.parametrize("tokens_per_s", [15, 50])
def test_even_a_slow_model_leaves_no_gap(text, tokens_per_s):
    assert set(gaps_s(text, tokens_per_s)) == {0}


def test_with_time_in_hand_sentences_stay_whole():
    text = "That is a very good question indeed. Cats purr when they are calm, and also when they hurt."
    assert clauses_of(tokens(text))[-1].written == " Cats purr when they are calm, and also when they hurt."


def test_a_stray_bracket_does_not_hold_the_voice_for_ever():
    assert ClauseStream("en").feed("[ " + "Well, that is that. " * 20)


FRAGMENTS = [
    *"*_`[]()<>|#$€%°-–/:.,!?\n \\'\"½²٣😀\0",
    "```",
    "12",
    "0",
    "1990",
    "a.m.",
    "Dr.",
    "kg",
    "and",
    "word",
    "II",
]


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=3), max_size=25), st.sampled_from(["en", "de"]))
def test_any_text_comes_back_exactly_and_no_markup_is_spoken(pieces, language):
    assert not set(said(clauses_of(pieces, language))) & set("*`[]|\\\n😀\0")
