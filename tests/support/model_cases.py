"""The shared cases of misbehaving model servers, where they lie beside the checkout."""

import json
from pathlib import Path

import pytest

_FILE = Path(__file__).parents[3] / "shared" / "cases" / "llm-streams.json"
CASES = json.loads(_FILE.read_text()) if _FILE.exists() else []
needs_cases = pytest.mark.skipif(not CASES, reason="../shared/cases/llm-streams.json is not here")
