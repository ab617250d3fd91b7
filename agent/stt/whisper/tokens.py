"""Whisper's vocabulary: its special tokens, and the text of the others."""

import json
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

# The vocabulary writes each byte as one visible character: itself, or else the next one after 255.
_VISIBLE = [*range(33, 127), *range(161, 173), *range(174, 256)]
_HIDDEN = [byte for byte in range(256) if byte not in _VISIBLE]
_BYTE_OF = {chr(byte): byte for byte in _VISIBLE} | {chr(256 + n): byte for n, byte in enumerate(_HIDDEN)}
_CHARACTER_OF = {byte: character for character, byte in _BYTE_OF.items()}

TIMESTAMP_STEP_S = 0.02


class Vocabulary:
    def __init__(self, folder: Path) -> None:
        if (as_lines := folder / "vocabulary.txt").exists():  # as in most of faster-whisper's models
            self._tokens: list[str] = as_lines.read_text("utf-8").removesuffix("\n").split("\n")
        else:
            self._tokens = json.loads((folder / "vocabulary.json").read_bytes())
        config = json.loads((folder / "config.json").read_bytes())
        self.end = self._tokens.index("<|endoftext|>")
        self._special = {token: self.end + n for n, token in enumerate(self._tokens[self.end :])}
        self.start = self._special["<|startoftranscript|>"]
        self.no_timestamps = self._special["<|notimestamps|>"]
        self.first_timestamp = self.no_timestamps + 1
        self.no_speech = self.no_timestamps - 1
        self.sentence_ends = [self._tokens.index(mark) for mark in ".?!"]
        # Brackets, notes and the like, which begin a description of a sound; and the control tokens.
        self.never: list[int] = [*config["suppress_ids"], *range(self.end + 1, self.first_timestamp)]
        self._is_multilingual = bool(config.get("lang_ids"))

    def prompt(self, language: str, hint: str = "") -> list[int]:
        """`hint` is a name. Given as called in what was said before, it is likelier, and so is its comma."""
        start = [self.start]
        if hint:
            # Bare, the name is taken for words already read. Without its times, the rest is read twice.
            said = self.spelt(f" Hello, {hint}. Thank you." if language == "en" else f" {hint}.")
            ended = self.first_timestamp + round(2 / TIMESTAMP_STEP_S)
            start = [self._special["<|startofprev|>"], self.first_timestamp, *said, ended, *start]
        if not self._is_multilingual:
            return start
        return [
            *start,
            self._special.get(f"<|{language}|>", self._special["<|en|>"]),
            self._special["<|transcribe|>"],
        ]

    def spelt(self, text: str) -> list[int]:
        """Longest piece first, which for a name is nearly always how the tokeniser cuts it."""
        rest, ids = "".join(_CHARACTER_OF[byte] for byte in text.encode()), []
        while rest:
            length = next(n for n in range(len(rest), 0, -1) if rest[:n] in self._ids)
            ids.append(self._ids[rest[:length]])
            rest = rest[length:]
        return ids

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {token: n for n, token in enumerate(self._tokens[: self.end])}

    def text(self, ids: Iterable[int]) -> str:
        written = "".join(self._tokens[token] for token in ids if token < self.end)
        return bytes(_BYTE_OF[character] for character in written).decode(errors="ignore").strip()
