"""The Piper voices on offer. Each was trained on recordings whose licence allows any use."""

import re
from dataclasses import dataclass

REPO = "rhasspy/piper-voices"
DEFAULT_VOICE = "en_US-ljspeech-medium"
_NAME = re.compile(r"(?P<locale>(?P<language>[a-z]{2,3})_[A-Z]{2})-(?P<speaker>\w+)-(?P<quality>[a-z_]+)")


@dataclass(frozen=True)
class Listing:
    title: str
    licence: str
    size_mb: int = 64


# The first of each language is the one that a room in that language gets.
CATALOGUE = {
    DEFAULT_VOICE: Listing("Linda", "public domain"),
    "en_US-john-medium": Listing("John", "public domain"),
    "en_US-kristin-medium": Listing("Kristin", "public domain"),
    "en_US-norman-medium": Listing("Norman", "public domain"),
    "en_GB-cori-medium": Listing("Cori", "public domain"),
    "en_GB-cori-high": Listing("Cori (finer, slower)", "public domain", 114),
    "cs_CZ-jirka-medium": Listing("Jirka", "CC0"),
    "da_DK-talesyntese-medium": Listing("Talesyntese", "CC0"),
    "de_DE-thorsten-medium": Listing("Thorsten", "CC0"),
    "es_ES-davefx-medium": Listing("Dave", "CC0"),
    "fi_FI-harri-medium": Listing("Harri", "CC0"),
    "fr_FR-siwis-medium": Listing("Siwis", "CC BY 4.0"),
    "nl_BE-nathalie-medium": Listing("Nathalie", "CC0"),
    "pl_PL-gosia-medium": Listing("Gosia", "CC0"),
    "pt_BR-faber-medium": Listing("Faber", "CC0"),
    "ru_RU-denis-medium": Listing("Denis", "CC0"),
    "sv_SE-nst-medium": Listing("NST", "CC0"),
}


def is_hub_name(name: str) -> bool:
    return _NAME.fullmatch(name) is not None


def hub_files(name: str) -> tuple[str, str]:
    """The voice's settings and its model. The model comes last, so that it being there means both are."""
    parts = _NAME.fullmatch(name)
    if parts is None:
        raise ValueError(f"{name!r} is not the name of a Piper voice, such as {DEFAULT_VOICE}")
    model = f"{parts['language']}/{parts['locale']}/{parts['speaker']}/{parts['quality']}/{name}.onnx"
    return f"{model}.json", model


def locale_of(name: str) -> str:
    return name.partition("-")[0].replace("_", "-")
