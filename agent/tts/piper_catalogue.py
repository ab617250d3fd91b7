"""The Piper voices on offer. Each one's card gives a licence that allows any use: see docs/licences.md."""

import re
from dataclasses import dataclass

REPO = "rhasspy/piper-voices"
DEFAULT_VOICE = "en_US-ljspeech-medium"
_NAME = re.compile(r"(?P<locale>(?P<language>[a-z]{2,3})_[A-Z]{2})-(?P<speaker>\w+)-(?P<quality>[a-z_]+)")


@dataclass(frozen=True)
class Listing:
    title: str
    size_mb: int = 64


# The first of each language is the one that a room in that language gets.
CATALOGUE = {
    DEFAULT_VOICE: Listing("Linda"),
    "en_US-john-medium": Listing("John"),
    "en_US-kristin-medium": Listing("Kristin"),
    "en_US-norman-medium": Listing("Norman"),
    "en_GB-cori-medium": Listing("Cori"),
    "en_GB-cori-high": Listing("Cori (finer, slower)", 114),
    "cs_CZ-jirka-medium": Listing("Jirka"),
    "da_DK-talesyntese-medium": Listing("Talesyntese"),
    "de_DE-thorsten-medium": Listing("Thorsten"),
    "es_ES-davefx-medium": Listing("Dave"),
    "fi_FI-harri-medium": Listing("Harri"),
    "fr_FR-siwis-medium": Listing("Siwis"),
    "it_IT-paola-medium": Listing("Paola"),
    "nl_BE-rdh-medium": Listing("RDH"),
    "pl_PL-darkman-medium": Listing("Darkman"),
    "pt_BR-faber-medium": Listing("Faber"),
    "ru_RU-denis-medium": Listing("Denis"),
    "sv_SE-nst-medium": Listing("NST"),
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
