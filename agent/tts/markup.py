"""Takes out of a reply what is meant for the eye: Markdown, tags, addresses and emoji. For any language."""

import html
import re
import unicodedata

_FENCE = r"(?P<fence>```|~~~)(?s:.*?)(?:(?P=fence)[`~]*|\Z)"
_TAG = (
    r"<!--[^>]{0,300}-->|<\?xml[^>]{0,100}>"
    r"""|</?(?P<tag>[A-Za-z][\w:-]*)(?:\s+[\w:-]+\s*=\s*(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+))*\s*/?>"""
)
_LINK = r"""!?\[(?P<label>[^\[\]\n]{0,300})\]\((?:[^()\s]|\([^()\s]*\)){0,2000}(?: "[^"\n]*")?\)"""
_CODE = r"(?<!`)`[^`\n]{1,200}`"
# How assistants cite their sources: 【4:0†source】, [cite: 2], and between two private characters.
_CITATION = r"【\d[^】\n]{0,200}】|\ue200[^\ue201\n]{0,200}\ue201|\[(?:oai)?cit(?:e|ation):[^\]\n]{0,40}\]"
# Markup that more text may yet complete. The bounds keep a stray "<" or "[" from holding up the voice.
_BEGUN = (
    r"""(?:<(?:[!?][^>\n]{0,300}|/?(?:[A-Za-z][\w:-]*(?:\s+[\w:-]*\s*(?:=[^<>\n]{0,300})?)?/?)?)"""
    r"|\[[^\[\]\n]{0,300}(?:\](?:\((?:[^()\n]|\([^()\s]*\)){0,2000}(?:\([^()\s]*)?)?)?"
    r"|`+[^`\n]{0,200}|~~?|【(?:\d[^】\n]{0,200})?|\ue200[^\ue201\n]{0,200})\Z"
)
_SPANS = re.compile(f"{_FENCE}|(?P<blank>{_TAG}|{_CITATION})|{_LINK}|{_CODE}|(?P<begun>{_BEGUN})")
_INLINE_TAGS = {"a", "b", "i", "u", "em", "strong", "span", "code", "sub", "sup", "mark"}
_URL = re.compile(
    r"<?\b(?:[a-z]{3,6}://(?:[^\s/@]+@)?(?:www\.)?|www\.|(?=[\w.-]{1,60}\.(?:com|org|net|gov|edu|io|uk)/))"
    r"(?P<host>[\w-]+(?:\.[\w-]+)*)(?:[:/?#][^\s<>]*[^\s<>.,;:!?)\"'*]|/)?>?",
    re.IGNORECASE,
)
_FORMULA = re.compile(r"\$\$?(?=\S)((?=[^$\n]*[\\=^_])[^$\n]{1,200})(?<=\S)\$\$?(?!\d)")
_TEX_SIGNS = {"times": "×", "cdot": "×", "div": "÷", "approx": "≈", "pm": "±", "sqrt": "√", "pi": "π"}
_TEX_SIGNS |= {"le": "≤", "leq": "≤", "ge": "≥", "geq": "≥", "neq": "≠", "circ": "°", "rightarrow": "→"}
_LINE_RULES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\n[ \t|:]*(?:[-=*_][ \t|:]*){3,}(?=\n|\Z)", "\n"),  # a rule, or the one under a table's head
        (r"\n[ \t]*(?:(?:#{1,6}|>+|[-*+•–—]|\[[ xX]\])[ \t]+|[•◦▪‣][ \t]*)+", "\n"),
        (r"\n[ \t*]*(\d{1,2})[.)]\**[ \t]+(?=\S)", r"\n\1, "),
        (r"\[\^?\d+\]", ""),  # a footnote
        (r"(?<=[\d)])[ ]*\*[ ]*(?=[\d(])|(?<=\w) \* (?=\w)", " × "),
        (r"\*+|`+|~~|(?<!\w)_+|_+(?!\w)", ""),
        (r"(?<!\S)(?:[:;]-?[()DP]|<3(?![\d.]))(?!\w)", ""),  # an emoticon
        (r"[ \t]*\|[ \t]*", ", "),
        (r"[_\[\]{}\\]", " "),
    )
]
_SIGNS_THAT_ARE_SAID = "°℃℉№"


def masked(text: str, *, complete: bool) -> str:
    """`text` with each piece of markup as one unbreakable word or as blanks, in the same positions.

    Unless the text is `complete`, the result stops short of markup that has begun but not ended.
    """
    pieces, position = [], 0
    for span in _SPANS.finditer(text):
        unfinished = span["begun"] or (span["fence"] and span.end() == len(text))
        pieces.append(text[position : span.start()])
        if unfinished and not complete:
            return "".join(pieces)
        position = span.end()
        pieces.append(span[0] if span["begun"] else (" " if span["blank"] else "X") * len(span[0]))
    return "".join(pieces) + text[position:]


def plain(text: str, code_notice: str = "") -> str:
    """The words of `text`. Marks of a heading or a list count only after a line break."""
    text = re.sub(_FENCE, f" {code_notice} ", text)
    text = re.sub(_CITATION, "", text)
    text = re.sub(_LINK, r"\g<label>", text)
    text = re.sub(_TAG, lambda tag: "" if (tag["tag"] or "").lower() in _INLINE_TAGS else " ", text)
    text = _URL.sub(r"\g<host>", text)
    text = re.sub(r"&#?\w{2,8};", lambda entity: html.unescape(entity[0]), text)
    text = _without_tex(text)
    for pattern, replacement in _LINE_RULES:
        text = pattern.sub(replacement, text)
    return "".join(" " if _is_picture(c) else c for c in text if not _is_invisible(c))


def _without_tex(text: str) -> str:
    text = _FORMULA.sub(lambda formula: formula[1].replace("_", ""), text)
    text = re.sub(r"\\d?frac\{([^{}]*)\}\{([^{}]*)\}", r"\1/\2", text)
    text = re.sub(r"\\(?:text|math\w\w|boxed)\{([^{}]*)\}", r"\1", text)
    text = re.sub(r"\^?\\([a-z]+)", lambda command: _TEX_SIGNS.get(command[1], f" {command[1]}"), text)
    return re.sub(r"\\[()]|\$\$", " ", text)


def _is_picture(character: str) -> bool:
    return unicodedata.category(character) == "So" and character not in _SIGNS_THAT_ARE_SAID


def _is_invisible(character: str) -> bool:
    if character in "\n\t\u200c":  # Persian is spelt with the zero-width non-joiner.
        return False
    emoji_modifier = character in "\ufe0e\ufe0f\u20e3" or "\U0001f3fb" <= character <= "\U0001f3ff"
    return emoji_modifier or unicodedata.category(character)[0] == "C"
