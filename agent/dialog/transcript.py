"""What a room's turns leave behind: events, the model's history, and people's words on the page."""

from collections.abc import Callable
from dataclasses import replace

from agent.dialog.history import History
from agent.dialog.ports import Camera, Captions
from agent.dialog.turn import Turn
from agent.turns.addressing.rules import Verdict
from agent.turns.utterance import Utterance
from roomtone.events import Event, Ignored


class Transcript:
    def __init__(
        self,
        journal: Callable[[Event], None],
        captions: Captions,
        camera: Camera,
        on_request: Callable[[Utterance | None], None],
        is_guest: Callable[[str], bool],
        *,
        keeps_ignored_words: bool,
    ) -> None:
        self.history = History()
        self._on_request = on_request
        self.is_guest = is_guest
        self._journal = journal
        self._captions = captions
        self._camera = camera
        self._keeps_ignored_words = keeps_ignored_words

    def record(self, event: Event) -> None:
        self.history.add(event)
        self._journal(event)

    def history_for(self, asker: str) -> History:
        return self.history.of_guest(asker) if self.is_guest(asker) else self.history

    def record_in(self, turn: Turn, event: Event) -> None:
        """Held back until the turn is accepted, and lost if it never is."""
        if turn.state == "accepted":
            self.record(event)
        else:
            turn.held_events.append(event)

    def accept(self, turn: Turn) -> None:
        """From here on the turn is real: it is journaled and shown, and may have effects."""
        if turn.state != "screening":
            return
        if turn.utterance:
            self._captions.show_words(turn.utterance, turn.text, final=True)
        if turn.kind == "answer" and not turn.is_recovered:
            has_picture = turn.identity and self._camera.has_picture(turn.identity, turn.photo)
            self.record(turn.heard_event(bool(turn.image or has_picture), self.is_guest(turn.asker)))
        if turn.is_overheard and turn.identity:
            self._camera.take_photo(turn.identity)
        if turn.is_overheard or turn.source == "typed":  # Attention has seen the other kinds itself.
            self._on_request(turn.utterance)
        turn.move_to("accepted")
        self._release(turn)

    def decline(self, turn: Turn, reason: str) -> None:
        """For a spoken turn that was never accepted."""
        assert turn.utterance and turn.verdict
        turn.move_to("declined")
        self._release(turn)
        if not turn.is_overheard:
            self._captions.show_words(turn.utterance, "", final=True)
        self._record_ignored(turn.utterance, replace(turn.verdict, reason=reason), turn.text, turn.id)

    def ignore(self, utterance: Utterance, verdict: Verdict, accepted: Verdict | None) -> None:
        """`accepted` took its first part as a request, which stays on the page."""
        was_shown = self._captions.is_showing(utterance)
        if was_shown:
            self._captions.show_words(utterance, accepted.said if accepted else "", final=True)
        # Every clink in a kitchen would be an event otherwise.
        if was_shown or verdict.reason != "no_words":
            self._record_ignored(utterance, verdict, utterance.text)

    def _release(self, turn: Turn) -> None:
        while turn.held_events:
            self.record(turn.held_events.pop(0))

    def _record_ignored(
        self, utterance: Utterance, verdict: Verdict, text: str, turn_id: str | None = None
    ) -> None:
        self.record(
            Ignored(
                turn_id=turn_id,
                reason=verdict.reason,
                speaker=utterance.person.name,
                scores=utterance.scores(verdict),
                text=text if self._keeps_ignored_words else None,
            )
        )
