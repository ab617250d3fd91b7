"""Takes thoughts, turn markers and tool calls out of a stream of text, wherever the chunks are cut."""

from collections.abc import Collection
from typing import Literal

from agent.llm.markers import TAG_STARTS, Kind, Marker, answer_label_at, call_at, line_opening_at, tag_at

# In gpt-oss's format a thought ends where the final channel begins, with or without its special tokens.
_FINAL_CHANNELS = ("final<|message|>", "assistantfinal")
_FENCE = "```"


class MarkupFilter:
    """Text is held back only for as long as it could be the beginning of a marker."""

    def __init__(
        self,
        speakers: Collection[str] = (),
        assistant: str = "",
        *,
        in_thought: bool = False,
        keeps_calls: bool = False,
    ) -> None:
        self.ended = False  # the model closed its turn; what follows is its guess at the next one
        self.saw_thought = False
        self.awaits_tool = False  # it called a tool and has said nothing since
        self.began_in_thought = False  # a thought closed that the text never opened
        # With `keeps_calls`, all from the first tool call on. Words after a call would claim its result.
        self.call_text = ""
        self._keeps_calls = keeps_calls
        self._speakers, self._assistant = speakers, assistant
        self._pending = ""
        self._inside: Literal["thought", "tool"] | None = "thought" if in_thought else None
        self._opened_by: Literal["tag", "label", "fence", "template"] = "template"
        self._depth = 0
        self._thought_chars = 0
        self._presumed_thought = ""
        self._line_start = True
        self._last_shown = ""
        self._shown_chars = 0
        self._needs_space = False

    def feed(self, chunk: str) -> str:
        if self.call_text:
            self.call_text += chunk
            return ""
        self._pending += chunk
        return self._drain(final=False)

    def flush(self, *, hit_cap: bool = False) -> str:
        """What was held back, once the stream has ended well."""
        shown = self._drain(final=True)
        if self._inside and self._opened_by == "template":
            if hit_cap:
                self.saw_thought = True
                return ""
            # No closing tag came, so this time the template had opened no thought.
            self._inside, self._pending, self._line_start = None, self._presumed_thought, True
            shown = self._drain(final=True)
        return shown

    def _drain(self, *, final: bool) -> str:
        shown = ""
        while self._pending and not self.ended:
            marker = self._marker()
            if marker and marker.kind is Kind.UNDECIDED:
                if not final:
                    break
                if self._is_cut_off_marker():
                    self._pending = ""
                    break
                marker = None
            if not marker:
                character, self._pending = self._pending[0], self._pending[1:]
                shown += self._pass(character)
                continue
            if marker.kind is Kind.TOOL_OPENS and self._keeps_calls and not self._inside:
                self.call_text, self._pending, self.awaits_tool = self._pending, "", True
                break
            if marker.kind is Kind.THOUGHT_CLOSES and self._closes_unopened_thought():
                self.began_in_thought = self.saw_thought = True
                if shown.strip() and len(shown) == self._shown_chars:  # None of it has left here yet.
                    self._last_shown, self._shown_chars = "", 0
                    self._leave()
                shown = ""
            self._obey(marker)
            self._pending = self._pending[marker.length :]
        return shown

    def _closes_unopened_thought(self) -> bool:
        return self._opened_by == "template" and bool(self._inside or self._last_shown)

    def _is_cut_off_marker(self) -> bool:
        is_tag = self._pending[0] in "<◁" and len(self._pending) > 1
        is_label = not self._last_shown and self._pending.strip() == "thought"
        self.saw_thought |= is_label
        return is_tag or is_label

    def _marker(self) -> Marker | None:
        text = self._pending
        at_line_start = self._line_start and not text[0].isspace()
        if self._inside:
            ends = (_FENCE,) if self._opened_by == "fence" else _FINAL_CHANNELS
            for end in ends:
                if text.startswith(end):
                    return Marker(Kind.ANSWER_OPENS, len(end))
                if end.startswith(text):
                    return Marker(Kind.UNDECIDED)
            is_labelled = self._inside == "thought" and self._opened_by == "label"
            if is_labelled and at_line_start and (marker := answer_label_at(text)):
                return marker
        elif at_line_start:
            marker = line_opening_at(text, self._speakers, self._assistant, first=not self._last_shown)
            if marker:
                return marker
        tag = tag_at(text) if text[0] in TAG_STARTS else None
        return tag or (call_at(text) if text[0] in "{[" and not self._inside else None)

    def _obey(self, marker: Marker) -> None:
        kind = marker.kind
        if not self._inside and kind in (Kind.THOUGHT_OPENS, Kind.TOOL_OPENS):
            self._inside, self._depth = ("thought" if kind is Kind.THOUGHT_OPENS else "tool"), 1
            is_tag = marker.length and self._pending[0] in TAG_STARTS
            self._opened_by = "fence" if self._pending.startswith(_FENCE) else "tag" if is_tag else "label"
            self._thought_chars = 0
            self.awaits_tool |= kind is Kind.TOOL_OPENS
        elif not self._inside:
            self.ended = kind is Kind.TURN_CLOSES or (kind is Kind.TURN_OPENS and bool(self._last_shown))
            self._needs_space |= kind is Kind.THOUGHT_CLOSES
        elif self._inside == "tool" and kind in (Kind.TOOL_OPENS, Kind.TOOL_CLOSES):
            self._depth += 1 if kind is Kind.TOOL_OPENS else -1
            if not self._depth:
                self._leave()
        elif self._inside == "thought" and kind is Kind.THOUGHT_OPENS and self._opened_by == "template":
            self._opened_by = "tag"
        elif (self._inside == "thought" and kind is Kind.THOUGHT_CLOSES) or self._is_answer(kind):
            self._leave()

    def _is_answer(self, kind: Kind) -> bool:
        # Between tags, <answer> is only the model planning what it will write.
        return kind is Kind.ANSWER_OPENS and (self._opened_by != "tag" or self._pending[0] not in TAG_STARTS)

    def _leave(self) -> None:
        self._inside, self._opened_by, self._line_start, self._needs_space = None, "tag", True, True

    def _pass(self, character: str) -> str:
        is_space = character.isspace()
        self._line_start = character == "\n" or (self._line_start and is_space)
        if self._inside:
            if self._opened_by == "template":
                self._presumed_thought += character
            elif self._inside == "thought" and not is_space:
                # With thinking off, models still send an empty block, in Gemma's case with its label.
                self._thought_chars += 1
                self.saw_thought |= self._thought_chars > len("thought") or self._opened_by == "label"
            return ""
        if is_space and (not self._last_shown or (self._needs_space and self._last_shown.isspace())):
            return ""
        gap = " " if self._needs_space and self._last_shown.strip() and character.isalnum() else ""
        self._last_shown, self._needs_space = character, False
        self._shown_chars += len(gap) + 1
        self.awaits_tool &= is_space
        return gap + character
