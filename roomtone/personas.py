"""The built-in personas. A room stores only the id, so an upgrade may improve the wording."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Persona:
    name: str
    text: str


PERSONAS = {
    "helpful": Persona("Helpful", ""),
    "brief": Persona("Brief", "Use as few words as you can."),
    "warm": Persona("Warm", "Be warm and encouraging, like a good friend."),
    "teacher": Persona("Teacher", "Explain simply and patiently, so that a child could follow."),
    "butler": Persona("Butler", "Be formal and courteous, with a dry wit."),
}


def persona_text(persona: str | None) -> str:
    """The instructions for a room's `persona` setting: a built-in one's, or the user's own."""
    built_in = PERSONAS.get(persona or "helpful")
    return built_in.text if built_in else persona or ""
