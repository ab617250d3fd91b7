from random import Random

import pytest

from agent.llm.markup_filter import MarkupFilter

THOUGHTS = [
    ("<think>", "</think>"),
    ("<THINKING>", "</THINKING>"),
    ('<thought mode="deep">', "</thought>"),
    ("<reasoning>", "</reasoning>"),
    ("<seed:think>", "</seed:think>"),
    ("[THINK]", "[/THINK]"),
    ("[Thinking]", "[/Thinking]"),
    ("◁think▷", "◁/think▷"),
    ("<|channel>thought\n", "<channel|>"),
    ("<|begin_of_thought|>", "<|end_of_thought|>"),
    ("<|START_THINKING|>", "<|END_THINKING|>"),
    ("<unused94>thought\n", "<unused95>"),
    ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
]
LABELLED_THOUGHTS = [
    ("thought\n", "<channel|>"),
    ("thought\r\n", "</think>"),
    ("thought ", "<channel|>"),
    ("Thought: ", "\nAnswer: "),
    ("**Thinking Process:**\n", "\n\n**Final answer:** "),
    ("analysis", "assistantfinal"),
    ("```thought\n", "\n```\n"),
]
TOOL_CALLS = [
    '<|tool_call>call:find{q:<|"|>secret<|"|>}<tool_call|>',
    "<|tool_response>secret<tool_response|>",
    '<tool_call>\n{"name": "secret"}\n</tool_call>',
    "<tool_call><function=find><parameter=q>secret</parameter></function></tool_call>",
    '<function_calls><invoke name="secret"></invoke>secret</function_calls>',
    "<start_function_call>call:secret{}<end_function_call>",
    "<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>f<｜tool▁sep｜>secret<｜tool▁call▁end｜><｜tool▁calls▁end｜>",
]
UNCLOSED_TOOL_CALLS = [
    '[TOOL_CALLS][{"name": "secret"}]',
    "<|python_tag|>secret.call()",
    '{ "name" : "secret", "parameters": {}}',
    '```json\n{\n  "tool": "secret"}\n```',
    "```tool_code\nprint(secret())\n```",
    "call:secret{query:x}",
    '[web_search(query="secret")]',
    "[secret()]",
]
TURN_ENDS = [
    *("<turn|>", "<|turn>user\n", "<end_of_turn>", "<start_of_turn>user", "<|im_end|>", "<|im_start|>user"),
    *("<|eot_id|>", "</s>", "<eos>", "<|endoftext|>", "<|end|>", "[INST]", "<｜end▁of▁sentence｜>"),
    *("<end_of_utterance>", "<|user|>", "\nUser: ", "\nAna: ", "\n\n**Human:** "),
]
PLAIN = [
    "Thought experiments are fun.",
    "Thinking about it, no.",
    "I thought: why not?",
    "Reasoning is hard. Analysis helps.",
    "3 < 5 and 7 > 2, so a<b and b>c <3",
    "Use <b>bold</b> or <img src=x onerror=alert(1)>.",
    "Write to <user@example.com>.",
    "Pick [A] or [S], see [1] and [this](http://x), [user] or [f(x)].",
    "Ana, the answer is no.\nAnanas is pineapple.",
    "Call: 555 0100.",
    '{"a": 1} is JSON.',
    "```python\nprint(1)\n```",
    "Model trains are small.",
    "A",
    "木曜日です。",
]


def filtered(chunks, **options):
    markup = MarkupFilter({"Ana"}, "Juniper", **options)
    return "".join(map(markup.feed, chunks)) + markup.flush()


def however_cut(text):
    """The one result of feeding `text` whole, by characters, and in two at every place."""
    results = {filtered([text[:cut], text[cut:]]) for cut in range(len(text))} | {filtered(text)}
    assert len(results) == 1, results
    return results.pop().strip()


@pytest.mark.parametrize(("opens", "closes"), THOUGHTS + LABELLED_THOUGHTS)
def test_a_thought_is_left_out(opens, closes):
    assert however_cut(f"{opens}Secret. A <b> plan.{closes}Seven days.") == "Seven days."
    assert however_cut(f"\n{opens}Secret.\n\nIt never ends.") == ""


