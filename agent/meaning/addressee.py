"""How likely an English sentence is to be meant for an assistant, and not for a person in the room."""

from pathlib import Path

from agent.meaning.classifier import features
from agent.meaning.encoder import Encoder
from agent.meaning.network import Network

WEIGHTS = Path(__file__).with_name("addressee.npz")
ASSISTANT = "assistant"
# Lower, and people's questions to each other are answered.
LEAST_CHANCE = 0.9


class Addressee:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder, self._network = encoder, Network(WEIGHTS)

    def is_assistant(self, text: str) -> bool:
        """A question to somebody stays one, whatever follows it."""
        return all(
            self._network.chances(features(self._encoder, part))[ASSISTANT] >= LEAST_CHANCE
            for part in {text, text.partition("?")[0]}
        )
