"""Whisper's passes in a room that listens for a name. The slow ones go only to what may be for it."""

import re
from dataclasses import replace

import numpy as np

from agent.audio.samples import Samples
from agent.lang.words import holds, words_of
from agent.stt.stream import Keyword, Transcription
from agent.stt.whisper.confidence import said_once
from agent.stt.whisper.passes import SILENCE_AFTER_S, WIDE_WINDOW_S, Pass, Passes, levelled

# A name said alone, with the quiet around it.
LONE_NAME_S = 2.0


def second_opinion(passes: Passes, call: Keyword) -> Transcription:
    hinted = passes.careful() if call.is_in_doubt else passes.quick(is_hinted=True)
    return without_loop(hinted, call.name) or replace(hinted.transcription, is_unsure=hinted.is_unusable)


def without_loop(latest: Pass, name: str) -> Transcription | None:
    """A call that is only written over and over needs no other pass."""
    once = said_once(latest.text) if latest.is_unusable else None
    return Transcription(once) if once and holds(once, name) else None


def finished(passes: Passes, first: Pass, call: Keyword) -> Transcription:
    if holds(first.text, call.name):
        return _with_name(passes, first)
    if call.is_needed or not first.transcription.text:
        return first.transcription
    if first.is_doubtful and call.sound is not None and (request := _behind(call.sound, passes)):
        return request
    # The full window reads a rare name no better, and outlasts the pause before the request.
    if (
        first.is_unusable
        and (lone := _lone_name(passes))
        and lone.transcription.text
        and not lone.is_unusable
    ):
        return lone.transcription
    return passes.until_sure(first)


def _with_name(passes: Passes, first: Pass) -> Transcription:
    if not first.transcription.text:  # Too unlikely to be believed, unless another pass agrees.
        return Transcription(lone.text if (lone := _lone_name(passes)) else "")
    if _is_bare_call(first.text, passes.name) or not first.is_doubtful:
        return first.transcription
    later = passes.careful(passes.next_window_s(first))
    transcription = without_loop(later, passes.name) or later.transcription
    is_whole = holds(transcription.text, passes.name) and 2 * len(transcription.text) > len(first.text)
    return (
        transcription
        if first.decoded.ran_out or (is_whole and not later.decoded.ran_out)
        else first.transcription
    )


def _lone_name(passes: Passes) -> Pass | None:
    if passes.seconds > LONE_NAME_S:
        return None
    hinted = passes.quick(is_hinted=True)
    return hinted if _is_bare_call(hinted.text, passes.name) else None


def _behind(summons: Samples, passes: Passes) -> Transcription | None:
    """A few words are read far better behind the call that the same voice has just made."""
    both = replace(passes, samples=np.concatenate([levelled(summons), passes.samples]))
    if both.seconds > WIDE_WINDOW_S - SILENCE_AFTER_S:
        return None
    whole = both.careful()
    _, *rest = re.split(
        rf"{re.escape(passes.name)}\W*", whole.transcription.text, maxsplit=1, flags=re.IGNORECASE
    )
    return Transcription(rest[0][0].upper() + rest[0][1:]) if any(rest) and not whole.doubt else None


def _is_bare_call(text: str, name: str) -> bool:
    """The name, with one word such as "hey" at most."""
    return holds(text, name) and len(words_of(text)) <= len(words_of(name)) + 1
