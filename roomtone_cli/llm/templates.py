"""Chat templates for imported models whose own Ollama would not find, or that lack a place for tools."""

import json
from contextlib import suppress
from pathlib import Path

from roomtone_cli.llm.api import Json

# A turn is written the same wherever it stands, so each prompt begins with the whole of the one before and
# is found in the cache. A last turn of the assistant's is closed too, which lets a warm-up end with one.
_CHATML: Json = {
    "template": (
        "{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}"
        "<|im_start|>assistant\n"
    ),
    "parameters": {"stop": ["<|im_end|>", "<|im_start|>"]},
}
# The largest SmolLM2 was trained to call tools in this form, though its own template has no place for them.
_CHATML_WITH_TOOLS: Json = _CHATML | {
    "template": (
        "{{ range $i, $m := .Messages }}"
        '<|im_start|>{{ if eq .Role "tool" }}user{{ else }}{{ .Role }}{{ end }}\n'
        '{{ if eq .Role "tool" }}The tool returned: {{ .Content }}\nTell me that in plain words.'
        "{{ else }}{{ .Content }}{{ end }}"
        '{{ if and $.Tools (eq $i 0) (eq .Role "system") }}\n\nYou have access to the following tools:\n'
        "<tools>[{{ range $j, $t := $.Tools }}{{ if $j }}, {{ end }}{{ json $t }}{{ end }}]</tools>\n\n"
        "To use a tool, answer in exactly this format, with no other text:\n"
        '<tool_call>[{"name": "tool_name", "arguments": {"argument": "value"}}]</tool_call>\n'
        "If no tool is needed, answer in plain words.{{ end }}"
        "{{ if .ToolCalls }}<tool_call>[{{ range $j, $c := .ToolCalls }}{{ if $j }}, {{ end }}"
        '{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}{{ end }}]</tool_call>'
        "{{ end }}<|im_end|>\n{{ end }}<|im_start|>assistant\n"
    )
}
_SMOLLM2_WITH_TOOLS_WIDTH = 2048


def recipe_for(folder: Path) -> Json:
    """With an empty one, Ollama picks the template from the one in the model's files."""
    own = b"".join(
        file.read_bytes()
        for file in (folder / "tokenizer_config.json", folder / "chat_template.jinja")
        if file.is_file()
    )
    with suppress(KeyError, OSError, ValueError, TypeError):
        width = json.loads((folder / "config.json").read_bytes())["hidden_size"]
        if b"named SmolLM" in own and width == _SMOLLM2_WITH_TOOLS_WIDTH:
            return _CHATML_WITH_TOOLS
    # Before 0.30, Ollama uses no template at all unless it knows the model's own. Later ones prefer
    # the model's own to this where that has tools.
    return _CHATML if b"<|im_start|>assistant" in own and b"<|im_sep|>" not in own else {}
