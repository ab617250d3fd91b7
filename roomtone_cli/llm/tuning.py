"""How roomtone's own Ollama shares the box. An Ollama that was running already is left as it is set."""

import os

import psutil

# Decoding must give way to recognition and to the voice, or the first clause waits for the whole reply.
# Much higher, and any other busy program on the box starves it.
NICENESS = 5
# Room for the prompt, a long conversation and a picture. More costs memory, and time when it is read again.
CONTEXT_TOKENS = 4096
# Conversations answered at once. With one, a request waits for a cancelled one to end and then finds its
# prefix in the cache; with more it may be given a cold slot.
PARALLEL_SLOTS = 1
# The older Ollama keeps no prompt but those in its slots. The agent then leads each room to its own.
STOPGAP_SLOTS = 2
# Past this, memory is the limit, and further cores are often the slow kind.
MAX_THREADS = 8
# From 0.30 Ollama runs llama-server, which keeps the prompts that other rooms have pushed out. Its own
# limit is 8 GiB, which is all that many boxes have.
PROMPT_CACHE_MIB = 512


def threads() -> int:
    """A core is left over if there are more than two: the threads spin until all have arrived, so one that
    loses its core to speech stalls the rest. On two cores, a single thread is slower still."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, min(psutil.cpu_count(logical=False) or usable, max(2, usable - 1), usable, MAX_THREADS))


def runner_options() -> dict[str, int]:
    """These are stored with the model, since the OpenAI-compatible API has no way to send them."""
    return {"num_thread": threads(), "num_ctx": CONTEXT_TOKENS}


def server_environment() -> dict[str, str]:
    """docker-compose.yml gives its Ollama the same."""
    return {
        "OLLAMA_NUM_PARALLEL": str(PARALLEL_SLOTS),
        "OLLAMA_KEEP_ALIVE": "-1",
        "OLLAMA_MAX_LOADED_MODELS": "1",
        # Otherwise it asks ollama.com for recommendations at every start.
        "OLLAMA_NO_CLOUD": "1",
        "LLAMA_ARG_CACHE_RAM": str(PROMPT_CACHE_MIB),
        # Otherwise Gemma forgets all but its sliding window, and a prompt whose end changes is read again.
        "LLAMA_ARG_SWA_FULL": "1",
    }
