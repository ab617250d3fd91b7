"""How alike two spellings sound. A recogniser spells a name that it does not know by ear."""

import re
import unicodedata
from functools import lru_cache

_VOWELS = "aeiou"
# Applied in order. A capital stands for a sound that has no letter of its own.
_SPELLINGS = [
    (re.compile(pattern), sound)
    for pattern, sound in (
        (r"^kn", "n"),
        (r"^wr", "r"),
        (r"^x", "z"),
        (r"^(eu|ew|u(?=[^aeiou][aeiouy]))", "yu"),
        (r"(?<=[aeiouy][^aeiouy])e$", ""),
        (r"ph", "f"),
        (r"ch(?=[lr])", "k"),
        (r"t?ch", "C"),
        (r"sc?h", "S"),
        (r"th", "T"),
        (r"wh", "w"),
        (r"(?<=[aeiou])gh", ""),
        (r"d?g(?=[eiy])|dj", "j"),
        (r"c(?=[eiy])", "s"),
        (r"qu", "kw"),
        (r"x", "ks"),
        (r"[cq]", "k"),
        (r"oo|ew|eu|ue|ou|ui", "u"),
        (r"ee|ea|ie|ey$|(?<=.)y(?![aeiou])", "i"),
        (r"(?<=[aeiou])[hw](?![aeiou])", ""),
    )
]
_NEAR = (
    "bp",
    "dt",
    "gk",
    "fv",
    "bv",
    "sz",
    "mn",
    "jC",
    "jz",
    "jS",
    "CS",
    "sS",
    "jy",
    "jd",
    "jg",
    "Ct",
    "Tf",
    "Tt",
)
_NEAR_COST = 0.5


def sounds_of(words: list[str]) -> str:
    """Roughly one character for each sound, with no gaps between the words."""
    return re.sub(r"(.)\1+", r"\1", "".join(map(_sounds_of_word, words)))


def syllables(sounds: str) -> int:
    return len(re.findall(f"[{_VOWELS}]+", sounds))


@lru_cache(maxsize=4096)
def _sounds_of_word(word: str) -> str:
    sounds = "".join(each for each in unicodedata.normalize("NFKD", word.casefold()) if each.isalnum())
    for pattern, sound in _SPELLINGS:
        sounds = pattern.sub(sound, sounds)
    return sounds


@lru_cache(maxsize=4096)
def likeness(name: str, heard: str) -> float:
    """1 for the same sounds, and 0 for none in common. Consonants count most, as vowels vary by accent."""
    stressed = next((place for place, sound in enumerate(name) if sound in _VOWELS), None)
    row = [0.0]
    for place in range(len(heard)):
        row.append(row[-1] + _weight(heard, place))
    for at, sound in enumerate(name):
        above, row = row, [row[0] + _weight(name, at)]
        for place, other in enumerate(heard):
            row.append(
                min(
                    above[place] + _swap(sound, other, at == stressed),
                    above[place + 1] + _weight(name, at),
                    row[place] + _weight(heard, place),
                )
            )
    return max(0.0, 1 - row[-1] / max(1, len(name)))


def _weight(sounds: str, place: int) -> float:
    """What it costs that this sound is only in one of the two."""
    sound = sounds[place]
    ends_syllable = (
        place and sounds[place - 1] in _VOWELS and sounds[place + 1 : place + 2] not in set(_VOWELS)
    )
    if sound == "h" or (sound == "r" and ends_syllable):
        return 0.25
    return 0.5 if sound in _VOWELS or sound == "y" else 1.0


def _swap(sound: str, other: str, is_stressed: bool) -> float:
    if sound == other:
        return 0.0
    if sound in _VOWELS and other in _VOWELS:
        return 0.5 if is_stressed else 0.2
    return _NEAR_COST if sound + other in _NEAR or other + sound in _NEAR else 1.0
