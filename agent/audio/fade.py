"""How far a voice had sunk when it stopped. It dies away at the end of a turn, and not in mid-phrase."""

import numpy as np

from agent.audio.samples import SAMPLE_RATE, Samples

_FRAME = SAMPLE_RATE // 100
_LAST_SPEECH_FRAMES = 6
_PAUSE_FRAMES = 8
_RECENT_FRAMES = 400
# Speech is what stands this far above the pause, and lies no further than that below the loud syllables.
_ABOVE_PAUSE_DB = 6
_RANGE_DB = 30
# In a narrower range an ending is lost in noise before it has sunk all the way, so its fade is stretched.
_CLEAR_RANGE_DB = 24
_LEAST_RANGE_DB = 12


def fade_db(samples: Samples) -> float | None:
    """The last 60 ms of speech, in dB below its loud syllables. `samples` end in a pause. None in noise."""
    count = min(len(samples) // _FRAME, _RECENT_FRAMES)
    if count < 2 * _PAUSE_FRAMES:
        return None
    levels = 20 * np.log10(samples[-count * _FRAME :].reshape(count, _FRAME).std(axis=1) + 1e-5)
    loud, pause = np.percentile(levels, 95), np.median(levels[-_PAUSE_FRAMES:])
    range_db = min(_RANGE_DB, loud - pause - _ABOVE_PAUSE_DB)
    if range_db < _LEAST_RANGE_DB:
        return None
    end = np.flatnonzero(levels > loud - range_db)[-1] + 1
    return float((loud - levels[:end][-_LAST_SPEECH_FRAMES:].mean()) * max(1, _CLEAR_RANGE_DB / range_db))
