"""What the assistant says about tools without the model, in the room's language."""

from typing import NamedTuple


class Phrases(NamedTuple):
    question: str  # Its last words must be no yes, or their echo could answer it.
    declined: str
    too_late: str
    failed: str
    too_slow: str
    ran: str
    too_many_steps: str
    job_started: str
    job_running: str
    job_cancelled: str
    job_failed: str
    job_which: str
    no_job: str
    too_many_jobs: str


_PHRASES = {
    "en": Phrases(
        "That would {what}.{warning} Shall I?",
        "I won't do that, then.",
        "That question has expired, so I did nothing. Please ask again.",
        "Sorry, {tool} did not work.",
        "Sorry, {tool} took too long, so I don't know whether it worked.",
        "I ran {tool}.",
        "Sorry, that takes more steps than I can do at once.",
        "I'm on it, and I'll tell you when it's done.",
        "I'm still working on this: {task}.",
        "I've stopped working on this: {task}.",
        "Sorry, I could not finish this: {task}.",
        "Which job do you mean: {task}?",
        "I'm not working on any such job.",
        "I have too many jobs already. Cancel one, or wait.",
    ),
    "de": Phrases(
        "Ich würde {what}.{warning} Soll ich?",
        "Dann lasse ich es.",
        "Die Frage ist abgelaufen, ich habe nichts getan. Bitte frag noch einmal.",
        "{tool} hat leider nicht funktioniert.",
        "{tool} hat zu lange gebraucht. Ich weiß nicht, ob es geklappt hat.",
        "Ich habe {tool} ausgeführt.",
        "Das sind leider zu viele Schritte auf einmal.",
        "Ich kümmere mich darum und sage Bescheid.",
        "Daran arbeite ich noch: {task}.",
        "Das habe ich abgebrochen: {task}.",
        "Das konnte ich leider nicht abschließen: {task}.",
        "Welchen Auftrag meinst du: {task}?",
        "An so einem Auftrag arbeite ich nicht.",
        "Ich habe schon zu viele Aufträge. Brich einen ab oder warte.",
    ),
    "es": Phrases(
        "Voy a {what}.{warning} ¿Lo hago?",
        "Entonces no lo hago.",
        "La pregunta ha caducado y no he hecho nada. Pídemelo otra vez.",
        "Lo siento, {tool} no ha funcionado.",
        "{tool} ha tardado demasiado y no sé si ha funcionado.",
        "He ejecutado {tool}.",
        "Lo siento, son demasiados pasos de una vez.",
        "Me pongo con ello y te aviso al terminar.",
        "Sigo trabajando en esto: {task}.",
        "He cancelado esto: {task}.",
        "Lo siento, no he podido terminar esto: {task}.",
        "¿A qué tarea te refieres: {task}?",
        "No estoy trabajando en ninguna tarea así.",
        "Ya tengo demasiadas tareas. Cancela una o espera.",
    ),
    "fr": Phrases(
        "Je vais {what}.{warning} Je le fais ?",
        "Alors je ne le fais pas.",
        "La question a expiré et je n'ai rien fait. Redemandez-le-moi.",
        "Désolé, {tool} n'a pas fonctionné.",
        "{tool} a pris trop de temps, et je ne sais pas si cela a marché.",
        "J'ai lancé {tool}.",
        "Désolé, cela fait trop d'étapes à la fois.",
        "Je m'en occupe, et je vous préviens quand c'est fini.",
        "Je travaille encore là-dessus : {task}.",
        "J'ai arrêté ceci : {task}.",
        "Désolé, je n'ai pas pu terminer ceci : {task}.",
        "De quelle tâche parlez-vous : {task} ?",
        "Je ne travaille sur aucune tâche de ce genre.",
        "J'ai déjà trop de tâches. Annulez-en une, ou patientez.",
    ),
}


def phrases_in(language: str) -> Phrases:
    return _PHRASES.get(language, _PHRASES["en"])
