"""Outputs: keep the assistant's side of each turn in replies/, as text and as sound."""

from pathlib import Path

from roomtone.plugins import Plugin, Sound, Turn

FOLDER = Path("replies").absolute()
FOLDER.mkdir(exist_ok=True)

plugin = Plugin()


@plugin.text_output
def keep_text(turn: Turn, text: str) -> None:
    with (FOLDER / f"{turn.id}.txt").open("a", encoding="utf-8") as file:
        file.write(text)


@plugin.audio_output
def keep_sound(turn: Turn, sound: Sound) -> None:
    """To play one: `aplay -f S16_LE -r 24000 FILE`, with the rate that is in its name."""
    with (FOLDER / f"{turn.id}.{sound.sample_rate}.pcm").open("ab") as file:
        file.write(sound.pcm)
