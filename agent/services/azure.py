"""Where Azure Speech hears and speaks, and its names for languages."""

import re
from dataclasses import dataclass
from urllib.parse import SplitResult, urlsplit

from roomtone.errors import SettingsError
from roomtone.settings import Settings

# The address that the portal shows for a resource, and those of its speech services.
_REGIONAL = re.compile(
    r"(?P<region>[a-z0-9]+)\.(?:api\.cognitive\.(?:microsoft\.(?:com|us)|azure\.cn)"
    r"|(?P<service>stt|tts|voice)\.speech\.(?:microsoft\.com|azure\.(?:us|cn)))"
)
# A resource with a name of its own has it under each of these, and speech under the first.
_NAMED = re.compile(r"(?P<name>[\w-]+)\.(?:cognitiveservices|services\.ai|openai)\.(?P<cloud>azure\.\w+)")
_SOVEREIGN = {"usgov": "azure.us", "china": "azure.cn"}
_SYNTHESIS, _VOICES = "/cognitiveservices/v1", "/cognitiveservices/voices/list"

# One for each language in Microsoft's list for speech to text. The country cannot be told from the code.
_LOCALES = """
    af-ZA am-ET ar-SA as-IN az-AZ bg-BG bn-IN bs-BA ca-ES cs-CZ cy-GB da-DK de-DE el-GR en-US es-ES
    et-EE eu-ES fa-IR fi-FI fil-PH fr-FR ga-IE gl-ES gu-IN he-IL hi-IN hr-HR hu-HU hy-AM id-ID is-IS
    it-IT ja-JP jv-ID ka-GE kk-KZ km-KH kn-IN ko-KR lo-LA lt-LT lv-LV mk-MK ml-IN mn-MN mr-IN ms-MY
    mt-MT my-MM nb-NO ne-NP nl-NL or-IN pa-IN pl-PL ps-AF pt-BR ro-RO ru-RU si-LK sk-SK sl-SI so-SO
    sq-AL sr-RS sv-SE sw-KE ta-IN te-IN th-TH tr-TR uk-UA ur-IN uz-UZ vi-VN wuu-CN yue-CN zh-CN zu-ZA
"""
_USUAL_LOCALE = {locale.partition("-")[0]: locale for locale in _LOCALES.split()}
# Whisper's codes, which a room is likely to have, and Azure's.
_SPELLINGS = {"no": "nb", "nn": "nb", "tl": "fil", "jw": "jv"}


def language_code(language: str) -> str:
    return _SPELLINGS.get(language, language)


def usual_locale(language: str) -> str | None:
    return _USUAL_LOCALE.get(language_code(language))


@dataclass(frozen=True)
class Addresses:
    recognition: dict[str, str]  # the one argument that tells Microsoft's SDK where to go
    synthesis: str
    voices: str


def addresses(settings: Settings) -> Addresses:
    """One endpoint serves hearing and the voice, so the address of either also gives the other's."""
    if not settings.azure_speech_endpoint:
        # The portal writes "West Europe".
        region = (settings.azure_speech_region or "").replace(" ", "").lower()
        if not re.fullmatch("[a-z0-9]+", region):
            raise SettingsError(
                "AZURE_SPEECH_REGION must be a name such as westeurope. "
                "An address goes in AZURE_SPEECH_ENDPOINT."
            )
        return _of_region(region)
    url = _parsed(settings.azure_speech_endpoint)
    origin, whole = f"{url.scheme}://{url.netloc}", url.geturl()
    is_for_hearing = "/speech/" in url.path
    has_path = bool(url.path.strip("/"))
    if found := _REGIONAL.fullmatch(url.hostname or ""):
        usual = _of_region(found["region"])
        is_for_voice = found["service"] in ("tts", "voice") and url.path.endswith(_SYNTHESIS)
    elif found := _NAMED.fullmatch(url.hostname or ""):
        origin = f"https://{found['name']}.cognitiveservices.{found['cloud']}"
        usual = Addresses({"endpoint": origin}, f"{origin}/tts{_SYNTHESIS}", f"{origin}/tts{_VOICES}")
        is_for_voice = url.path.endswith(_SYNTHESIS) and not is_for_hearing
    else:  # A container or a gateway, whose paths are its own.
        is_for_voice = has_path and not is_for_hearing
        voices = origin + url.path.removesuffix("/v1") + "/voices/list" if is_for_voice else origin + _VOICES
        usual = Addresses({"endpoint": origin}, origin + _SYNTHESIS, voices)
        is_for_hearing = is_for_hearing or (has_path and not url.path.endswith(_SYNTHESIS))
    return Addresses(
        {"endpoint": re.sub("^http", "ws", whole)} if is_for_hearing else usual.recognition,
        whole if is_for_voice else usual.synthesis,
        usual.voices,
    )


def _of_region(region: str) -> Addresses:
    cloud = next((domain for start, domain in _SOVEREIGN.items() if region.startswith(start)), None)
    speaking = f"https://{region}.tts.speech.{cloud or 'microsoft.com'}"
    recognition = {"host": f"wss://{region}.stt.speech.{cloud}"} if cloud else {"region": region}
    return Addresses(recognition, speaking + _SYNTHESIS, speaking + _VOICES)


def _parsed(typed: str) -> SplitResult:
    try:
        url = urlsplit(re.sub("^ws", "http", typed) if "://" in typed else f"https://{typed}")
        if url.scheme in ("http", "https") and url.hostname and url.port != 0 and " " not in typed:
            return url
    except ValueError:
        pass
    raise SettingsError(
        "AZURE_SPEECH_ENDPOINT must be an address such as https://westeurope.api.cognitive.microsoft.com."
    )