@pytest.mark.parametrize("call", TOOL_CALLS + UNCLOSED_TOOL_CALLS)
def test_a_tool_call_is_left_out_and_noticed(call):
    markup = MarkupFilter()
    assert (markup.feed(f"Let me see.\n{call}") + markup.flush()).strip() == "Let me see."
    assert markup.awaits_tool
    assert however_cut(call) == ""


def test_a_bare_tool_call_in_the_middle_of_a_line_is_left_out():
    assert however_cut('Sure! {"name": "secret", "arguments": {}}') == "Sure!"


@pytest.mark.parametrize("marker", TURN_ENDS)
def test_nothing_after_the_end_of_the_turn_is_said(marker):
    assert however_cut(f"Good night.{marker}Wake me at dawn.") == "Good night."


@pytest.mark.parametrize(
    "opening",
    [
        *("<|turn>model\n", "<|im_start|>assistant\n", "<bos>", "Assistant: ", "Juniper: ", "Ana: "),
        *("<|start_header_id|>assistant<|end_header_id|>\n\n", "<think/>", "</think>\n", "<answer>"),
        "<|channel|>final<|message|>",
    ],
)
def test_a_label_before_the_answer_is_left_out(opening):
    assert however_cut(f"{opening}Hello.") == "Hello."


@pytest.mark.parametrize("text", PLAIN)
def test_plain_text_is_untouched(text):
    assert however_cut(text) == text


@pytest.mark.parametrize("tokens", [["The", " sky", " is", " blue", "."], ["I", "'m", " 3", " < 4", " "]])
def test_plain_tokens_are_not_held_back(tokens):
    markup = MarkupFilter({"Ana"}, "Juniper")
    assert [markup.feed(token) for token in tokens] == tokens


def test_a_marker_cut_off_by_the_end_is_not_said():
    assert filtered(["Done.<|tool_c"]) == "Done."
    assert filtered(["thought"]) == ""


def test_a_thought_that_the_template_opened_is_hidden_once_that_is_known():
    first = MarkupFilter()
    assert first.feed("Secret.</think>Yes.") == "Yes."
    assert first.began_in_thought
    assert filtered("Secret.</think>Yes.", in_thought=True) == "Yes."
    assert filtered("No thought this time.", in_thought=True) == "No thought this time."

    cut_short = MarkupFilter(in_thought=True)
    assert cut_short.feed("Secret, and then") + cut_short.flush(hit_cap=True) == ""


def cut_up(text, random):
    cuts = sorted(random.choices(range(len(text) + 1), k=random.randrange(20)))
    return [text[start:end] for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True)]


def noise(random, fragments):
    return "".join(random.choices(fragments, k=random.randrange(25)))


ODD_CHARACTERS = "\n\r\t\0 >|/]{}`*:'\"é木İ🙂\u202e\u2028"
FRAGMENTS = [
    *ODD_CHARACTERS,
    *"<<<[◁",
    "think",
    "thought",
    "tool_call",
    "turn",
    "Ana",
    "user",
    "name",
    "call:",
]


@pytest.mark.parametrize("seed", range(3))
def test_exactly_the_answer_is_left_of_any_mixture(seed):
    random = Random(seed)
    for _ in range(100):
        sentences = random.choices(
            ["Boil it.", "Is 2 < 3?", "Ça va.", "I thought so."], k=random.randint(1, 4)
        )
        text = ""
        for sentence in sentences:
            thought = noise(random, [*ODD_CHARACTERS, "secret"]).join(random.choice(THOUGHTS))
            text += random.choice([thought, random.choice(TOOL_CALLS)]) + sentence
        text += random.choice(TURN_ENDS) + noise(random, FRAGMENTS)
        assert filtered(cut_up(text, random)).strip() == " ".join(sentences), text


@pytest.mark.parametrize("seed", range(3))
def test_where_the_chunks_are_cut_changes_nothing(seed):
    random = Random(seed)
    for _ in range(200):
        text = "<think></think>" + noise(random, FRAGMENTS)
        assert filtered(cut_up(text, random)) == filtered([text]) == filtered(text), text
