"""Whether a request depends on something that no skill can check or wait for: "if it rains"."""

from collections.abc import Iterable
from dataclasses import replace

from agent.lang.english.requests.cues import Cue, cue_in
from agent.lang.english.requests.sentences import core_of
from agent.lang.english.requests.vocabulary import the
from agent.lang.english.requests.words import Word, joined, phrase
from agent.lang.when import Day

_OPENERS = ("if", "unless", "provided", "as", "when", "whenever", "once", "after")
_OPENS = phrase(
    r"if|unless|provided|as (?:soon|long) as|(?<!for )(?<!is )when(?:ever)?"
    r"|(?:once|after)(?= (?:i|we|it|he|she|they|the|my|our|this|that)\b)"
)
# After these, it belongs to a reason or a remark: "so I'm up when Ben comes", "and tell me when it's done".
_ANOTHER_CLAUSE = phrase(
    r"so|because|cause|since|(?:i|we)(?! need| want| would like)|you|know|sure|wonder\w*|see|ask\w*"
    r"|check|find out|(?:tell|alert|notify|warn|remind|ping|call) (?:me|us)|and (?:ring|beep|buzz|shout)"
)
_COURTESY = phrase(
    r"^(?:you|not|speaking|talking)|(?:no|not a|too much) (?:trouble|bother|problem)|too much to ask"
    r"|^(?:it|that) is (?:okay|alright|all right|fine|possible)"
)
_OFF_A_LIST = phrase(r"(?:from|off)(?: \S+){1,3} list(?: at| in| on)?(?= later| 0\w+)")


def has_condition(said: str, own_words: Iterable[str] = ()) -> bool:
    """`own_words` are a label or items, which may say anything."""
    own = [range(at, at + len(text)) for text in own_words if (at := said.find(text)) >= 0]
    words = [
        replace(word, text="it") if word.text in _OPENERS and any(word.start in one for one in own) else word
        for word in core_of(said)
    ]
    if (later := cue_in(words, _OFF_A_LIST)) and later.after[0].value != Day(ahead=0):
        return True
    cue = cue_in(words, _OPENS)
    return bool(cue and not _ANOTHER_CLAUSE.search(joined(_lead(cue))) and not _settles_itself(cue))


def _lead(cue: Cue) -> list[Word]:
    """The words before it in its own clause."""
    words = cue.before + cue.words[:1]
    return cue.before[max((at for at, word in enumerate(words) if word.opens_clause), default=0) :]


def _settles_itself(cue: Cue) -> bool:
    """ "If it isn't there already", "when ten minutes are up", or a polite "if that's no trouble"."""
    end = next((at for at, word in enumerate(cue.after) if word.opens_clause), len(cue.after))
    clause, texts = cue.after[:end], [word.text for word in cue.after[:end]]
    if not texts or _COURTESY.search(joined(clause)):
        return True
    if cue.words[0].text in ("if", "unless"):
        return "list" in texts or set(texts) <= the("whether_it_is_there")
    return any(word.value is not None and not isinstance(word.value, Day) for word in clause)
