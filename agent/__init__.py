"""The worker: it hears, thinks and speaks in the rooms that it is dispatched to."""

import os

# Read once, when the native libraries load. Left alone, their idle threads spin on the cores
# that the language model and the voice are waiting for.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Whisper's window has a new length at nearly every reading. oneDNN would keep the code for 1,024
# shapes, over 100 MB, and reads no faster for it.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "64")
# onnxruntime calls home as it loads.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
# The framework would log a stack trace whenever a busy box keeps a room waiting for a core.
os.environ.setdefault("LIVEKIT_AGENTS_LOOP_BLOCK_WARN_MS", "0")
