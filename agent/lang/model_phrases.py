"""The few things that the assistant says without the model, in the room's language."""

from typing import NamedTuple


class Phrases(NamedTuple):
    holding: str
    cannot_see: str
    cannot_answer: str  # stands for every notice; in English each fault has its own


_PHRASES = {
    "en": Phrases("One moment.", "I can't see pictures.", "Sorry, I can't answer that."),
    "de": Phrases(
        "Einen Moment.",
        "Ich kann keine Bilder sehen.",
        "Mein Sprachmodell hat ein Problem. Mehr dazu steht auf dem Bildschirm.",
    ),
    "es": Phrases(
        "Un momento.",
        "No puedo ver imágenes.",
        "Mi modelo de lenguaje tiene un problema. Los detalles están en la pantalla.",
    ),
    "fr": Phrases(
        "Un instant.",
        "Je ne peux pas voir les images.",
        "Mon modèle de langage a un problème. Les détails sont à l'écran.",
    ),
    "it": Phrases(
        "Un momento.",
        "Non posso vedere le immagini.",
        "Il mio modello linguistico ha un problema. I dettagli sono sullo schermo.",
    ),
    "nl": Phrases(
        "Een ogenblik.",
        "Ik kan geen afbeeldingen zien.",
        "Mijn taalmodel heeft een probleem. De details staan op het scherm.",
    ),
    "pl": Phrases(
        "Chwileczkę.", "Nie widzę obrazów.", "Mój model językowy ma problem. Szczegóły są na ekranie."
    ),
    "pt": Phrases(
        "Um momento.",
        "Não consigo ver imagens.",
        "O meu modelo de linguagem tem um problema. Veja os detalhes na página.",
    ),
    "ru": Phrases(
        "Минутку.", "Я не вижу изображений.", "С моей языковой моделью проблема. Подробности на экране."
    ),
    "sv": Phrases(
        "Ett ögonblick.",
        "Jag kan inte se bilder.",
        "Min språkmodell har ett problem. Mer information finns på skärmen.",
    ),
    "zh": Phrases("请稍等。", "我看不到图片。", "我的语言模型出了问题，详情请看屏幕。"),
}

# Ends a reply that ran into the token cap.
_MORE = {
    "en": "There is more, if you want me to go on.",
    "de": "Wenn du möchtest, erzähle ich weiter.",
    "es": "Si quieres, puedo continuar.",
    "fr": "Je peux continuer, si vous voulez.",
    "it": "Se vuoi, posso continuare.",
    "nl": "Als je wilt, ga ik verder.",
    "pl": "Jeśli chcesz, mogę mówić dalej.",
    "pt": "Se quiser, posso continuar.",
    "ru": "Если хотите, я продолжу.",
    "sv": "Jag kan fortsätta om du vill.",
    "zh": "需要的话，我可以继续说。",
}

# A small model follows "German" far more surely than "de".
_LANGUAGES = (
    "ar Arabic,bg Bulgarian,ca Catalan,cs Czech,cy Welsh,da Danish,de German,el Greek,en English,es Spanish,"
    "fa Persian,fi Finnish,fr French,he Hebrew,hi Hindi,hu Hungarian,id Indonesian,is Icelandic,it Italian,"
    "ja Japanese,ka Georgian,kk Kazakh,ko Korean,lb Luxembourgish,lv Latvian,ml Malayalam,ne Nepali,"
    "nl Dutch,no Norwegian,pl Polish,pt Portuguese,ro Romanian,ru Russian,sk Slovak,sl Slovenian,sr Serbian,"
    "sv Swedish,sw Swahili,te Telugu,th Thai,tr Turkish,uk Ukrainian,vi Vietnamese,zh Chinese"
)
_LANGUAGE_NAMES = dict(entry.split() for entry in _LANGUAGES.split(","))


def phrases_in(language: str) -> Phrases:
    return _PHRASES.get(language, _PHRASES["en"])


def offer_to_go_on(language: str) -> str:
    return _MORE.get(language, "")


def translated(language: str) -> Phrases | None:
    return _PHRASES.get(language) if language != "en" else None


def language_name(code: str) -> str:
    return _LANGUAGE_NAMES.get(code, f"the language whose ISO 639 code is {code}")
