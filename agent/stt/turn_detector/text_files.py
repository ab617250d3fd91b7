"""The text turn detector's model. Its plug-in reads it from Hugging Face's own cache, and never fetches."""

import logging

from huggingface_hub import constants, hf_hub_download, snapshot_download, try_to_load_from_cache

log = logging.getLogger(__name__)

REPO = "livekit/turn-detector"
# The plug-in loads both, whichever is used.
REVISIONS = ("v1.2.2-en", "v0.4.1-intl")
MODEL_FILE = "onnx/model_q8.onnx"


def is_fetched() -> bool:
    return all(isinstance(try_to_load_from_cache(REPO, MODEL_FILE, revision=each), str) for each in REVISIONS)


def fetch() -> None:
    """A failure is only logged, since the audio detector can stand in."""
    if is_fetched():
        return
    log.info("Downloading %s into %s", REPO, constants.HF_HUB_CACHE)
    constants.HF_HUB_DISABLE_TELEMETRY = True
    try:
        for revision in REVISIONS:
            snapshot_download(REPO, revision=revision, allow_patterns=["*.json", "*.txt", "*.jinja"])
            hf_hub_download(REPO, MODEL_FILE, revision=revision)  # Last, as it stands for the rest.
    except Exception as error:  # The client raises its own kinds, its HTTP library's and the system's.
        log.warning("%s did not download: %s", REPO, str(error).strip().partition("\n")[0])
