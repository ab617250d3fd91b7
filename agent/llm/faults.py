"""What can go wrong with a model's server, how each is recognised, and what people are told."""

import re
from dataclasses import dataclass
from enum import StrEnum

from agent.lang.model_phrases import translated


class ErrorKind(StrEnum):
    # The server refuses something in the request.
    TOOLS = "tools_refused"
    IMAGES = "images_refused"
    ROLES = "roles_refused"
    OPTION = "option_refused"
    OVERFLOW = "context_full"
    REFUSED = "refused"
    # The server cannot answer, for now or for good.
    UNREACHABLE = "unreachable"
    LOADING = "loading"
    RATE_LIMITED = "rate_limited"
    SERVER_ERROR = "server_error"
    OUT_OF_MEMORY = "out_of_memory"
    KEY = "key_refused"
    NOT_FOUND = "not_found"
    NOT_AN_API = "not_an_api"
    # The reply goes wrong.
    EMPTY = "empty"
    ONLY_THOUGHT = "only_thought"
    WANTS_TOOL = "wants_tool"
    NO_FIRST_TOKEN = "timeout"
    ENDLESS_THOUGHT = "endless_thought"
    STALLED = "stalled"
    BROKE_OFF = "broke_off"
    RUNAWAY = "runaway"
    BLIND = "cannot_see"


class ModelError(Exception):
    """`detail` is the server's own wording, with the key taken out."""

    def __init__(self, fault: ErrorKind, detail: str = "", retry_after_s: float | None = None) -> None:
        super().__init__(f"{fault}: {detail[:200]}" if detail else fault)
        self.fault = fault
        self.detail = detail
        self.retry_after_s = retry_after_s


@dataclass(frozen=True)
class SpokenFault:
    code: str
    spoken: str  # for the room
    message: str  # for the page and the log
    remedy: str


# Servers agree on no status for these (llama.cpp says 500 to an image), so the wording decides. In order.
_WORDINGS = {
    ErrorKind.OUT_OF_MEMORY: (
        r"out of memory|more system memory|(failed|unable) to allocate|insufficient memory"
    ),
    ErrorKind.OVERFLOW: r"context.?(size|length|window|limit|overflow)|exceed\w*.{0,40}(context|token)|n_ctx"
    r"|(prompt|input|request|conversation).{0,30}too (long|large)|too many (input )?tokens|max_model_len"
    r"|maximum (model|prompt|sequence) length|reduce the length|tokens.{0,30}must be <",
    ErrorKind.LOADING: r"loading model|(is|still|currently) (loading|starting)|warming up|not ready",
    ErrorKind.TOOLS: r"\btools?\b|tool.(choice|call|use)|function.?call",
    ErrorKind.IMAGES: r"image|\bvision|multi.?modal|mmproj|content.{0,30}must be a string",
    ErrorKind.ROLES: r"\broles?\b|alternat|(system|developer) (message|prompt|instruction)|first message"
    r"|consecutive|successive",
    ErrorKind.OPTION: (
        r"reasoning|thinking|chat_template_kwargs|max_completion_tokens|temperature|skip_special"
    ),
}
_NO_SUCH_MODEL = re.compile(
    r"model.{0,120}(not.found|not exist)|(unknown|invalid|no such) model|no models? (is |are )?loaded", re.I
)
_BAD_KEY = re.compile(r"api.?key|unauthori[sz]ed|authenticat", re.I)


def fault_of(status: int, wording: str) -> ErrorKind:
    """What an error means. `status` is 200 when it came inside a successful response."""
    if status in (401, 403):
        return ErrorKind.KEY
    if status in (402, 429):
        return ErrorKind.RATE_LIMITED
    # A model's name may hold any of the words looked for, as llama3.2-vision does.
    if _NO_SUCH_MODEL.search(wording):
        return ErrorKind.NOT_FOUND
    unnamed = re.sub(r"\S+(?= does not support)", "", wording)
    for fault, pattern in _WORDINGS.items():
        if re.search(pattern, unnamed, re.I):
            return fault
    if _BAD_KEY.search(wording):
        return ErrorKind.KEY
    by_status = {
        404: ErrorKind.NOT_AN_API,
        405: ErrorKind.NOT_AN_API,
        413: ErrorKind.OVERFLOW,
        503: ErrorKind.LOADING,
    }
    refused = 400 <= status < 500 and status != 408
    return by_status.get(status, ErrorKind.REFUSED if refused else ErrorKind.SERVER_ERROR)


