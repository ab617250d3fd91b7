"""Benchmarks. They start the real processes, and want the machine to themselves."""

import os

# Read when ONNX Runtime loads, here and in every child. Without it the library reports to its maker.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
