import ast
import re
from datetime import UTC, datetime
from pathlib import Path

import pytest

from agent.lang.translated.data import FOLDER, data_of
from agent.tts.piper_catalogue import CATALOGUE
from token_server.timing.clock import Clock

NOW = datetime.now(UTC).replace(hour=13, minute=45)
# A timer for ten minutes, the time, the date, and milk for the shopping list.
EVERY_LANGUAGE = {
    "cs": (
        "Nastav časovač na deset minut.",
        "Kolik je hodin?",
        "Jaké je dnes datum?",
        "Přidej mléko na nákupní seznam.",
    ),
    "da": (
        "Sæt en timer på ti minutter.",
        "Hvad er klokken?",
        "Hvilken dato er det i dag?",
        "Tilføj mælk til indkøbslisten.",
    ),
    "de": (
        "Stell einen Timer auf zehn Minuten.",
        "Wie spät ist es?",
        "Welcher Tag ist heute?",
        "Setz Milch auf die Einkaufsliste.",
    ),
    "es": (
        "Pon un temporizador de diez minutos.",
        "¿Qué hora es?",
        "¿Qué día es hoy?",
        "Añade leche a la lista de la compra.",
    ),
    "fi": (
        "Aseta ajastin 10 minuuttia.",
        "Paljonko kello on?",
        "Mikä päivä tänään on?",
        "Lisää maito ostoslistalle.",
    ),
    "fr": (
        "Mets un minuteur de dix minutes.",
        "Quelle heure est-il ?",
        "Quel jour sommes-nous ?",
        "Ajoute du lait à la liste de courses.",
    ),
    "it": (
        "Imposta un timer di dieci minuti.",
        "Che ore sono?",
        "Che giorno è oggi?",
        "Aggiungi latte alla lista della spesa.",
    ),
    "nl": (
        "Zet een timer voor tien minuten.",
        "Hoe laat is het?",
        "Welke dag is het vandaag?",
        "Voeg melk toe aan de boodschappenlijst.",
    ),
    "pl": (
        "Ustaw minutnik na dziesięć minut.",
        "Która godzina?",
        "Jaki jest dzisiaj dzień?",
        "Dodaj mleko do listy zakupów.",
    ),
    "pt": (
        "Defina um timer de dez minutos.",
        "Que horas são?",
        "Que dia é hoje?",
        "Adicione leite à lista de compras.",
    ),
    "ru": (
        "Поставь таймер на десять минут.",
        "Который час?",
        "Какое сегодня число?",
        "Добавь молоко в список покупок.",
    ),
    "sv": (
        "Sätt en timer på tio minuter.",
        "Vad är klockan?",
        "Vilket datum är det idag?",
        "Lägg till mjölk på inköpslistan.",
    ),
}


@pytest.fixture
async def in_language(say, door, monkeypatch):
    # In the small hours, "wake me tomorrow" means today.
    monkeypatch.setattr(Clock, "now", lambda _: NOW)
    say.now = NOW

    async def speak(language):
        await door.api("PATCH", "/api/rooms/study", {"language": language})
        return say

    yield speak
    await speak("en")


def test_every_language_with_a_voice_is_tried():
    assert {name[:2] for name in CATALOGUE} == {"en", *EVERY_LANGUAGE}


@pytest.mark.parametrize("language", EVERY_LANGUAGE)
async def test_timers_the_clock_and_the_one_shopping_list(in_language, language):
    say = await in_language(language)

    replies = [await say(text) for text in EVERY_LANGUAGE[language]]

    assert [timer.seconds for timer in await say.household.timers()] == [600]
    assert "10" in replies[0] and re.search(r"13\D+45", replies[1]) and str(NOW.year) in replies[2]
    (item,) = await say.household.items("shopping")
    assert item.text in replies[3] and " " not in item.text
    assert not re.search(r"\b(set for|Added|It's)\b", " ".join(replies))


