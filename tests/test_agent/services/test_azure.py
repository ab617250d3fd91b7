import pytest

from agent.services.azure import addresses
from roomtone.errors import SettingsError
from roomtone.settings import Settings

SPEAK = "/cognitiveservices/v1"
LISTEN = "/speech/recognition/conversation/cognitiveservices/v1?cid=7"
UK, UK_VOICE = {"region": "uksouth"}, "https://uksouth.tts.speech.microsoft.com"
OWN = "https://ours.cognitiveservices.azure.com"


def found(region=None, endpoint=None):
    return addresses(Settings(azure_speech_region=region, azure_speech_endpoint=endpoint))


@pytest.mark.parametrize(
    ("endpoint", "recognition", "speaking"),
    [
        (None, UK, UK_VOICE),
        ("https://uksouth.api.cognitive.microsoft.com/", UK, UK_VOICE),
        ("UKSouth.api.cognitive.microsoft.com/sts/v1.0/issuetoken", UK, UK_VOICE),
        ("wss://uksouth.stt.speech.microsoft.com", UK, UK_VOICE),
        (UK_VOICE + SPEAK, UK, UK_VOICE),
        (url := f"wss://uksouth.stt.speech.microsoft.com{LISTEN}", {"endpoint": url}, UK_VOICE),
        (
            "https://usgovarizona.api.cognitive.microsoft.us/",
            {"host": "wss://usgovarizona.stt.speech.azure.us"},
            "https://usgovarizona.tts.speech.azure.us",
        ),
        (
            "https://chinaeast2.api.cognitive.azure.cn/",
            {"host": "wss://chinaeast2.stt.speech.azure.cn"},
            "https://chinaeast2.tts.speech.azure.cn",
        ),
        (f"{OWN}/", {"endpoint": OWN}, f"{OWN}/tts"),
        (f"{OWN}/tts{SPEAK}", {"endpoint": OWN}, f"{OWN}/tts"),
        ("https://ours.services.ai.azure.com/api/projects/home", {"endpoint": OWN}, f"{OWN}/tts"),
        ("ws://box.lan:5000", {"endpoint": "http://box.lan:5000"}, "http://box.lan:5000"),
        (url := f"ws://box.lan:5000{LISTEN}", {"endpoint": url}, "http://box.lan:5000"),
        (f"https://gate.lan/azure{SPEAK}", {"endpoint": "https://gate.lan"}, "https://gate.lan/azure"),
    ],
)
def test_any_address_of_a_resource_leads_to_both_services(endpoint, recognition, speaking):
    where = found("UK South", endpoint)
    assert where.recognition == recognition
    assert (where.synthesis, where.voices) == (speaking + SPEAK, f"{speaking}/cognitiveservices/voices/list")


def test_a_custom_voice_keeps_its_deployment():
    url = f"https://uksouth.voice.speech.microsoft.com{SPEAK}?deploymentId=7"
    assert (found(endpoint=url).synthesis, found(endpoint=url).recognition) == (url, UK)


@pytest.mark.parametrize(
    ("name", "typed"),
    [("region", "https://uksouth.example/"), ("endpoint", "ftp://box.lan"), ("endpoint", "box.lan:port")],
)
def test_what_is_no_region_or_address_is_named(name, typed):
    with pytest.raises(SettingsError, match=f"AZURE_SPEECH_{name.upper()} must be"):
        found(**{name: typed})