_SEE_LOG = "Ask again. If it keeps happening, look at the model server's log and run `roomtone doctor`."
_OTHER_MODEL = "Ask again. If it keeps happening, set ROOMTONE_LLM_MODEL to another model."
_THINKING_OFF = "Turn reasoning off in the model's server, or set ROOMTONE_LLM_MODEL to another model."
_REFUSED = (
    "My language model refused that request.",
    "The server at {host} refused the request{detail}.",
    "Run `roomtone doctor`, and check that {model} is a chat model.",
)
_TELLINGS = {
    ErrorKind.OVERFLOW: (
        "That was too long for me. Please ask in fewer words.",
        "The request does not fit in the context of {model}, even with no history.",
        "Ask in fewer words, shorten the room's persona, or give the model's server a larger context.",
    ),
    ErrorKind.UNREACHABLE: (
        "I can't reach my language model.",
        "The language model's server at {host} cannot be reached{detail}.",
        "Start it, or correct ROOMTONE_LLM_URL. An Ollama that roomtone started comes back by itself.",
    ),
    ErrorKind.LOADING: (
        "My language model is still starting. Please ask again soon.",
        "The server at {host} is not ready: it is loading its model, or is overloaded.",
        "Wait and ask again. If it never gets ready, look at its log.",
    ),
    ErrorKind.RATE_LIMITED: (
        "My language model has had too many requests. Please try again later.",
        "The service at {host} says that its rate limit or its quota is used up.",
        "Wait, or raise the limit or the credit of that account.",
    ),
    ErrorKind.SERVER_ERROR: (
        "My language model had a problem. Please ask again.",
        "The server at {host} failed{detail}.",
        _SEE_LOG,
    ),
    ErrorKind.OUT_OF_MEMORY: (
        "There isn't enough memory to run my language model.",
        "The server at {host} has too little memory for {model}.",
        "Close other programs, or use a smaller model, such as ROOMTONE_PROFILE=small gives.",
    ),
    ErrorKind.KEY: (
        "My language model won't accept my key. Please check my settings.",
        "The server at {host} wants a key, and was given none or a wrong one.",
        "Set ROOMTONE_LLM_KEY to a key that it accepts, and restart roomtone.",
    ),
    ErrorKind.NOT_FOUND: (
        "I can't find my language model. Please check my settings.",
        "The server at {host} does not have {model}{detail}.",
        "Set ROOMTONE_LLM_MODEL to a model that it has, or load the model there.",
    ),
    ErrorKind.NOT_AN_API: (
        "I can't find my language model. Please check my settings.",
        "What answers at {host} is not an OpenAI-compatible API, or not at that path.",
        "Correct ROOMTONE_LLM_URL. It usually ends in /v1.",
    ),
    ErrorKind.EMPTY: (
        "Sorry, I came up with no answer. Please ask again.",
        "Twice in a row, {model} gave an empty reply.",
        _OTHER_MODEL,
    ),
    ErrorKind.ONLY_THOUGHT: (
        "Sorry, I came up with no answer. Please ask again.",
        "Twice in a row, {model} reasoned and gave no answer.",
        _THINKING_OFF,
    ),
    ErrorKind.WANTS_TOOL: (
        "Sorry, I can't do that.",
        "Instead of answering, {model} kept asking for a tool that it does not have.",
        _OTHER_MODEL,
    ),
    ErrorKind.NO_FIRST_TOKEN: (
        "My language model is taking too long. Please ask again.",
        "The server at {host} did not begin to answer in time.",
        "See whether that machine is overloaded, or use a smaller model. `roomtone doctor` times it.",
    ),
    ErrorKind.ENDLESS_THOUGHT: (
        "My language model is taking too long. Please ask again.",
        "Instead of answering, {model} went on reasoning.",
        _THINKING_OFF,
    ),
    ErrorKind.STALLED: (
        "Sorry, my language model stopped before it had finished.",
        "The server at {host} went silent in the middle of a reply.",
        _SEE_LOG,
    ),
    ErrorKind.BROKE_OFF: (
        "Sorry, I lost my language model before it had finished.",
        "The connection to {host} broke in the middle of a reply.",
        _SEE_LOG,
    ),
    ErrorKind.BLIND: (
        "Sorry, I can't see pictures.",
        "A picture was sent, but {model} cannot see, or could not read this one.",
        "Set ROOMTONE_LLM_MODEL to a model with vision, such as Gemma 4. llama.cpp also needs its mmproj.",
    ),
    ErrorKind.RUNAWAY: (
        "Sorry, I got stuck there. Please ask again.",
        "The reply was cut short, because {model} repeated itself or would not stop.",
        _OTHER_MODEL,
    ),
}


def failure_for(error: ModelError, host: str, model: str | None, language: str = "en") -> SpokenFault:
    spoken, message, remedy = _TELLINGS.get(error.fault, _REFUSED)
    # Past its first line or a brace, a server's message is a stack trace or the request quoted back.
    detail = re.split(r"[\n{<]|Traceback", error.detail, maxsplit=1)[0][:200].strip(" .:[")
    facts = {
        "host": host,
        "model": f"the model {model}" if model else "a model",
        "detail": f": {detail}" if detail else "",
    }
    if own := translated(language):
        spoken = own.cannot_see if error.fault is ErrorKind.BLIND else own.cannot_answer
    return SpokenFault(f"model_{error.fault}", spoken, message.format(**facts), remedy.format(**facts))
