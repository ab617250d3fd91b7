"""Is the person finished? Decided from their words and the sound of their last second together."""

from dataclasses import dataclass
from typing import Literal

from agent.lang.english.completeness import what_is_lacking
from agent.lang.phrasing import is_worded_as_request
from agent.lang.readings import certain_reading
from agent.lang.words import word_set, words_of
from agent.stt.stream import Transcription


@dataclass(frozen=True)
class Wait:
    seconds: float  # of silence, from the end of the speech
    reason: Literal["dangling", "unfinished", "unsure", "finished", "silence", "called", "overheard"]


# People pause for up to about 1.2 s to find a word, and for longer after "the" or "and".
DANGLING = Wait(2.0, "dangling")
UNFINISHED = Wait(1.4, "unfinished")
UNSURE = Wait(1.1, "unsure")
PROBABLY_FINISHED = Wait(0.65, "unsure")
# Shorter, and the gap before a "t" or a "k" would end turns. The answer takes longer than this to make.
FINISHED = Wait(0.25, "finished")
# For a room that goes by silence alone.
SILENCE = Wait(0.8, "silence")
# After the name alone. Sooner, and the chime falls on a request that follows after a breath.
CALLED = Wait(0.6, "called")
OVERHEARD = Wait(0.45, "overheard")
# Lower, and people are cut off in their pauses; higher, and more finished requests wait a second.
SURE = 0.6
LIKELY, DOUBTFUL = 0.55, 0.5
SURE_OF_THE_HESITANT = 0.78
# Somebody who is telling, and has asked nothing yet, is likelier to go on.
SURE_OF_A_STATEMENT = 0.75
SHORT_ANSWER_WORDS = 4
# How far the voice has sunk at a word in mid-phrase, and at most endings.
BROKEN_OFF_DB = 6
DIED_AWAY_DB = 18

# Words that no sentence ends on.
_NEVER_LAST = {
    "en": "a an the my your our their its and or but because if than whose very um uh er erm "
    "i'm i'd i'll i've what's where's who's how's it's there's let's",
    "fr": "la les un une des du de au aux et ou mais mon ma mes ton ta tes que euh",
    "de": "der die dem den des eine einen einem einer und oder aber dass weil mein meine äh ähm",
    "es": "el la los las un una unos unas y o pero de del al con en mi mis que",
}
# Words that end an English sentence only when a question has moved their object: "what is it made of?"
_PREPOSITIONS = word_set("of to for with at from about into by as")
_QUESTION_WORDS = word_set("what what's which who who's whom where where's how")
_AUXILIARIES = word_set("can could would will shall should may might do does did is are was were")
_PRONOUNS = word_set("i you we he she they it there")
# Made of these alone, an English utterance only leads up to a request.
_LEAD_IN = _AUXILIARIES | word_set(
    "i you we me please have get make give tell show set turn play like want need"
)
_FILLERS = word_set("hey so well and okay ok now")


class Hesitancy:
    """Whether one microphone's speaker was lately cut off. It wears off once they speak without pauses."""

    FLUENT_TURNS, LASTS_S = 3, 180.0

    def __init__(self) -> None:
        self._turns_left, self._since = 0, 0.0

    def holds(self, now: float) -> bool:
        return self._turns_left > 0 and now - self._since < self.LASTS_S

    def on_cut_off(self, now: float) -> None:
        self._turns_left, self._since = self.FLUENT_TURNS + 1, now

    def on_pause_outlasted(self, seconds: float, now: float) -> None:
        if self.holds(now) and seconds > 1.5 * FINISHED.seconds:
            self.on_cut_off(now)

    def on_turn(self) -> None:
        self._turns_left -= 1


def is_dangling(text: str, language: str) -> bool:
    """Whether the words alone show that more must come."""
    words = words_of(text)
    if not words or text.rstrip().endswith(("...", "…", "-", "—", ",")):
        return True
    if words[-1] in _NEVER_LAST.get(language, "").split():
        # But "vitamin A" and "plan A".
        return words[-1] != "a" or not text.rstrip(".?! ").endswith(" A")
    if language != "en":
        return False
    if words[-1] in _PREPOSITIONS:
        awaits_a_name = words[-3::2] == ["the", "of"] or (words[-1] == "to" and "from" in words[-4:])
        return awaits_a_name or _QUESTION_WORDS.isdisjoint(words)
    request = [word for word in words if word not in _FILLERS]
    if len(request) < 2:
        return False
    is_short_answer = request[0] in _PRONOUNS and request[-1] in _AUXILIARIES  # "I do."
    is_bare_question = request[0] in _QUESTION_WORDS and request[-1] in _AUXILIARIES and len(request) <= 3
    return is_bare_question or (_LEAD_IN.issuperset(request) and not is_short_answer)


def wait_for_more(
    transcription: Transcription,
    end_probability: float | None,
    language: str,
    fade_db: float | None = None,
    *,
    over_talk: bool = False,
    wholeness: float | None = None,
    is_hesitant: bool = False,
) -> Wait:
    """`end_probability` is the turn detector's belief that the turn is over, if the room has one.

    `wholeness` is how likely a request is to end on these words. Somebody `is_hesitant` after being cut off.
    """
    if end_probability is None:
        return SILENCE
    if is_dangling(transcription.text, language):
        return DANGLING
    words = words_of(transcription.text)
    request = certain_reading(transcription.text, language)
    if (request and request.lacks_a_slot) or (language == "en" and what_is_lacking(words)):
        return UNFINISHED
    closure = transcription.closure
    if closure is None:
        closure = 0.75 if transcription.text.rstrip().endswith((".", "?", "!", "。", "？")) else 0.3
    # Sound counts for more, as a recogniser closes most fragments with a full stop.
    belief = (2 * end_probability + closure) / 3
    if fade_db is not None:
        faded = min(1, max(0, (fade_db - BROKEN_OFF_DB) / (DIED_AWAY_DB - BROKEN_OFF_DB)))
        belief = (3 * belief + faded) / 4
    if wholeness is not None:
        # Most who begin "what time is it" go on to name a place, and most who say "yes" say more.
        is_enough = request or len(words) < 2
        belief = 0.6 * belief + 0.17 * closure + 0.23 * max(wholeness, 0.6 if is_enough else 0) - 0.04
    if is_hesitant and belief < SURE_OF_THE_HESITANT and not over_talk:
        return UNFINISHED
    tells = (
        language == "en" and len(words) > SHORT_ANSWER_WORDS and not is_worded_as_request(transcription.text)
    )
    if belief >= (SURE_OF_A_STATEMENT if tells else SURE):
        return FINISHED
    if over_talk:  # It is the talk that sounds unfinished, and each of its loud syllables restarts the wait.
        return SILENCE
    if wholeness is not None and belief >= LIKELY and not tells:
        return PROBABLY_FINISHED
    return UNSURE if belief >= DOUBTFUL and not tells else UNFINISHED
