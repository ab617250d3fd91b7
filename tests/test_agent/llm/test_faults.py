import pytest

from agent.llm.faults import ErrorKind, ModelError, failure_for, fault_of


@pytest.mark.parametrize(
    ("status", "wording", "fault"),
    [
        (400, "registry.ollama.ai/library/llama3.2-vision:latest does not support tools", ErrorKind.TOOLS),
        (400, '"auto" tool choice requires --enable-auto-tool-choice', ErrorKind.TOOLS),
        (500, "tools param requires --jinja flag", ErrorKind.TOOLS),
        (400, "groq-tool-use:latest does not support thinking", ErrorKind.OPTION),
        (500, "image input is not supported - hint: you may need to provide the mmproj", ErrorKind.IMAGES),
        (400, "facebook/opt is not a multimodal model", ErrorKind.IMAGES),
        (404, "No endpoints found that support image input", ErrorKind.IMAGES),
        (500, "Jinja Exception: Only user and assistant roles are supported!", ErrorKind.ROLES),
        (400, "Developer instruction is not enabled for models/gemma-3-27b-it", ErrorKind.ROLES),
        (200, "The number of tokens to keep is greater than the context length", ErrorKind.OVERFLOW),
        (400, "prompt is too long: 210000 tokens > 200000 maximum", ErrorKind.OVERFLOW),
        (422, "`inputs` tokens + `max_new_tokens` must be <= 4096", ErrorKind.OVERFLOW),
        (413, "", ErrorKind.OVERFLOW),
        (400, "Unrecognized request argument supplied: chat_template_kwargs", ErrorKind.OPTION),
        (500, "model requires more system memory (9 GiB) than is available (4 GiB)", ErrorKind.OUT_OF_MEMORY),
        (404, "The model `llava-vision` does not exist.", ErrorKind.NOT_FOUND),
        (404, "404 page not found", ErrorKind.NOT_AN_API),
        (400, "API key not valid. Please pass a valid API key.", ErrorKind.KEY),
        (502, "", ErrorKind.SERVER_ERROR),
        (400, "computer says no", ErrorKind.REFUSED),
    ],
)
def test_an_error_is_known_by_its_wording(status, wording, fault):
    assert fault_of(status, wording) is fault


@pytest.mark.parametrize("fault", ErrorKind)
def test_every_fault_has_a_plain_notice_and_a_remedy(fault):
    failure = failure_for(ModelError(fault, 'boom {"x": 1}\nTraceback'), "box:1", "tiny")
    assert all(character.isalpha() or character in " ,.'" for character in failure.spoken)
    assert failure.remedy
    assert "{" not in failure.message + failure.remedy
