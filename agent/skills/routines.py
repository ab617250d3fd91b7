"""A phrase that stands for a list of requests."""

import re

from agent.lang.words import words_of
from roomtone.folding import folded
from roomtone.household import Routine, Setup

_AROUND = re.compile(r"^(?:(?:please|ok|okay|hey|run|start|do|the|my|routine) )+|(?: (?:please|routine))+$")


def routine_in(said: str, setup: Setup) -> Routine | None:
    """Recognisers write "goodnight" as well as "good night"."""
    text = " ".join(words_of(folded(said[:200]))) if setup.routines else ""
    forms = {form.replace(" ", "") for form in (text, _AROUND.sub("", text))} - {""}
    return next((one for one in setup.routines if "".join(words_of(folded(one.phrase))) in forms), None)
