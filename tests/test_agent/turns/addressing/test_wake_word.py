import pytest

from agent.turns.addressing.wake_word import Name
from roomtone.phonetics import likeness

JUNIPER = Name("juniper")


@pytest.mark.parametrize(
    ("text", "request_"),
    [
        ("Juniper, what time is it?", "what time is it?"),
        ("juniper what time is it", "what time is it"),
        ("Juniper. Play some jazz.", "Play some jazz."),
        ("Hey Juniper is it raining", "is it raining"),
        ("juniper is the front door locked", "is the front door locked"),
        ("Juniper is the moon far away.", "is the moon far away."),
        ("Juniper can dogs eat grapes", "can dogs eat grapes"),
        ("Juniper, milk and eggs.", "milk and eggs."),
        ("Tell me a joke, Juniper. Make it short.", "Tell me a joke"),
        ("Okay, Junipur! Lights off.", "Lights off."),
        ("June Iper, tell me a joke", "tell me a joke"),
        ("Geniper - how tall is Everest?", "how tall is Everest?"),
        ("Juniper I'm cold", "I'm cold"),
        ("and then we left Juniper, what time is it?", "what time is it?"),
        ("and the kettle is on Juniper close the blinds", "close the blinds"),
        ("That was the news. Juniper, turn it down.", "turn it down."),
        ("What time is it, Juniper?", "What time is it"),
        ("turn the light on juniper", "turn the light on"),
        ("What's the weather like Juniper?", "What's the weather like"),
        ("What time is it? Juniper.", "What time is it?"),
        ("Set a timer, Juniper, please.", "Set a timer"),
        ("Thank you Juniper", "Thank you"),
    ],
)
def test_the_name_counts_at_either_end_however_it_is_written(text, request_):
    naming = JUNIPER.find(text)
    assert naming.is_call and naming.request == request_


@pytest.mark.parametrize(
    "text",
    [
        "I asked Juniper about the weather.",
        "Juniper is really useful.",
        "Juniper is the name of a shrub.",
        "Juniper can set timers.",
        "Does Juniper play music?",
        "Juniper said it would rain.",
        "Juniper berries are used in gin.",
        "Juniper doesn't understand me",
        "Juniper's voice is nice.",
        "Juniper, our assistant, is always wrong.",
        "Have you tried Juniper?",
        "What do you think of Juniper?",
        "What did she say about Juniper?",
        "We call it Juniper.",
        "It depends on Juniper.",
        "Her office is near Juniper Close.",
        "We met in Juniper Book Shop.",
        "Gin is made with juniper.",
        "I said, Juniper, set a timer, and it did.",
        "Jupiter, what a planet!",
        "Jennifer, what time is it?",
        "Junior, come here.",
        "In June I prefer the coast.",
        "",
    ],
)
def test_talk_about_it_and_words_like_it_are_no_call(text):
    assert not JUNIPER.find(text).is_call


@pytest.mark.parametrize(
    "text",
    [
        "Juniper",
        "Juniper?",
        "Hey, Juniper...",
        "Um, Juniper,",
        "A Juniper",
        "On Juniper.",
        "Rain is due. Hey Juniper",
    ],
)
def test_the_name_alone(text):
    assert JUNIPER.find(text).place == "alone"


@pytest.mark.parametrize(
    ("text", "request_"),
    [
        ("Dim the lamp, Juniper. Juniper, play jazz.", "Dim the lamp. play jazz."),
        ("Dim the lamp, Juniper. Play jazz, Juniper.", "Dim the lamp. Play jazz"),
        ("Dim the lamp, Juniper. Dim the lamp, Juniper!", "Dim the lamp"),
        ("Dim the lamp, Juniper. And now the weather.", "Dim the lamp"),
    ],
)
def test_what_follows_a_name_that_came_last_counts_only_if_it_calls_again(text, request_):
    assert JUNIPER.find(text).request == request_


def test_talk_before_a_call_is_left_out_of_it():
    assert JUNIPER.find("My PIN is 1234. Juniper, play jazz.").said == "Juniper, play jazz."


@pytest.mark.parametrize(
    ("name", "called", "not_called"),
    [
        ("hey computer", "Hay, computer, dim the lights.", "Computer science is hard."),
        ("Zoë", "Zoe, what's new?", "So what's new?"),
        ("Kathryn", "Catherine, read my list.", "Caroline, read my list."),
        ("Mr Fox", "Mr. Fox, what time is it?", "My socks, what a mess."),
        ("小爱", "小爱现在几点", "现在几点"),
    ],
)
def test_any_word_or_phrase_can_be_the_name(name, called, not_called):
    assert Name(name).find(called).is_call and not Name(name).find(not_called).is_call


def test_a_word_nearly_like_it_is_worth_a_second_reading_only_where_a_call_would_be():
    places = [
        JUNIPER.find(text).place
        for text in ("Jennifer, hello.", "I met Jennifer at the shop today.", "Junior, hello.")
    ]
    assert places == ["nearly", "absent", "another"]


def test_with_no_name_nothing_calls_it():
    assert Name(None).find("Juniper, hello.").place == "absent"


def test_a_long_text_is_searched_only_at_its_ends():
    middle = " ".join(f"item{number}" for number in range(500))
    likeness.cache_clear()
    assert Name("juniper").find(f"Hey Juniper, read this: {middle}").request == f"read this: {middle}"
    assert Name("juniper").find(f"Read this: {middle}, Juniper.").place == "end"
    assert Name("juniper").find(middle).place == "absent"
    assert likeness.cache_info().misses < 100