@pytest.mark.parametrize(
    ("language", "turns"),
    [
        ("de", ["Weck mich werktags um halb sieben.", r"Wecker auf 6:30 Uhr werktags, .* gestellt\."]),
        (
            "de",
            [
                "Erinnere mich morgen um 8 Uhr daran, Oma anzurufen.",
                "Ich erinnere dich um 8 Uhr morgen.*: Oma anzurufen.",
            ],
        ),
        ("de", ["Stell einen Timer.", "Zehn Minuten.", "Timer auf 10 Minuten gestellt."]),
        ("de", ["Nudeltimer acht Minuten.", "Lösch den Nudeltimer.", "Gelöscht: Timer „Nudel“."]),
        (
            "de",
            [
                "Schreib Brot und Käse auf den Einkaufszettel.",
                "Was steht auf der Einkaufsliste?",
                "Auf der Einkaufsliste: Brot und Käse.",
            ],
        ),
        ("de", ["Timer fünf Minuten.", "Mach das rückgängig.", "Das habe ich rückgängig gemacht."]),
        ("de", ["Wie wird das Wetter morgen?", "Ich bin mit keiner Wettervorhersage verbunden."]),
        ("de", ["Mach das Licht aus.", "Ich bin mit keinen Geräten verbunden."]),
        ("de", ["Stopp!", ""]),
        ("fr", ["Réveille-moi demain à sept heures et demie.", "Réveil réglé pour 7 h 30 demain.*"]),
        (
            "fr",
            [
                "Rappelle-moi d'appeler Léa dans vingt minutes.",
                "Je vous le rappellerai dans 20 minutes: appeler Léa.",
            ],
        ),
        (
            "fr",
            [
                "Ajoute des œufs à ma liste de courses.",
                "Lis ma liste de courses.",
                "Sur la liste de courses : œufs.",
            ],
        ),
        ("fr", ["Minuteur de 5 minutes.", "Annule ça.", "C'est annulé."]),
        ("fr", ["Joue du jazz.", "Je ne suis connecté ni à de la musique ni à la radio."]),
        ("fr", ["Arrête.", ""]),
        ("es", ["Pon una alarma mañana a las siete de la mañana.", "Alarma para las 7:00 mañana.*"]),
        (
            "es",
            [
                "Recuérdame sacar la basura en media hora.",
                "Te lo recordaré dentro de 30 minutos: sacar la basura.",
            ],
        ),
        (
            "es",
            [
                "Apunta pan en la lista.",
                "¿Qué hay en la lista de la compra?",
                "En la lista de la compra: pan.",
            ],
        ),
        ("es", ["Temporizador de 5 minutos.", "Deshaz eso.", "Lo he deshecho."]),
        ("es", ["Enciende la luz de la cocina.", "No estoy conectado a ningún dispositivo."]),
        ("es", ["Basta.", ""]),
    ],
)
async def test_german_french_and_spanish_have_more(in_language, language, turns):
    say = await in_language(language)
    said = [await say(text) for text in turns[:-1]][-1]
    assert said is not None and re.fullmatch(turns[-1], said), said


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("de", "Stell keinen Timer."),
        ("de", "Warum ist der Himmel blau?"),
        ("fr", "Ne mets pas de minuteur."),
        ("fr", "Raconte une blague."),
        ("es", "Recuérdame quién escribió el Quijote."),
        ("xx", "Timer 10 minutes"),
    ],
)
async def test_talk_is_left_to_the_model(in_language, language, text):
    assert await (await in_language(language))(text) is None


async def test_the_tool_takes_a_time_in_the_rooms_language(in_language):
    say = await in_language("de")
    assert await say.call("timer", action="set", when="zehn Minuten") == "Timer auf 10 Minuten gestellt."


@pytest.mark.parametrize("language", sorted(folder.name for folder in FOLDER.iterdir()))
def test_each_translation_is_of_a_sentence_that_is_said_and_has_its_values(language):
    trees = (ast.parse(file.read_text()) for file in (Path(FOLDER).parents[1]).rglob("*.py"))
    said = {node.value for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Constant)}
    for english, own in data_of(language)["replies"].items():
        if "{" in english:
            assert english in said
            assert set(re.findall(r"{\w+}", own)) == set(re.findall(r"{\w+}", english))


WEEKDAY_ALARM = {
    "de": ("Weck mich werktags um sieben.", "Schalte den Wecker aus.", "Lösche den Wecker nächste Woche."),
    "es": (
        "Despiértame entre semana a las siete.",
        "Apaga la alarma.",
        "Cancela la alarma más tarde.",
    ),
    "fr": (
        "Réveille-moi en semaine à sept heures.",
        "Arrête le réveil.",
        "Annule le réveil semaine prochaine.",
    ),
}


@pytest.mark.parametrize("language", WEEKDAY_ALARM)
async def test_a_repeating_alarm_outlives_an_unread_time_its_bell_and_being_turned_off(
    in_language, monkeypatch, language
):
    say, (setting, turning_off, for_later) = await in_language(language), WEEKDAY_ALARM[language]
    await say(setting)
    timers, rung = await say.household.timers(), []

    async def ringing(_):
        return rung

    monkeypatch.setattr("agent.skills.household.Household.ringing", ringing)
    assert await say(for_later)
    rung += timers
    assert await say(turning_off) == data_of(language)["replies"]["It has stopped ringing."]
    assert await say.household.timers() == timers
    rung.clear()
    await say(turning_off)
    assert [timer.paused for timer in await say.household.timers()] == [True]


async def test_an_end_that_is_not_understood_is_not_taken_for_the_start(in_language):
    say = await in_language("de")
    assert (
        await say("Erinnere mich jeden Tag um 8 Uhr bis Freitag an die Tabletten.")
        == "Wann soll ich dich erinnern?"
    )
