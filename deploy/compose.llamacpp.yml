# Runs Gemma 4 on llama.cpp with its projector, in place of Ollama, and sends it the sound of each request.
#   docker compose -f docker-compose.yml -f deploy/compose.llamacpp.yml up

x-roomtone: &roomtone
  environment:
    _ROOMTONE_COMPOSE_OVERLAY_LLAMACPP: deploy/compose.llamacpp.yml # for the commands that messages name
    ROOMTONE_LLM_URL: http://127.0.0.1:11436/v1
    ROOMTONE_BACKEND: ${ROOMTONE_BACKEND:-gemma-audio}

services:
  server: *roomtone
  agent: *roomtone
  livekit: *roomtone

  ollama:
    profiles: !override [replaced]
    scale: 0

  llamacpp:
    image: ghcr.io/ggml-org/llama.cpp:server
    command:
      # The projector, which gives it ears and eyes, is fetched from the same repository.
      - --hf-repo
      - ggml-org/gemma-4-E2B-it-GGUF:Q4_0
      - --host
      - 127.0.0.1
      - --port
      - "11436"
      - --ctx-size
      - "8192"
      - --parallel
      - "1"
      - --reasoning
      - "off"
      # Without it, sliding-window attention can make it read the whole prompt again for each turn.
      - --swa-full
      - --cache-ram
      - "512"
      - --no-prefill-assistant
    environment:
      LLAMA_CACHE: /root/.cache/llama.cpp
    volumes:
      - llamacpp:/root/.cache
    network_mode: host
    restart: unless-stopped
    init: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    cpu_shares: 335 # of 1024: decoding gives way to recognition and the voice
    attach: false
    logging:
      driver: json-file
      options: {max-size: 20m, max-file: "5"}
    healthcheck:
      test: [CMD, curl, --fail, --silent, "http://127.0.0.1:11436/health"]
      interval: 30s
      start_period: 1h # The first start fetches the model.

volumes:
  llamacpp:
