"""The assistant's wordless sounds. They are pure tones, which the voice detector does not take for speech."""

import numpy as np

from agent.tts.engine import SAMPLE_RATE


def _notes(*hertz: float, apart_s: float, fades_in_s: float, level: float) -> bytes:
    time_s = np.arange(round((apart_s * (len(hertz) - 1) + 4 * fades_in_s) * SAMPLE_RATE)) / SAMPLE_RATE
    sound = np.zeros(len(time_s))
    for number, pitch in enumerate(hertz):
        since = (time_s - number * apart_s).clip(min=0)
        sound += np.sin(2 * np.pi * pitch * since) * (since / 0.005).clip(max=1) * np.exp(-since / fades_in_s)
    sound *= level * ((time_s[-1] - time_s) / 0.02).clip(max=1)
    return np.asarray(sound * 32767, dtype=np.int16).tobytes()


AWAKE = _notes(660, 880, apart_s=0.08, fades_in_s=0.05, level=0.2)
CLOSING = _notes(660, 495, apart_s=0.1, fades_in_s=0.05, level=0.12)
BELL = _notes(880, 1109, 1319, 1760, apart_s=0.13, fades_in_s=0.1, level=0.3)
BELL_S = len(BELL) / 2 / SAMPLE_RATE
