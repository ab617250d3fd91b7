"""What a voice says in its preview."""

_SENTENCES = {
    "cs": "Dobrý den, takhle zní můj hlas.",
    "da": "Hej, sådan lyder min stemme.",
    "de": "Hallo, so klingt meine Stimme.",
    "en": "Hello, this is how I sound. What can I do for you?",
    "es": "Hola, así suena mi voz.",
    "fi": "Hei, tältä ääneni kuulostaa.",
    "fr": "Bonjour, voici ma voix.",
    "it": "Ciao, questa è la mia voce.",
    "ja": "こんにちは、これが私の声です。",
    "nl": "Hallo, zo klinkt mijn stem.",
    "pl": "Dzień dobry, tak brzmi mój głos.",
    "pt": "Olá, esta é a minha voz.",
    "ru": "Здравствуйте, так звучит мой голос.",
    "sv": "Hej, så här låter min röst.",
    "zh": "你好，这是我的声音。",
}


def sample_sentence(language: str) -> str:
    """For any other language it counts, since every voice reads digits in its own."""
    return _SENTENCES.get(language, "1, 2, 3, 4, 5.")
