# /// script
# requires-python = ">=3.11"
# dependencies = ["pocketsphinx==5.0.4", "soundfile"]
# ///
"""Finds when each word of labels.txt is said, by forced alignment, and writes word_times.json.

Run it again after changing the words: `uv run --script bench/latency/align.py`.
"""

import json
from pathlib import Path

import soundfile
from pocketsphinx import Decoder

HERE = Path(__file__).resolve().parent
SPEECH_FOLDER = HERE.parents[2] / "shared" / "speech"
FRAMES_PER_S = 100


def word_times(path: Path, words: list[str]) -> list[tuple[float, float]]:
    decoder = Decoder(samprate=16000, lm=None, bestpath=False, loglevel="ERROR")
    decoder.set_align_text(" ".join(words))
    decoder.start_utt()
    decoder.process_raw(soundfile.read(path, dtype="int16")[0].tobytes(), full_utt=True)
    decoder.end_utt()
    spoken = [part for part in decoder.seg() or [] if part.word[0] not in "<[("]
    if len(spoken) != len(words):
        raise SystemExit(f"{path.name} does not fit its words in labels.txt. Check them against the sound.")
    return [(part.start_frame / FRAMES_PER_S, (part.end_frame + 1) / FRAMES_PER_S) for part in spoken]


def main() -> None:
    rows = []
    for line in (HERE / "labels.txt").read_text().splitlines():
        if not line.startswith("#"):
            name, text = line.split(": ")
            times = word_times(next(SPEECH_FOLDER.glob(f"*/{name}.flac")), text.replace("|", "").split())
            rows.append(f'  "{name}": {json.dumps(times)}')
    (HERE / "word_times.json").write_text("{\n" + ",\n".join(rows) + "\n}\n")


if __name__ == "__main__":
    main()
