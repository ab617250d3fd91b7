import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.lang.spoken_forms import spelt_out
from agent.tts.clauses import ClauseStream
from tests.cases import load_cases

ENGLISH = """
Read section IV of Act II, Scene III. => Read section four of Act two, Scene three.
It is R$1, NZ$2.50 or 30 zł. => It is one real, two New Zealand dollars and fifty cents or thirty zlotys.
Your new verification code for the bank is 2019. => Your new verification code for the bank is two zero one nine.
Here is your code: 123 456. => Here is your code: one two three, four five six.
7731 is your door code. => seven seven three one is your door code.
The code is 1200 lines long. => The code is one thousand two hundred lines long.
The town has 482913 people. => The town has four hundred eighty-two thousand nine hundred thirteen people.
You can always reach her at 8670142. => You can always reach her at eight six seven, zero one four two.
Try +15558670142. => Try plus one, five five five, eight six seven, zero one four two.
It is 5 mmol/L or 3 kg/m2. => It is five millimoles per liter or three kilograms per square meter.
Pay by 25/12, or on 1/15/27. => Pay by December twenty-fifth, or on January fifteenth, twenty twenty-seven.
Cut it by 1/2 and by 1/16 inch. => Cut it by one half and by one sixteenth inch.
At 2027-01-09T08:05:00.250-05:00. => At January ninth, twenty twenty-seven, eight oh five U T C minus five.
It ended at 09:15:30 and took 1:30:00. => It ended at nine fifteen and thirty seconds and took one hour thirty minutes.
It is tall【12†my notes. v2.pdf】 and old [cite: 3]. => It is tall and old.
"""  # noqa: E501
OTHERS = """
de: Am 3. März sind es -0.5 °C bis 4 °F. => Am dritten März sind es minus 0,5 Grad bis 4 Grad Fahrenheit.
de: Vom 1.-3. Mai in der 2. Etage. => Vom ersten bis dritten Mai in der zweiten Etage.
de: Montag, 21.12.2027 um 18.30 Uhr. => Montag, einundzwanzigster Dezember 2027 um 18.30 Uhr.
de: Es sind 1.000 km, Version 2.5. => Es sind 1.000 Kilometer, Version 2.5.
de: Dein Zugangscode lautet 4821. => Dein Zugangscode lautet 4 8 2 1.
de: Es ist am 2027-03-01. => Es ist am ersten März 2027.
fr: Entre −2 et 1 °C, 3-5 jours, COVID-19. => Entre moins 2 et 1 degré, 3-5 jours, COVID-19.
it: Sono -2.5°C. => Sono meno 2,5 gradi.
nl: Het is -5 °C. => Het is min 5 graden Celsius.
pl: Jest 5 °C, jutro 22 °C. => Jest 5 stopni, jutro 22 stopnie.
ru: Сейчас -21 °C. => Сейчас минус 21 градус.
"""
ROWS = [("en", *row.split(" => ")) for row in ENGLISH.strip().splitlines()]
ROWS += [(row[:2], *row[4:].split(" => ")) for row in OTHERS.strip().splitlines()]
ROWS += [(case.get("language", "en"), case["text"], case["say"]) for case in load_cases("formats")["spoken"]]


@pytest.mark.parametrize(("language", "text", "reading"), ROWS)
def test_it_is_said_as_a_person_would_however_it_is_cut(language, text, reading):
    for pieces in ([text], list(text)):
        stream = ClauseStream(language, clock=lambda: 0.0)
        clauses = [clause for piece in pieces for clause in stream.feed(piece)] + stream.flush()
        assert " ".join(clause.spoken for clause in clauses if clause.spoken) == reading


@settings(deadline=None, derandomize=True, max_examples=300)
@given(
    st.lists(st.sampled_from([*"0123456789.,-:/ T٣", "°C", " km", "am ", "on ", "code ", "2027-02-", "999"])),
    st.sampled_from(["en", "de", "pl", "ar", "zh", "cy", "te", "xx"]),
)
def test_no_text_is_too_odd_to_be_said(pieces, language):
    text = "".join(pieces)
    assert spelt_out(f"x {text}", language).startswith("x")
