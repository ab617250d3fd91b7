# `docker compose up` on a Linux box. docs/install.md covers Podman, a GPU and Docker Desktop.
name: roomtone

x-service: &service
  # WebRTC needs the box's own address, and the processes reach one another on loopback.
  network_mode: host
  restart: unless-stopped
  init: true
  stop_grace_period: 5s
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: json-file # which Docker and Podman both have
    options: {max-size: 20m, max-file: "5"}

x-roomtone: &roomtone
  <<: *service
  build:
    context: .
    dockerfile: deploy/Dockerfile
    args:
      EXTRAS: ${EXTRAS:-} # such as "openai gemini"
  env_file:
    - path: .env
      required: false
  environment:
    _ROOMTONE_COMPOSE_PROJECT: ${COMPOSE_PROJECT_NAME:-roomtone} # for the commands that messages name
    ROOMTONE_DATA_DIR: /data
    ROOMTONE_CACHE_DIR: /cache
    # Not Ollama's usual port, which one on the host may hold.
    ROOMTONE_OLLAMA_URL: &ollama-url ${ROOMTONE_OLLAMA_URL:-http://127.0.0.1:11435}
    # The rest come from the shell or .env, when they are set there.
    ROOMTONE_HOST:
    ROOMTONE_PORT:
    ROOMTONE_HTTP_PORT:
    ROOMTONE_LIVEKIT_PORT:
    ROOMTONE_API_KEY:
    ROOMTONE_ACCESS:
    ROOMTONE_TLS_CERT:
    ROOMTONE_TLS_KEY:
    ROOMTONE_PUBLIC_URL:
    ROOMTONE_LOG_LEVEL:
    ROOMTONE_LOG_FORMAT:
    ROOMTONE_PROFILE:
    ROOMTONE_LLM_URL:
    ROOMTONE_LLM_MODEL:
    ROOMTONE_LLM_KEY:
    ROOMTONE_STT:
    ROOMTONE_TTS:
    ROOMTONE_STT_URL:
    ROOMTONE_STT_KEY:
    ROOMTONE_TTS_URL:
    ROOMTONE_TTS_KEY:
    ROOMTONE_TURN_DETECTOR:
    ROOMTONE_BACKEND:
    ROOMTONE_REALTIME_URL:
    ROOMTONE_REALTIME_ROLE:
    ROOMTONE_TEMPLATES:
    ROOMTONE_TIME_ZONE:
    ROOMTONE_UNITS:
    ROOMTONE_HA_URL:
    ROOMTONE_HA_TOKEN:
    ROOMTONE_HA_TRUSTED:
    ROOMTONE_MCP_URL:
    ROOMTONE_MCP_TOKEN:
    ROOMTONE_LOCATION:
    ROOMTONE_WEATHER_URL:
    ROOMTONE_CALENDARS:
    ROOMTONE_MUSIC_DIR: ${ROOMTONE_MUSIC_DIR:+/music} # mounted below
    ROOMTONE_RADIO_DIRECTORY:
    ROOMTONE_NOTIFY:
    ROOMTONE_MCP_FILE:
    ROOMTONE_SEARXNG_URL:
    ROOMTONE_PLUGINS:
    ROOMTONE_JOB_LLM_URL:
    ROOMTONE_JOB_LLM_MODEL:
    ROOMTONE_JOB_LLM_KEY:
    ROOMTONE_RETENTION_DAYS:
    ROOMTONE_KEEP_IGNORED_WORDS:
    ROOMTONE_ROOMS:
    ROOMTONE_WAKE_WORD:
    ROOMTONE_MAX_ROOMS:
    ROOMTONE_WORKER_KEY:
    ROOMTONE_JOIN:
    ROOMTONE_REDIS_URL:
    LIVEKIT_URL:
    LIVEKIT_API_KEY:
    LIVEKIT_API_SECRET:
    AZURE_SPEECH_KEY:
    AZURE_SPEECH_REGION:
    AZURE_SPEECH_ENDPOINT:
    OPENAI_API_KEY:
    GOOGLE_API_KEY:
    XAI_API_KEY:
    HTTPS_PROXY:
    NO_PROXY:
  volumes:
    - data:/data # the keys that the first start makes, the CA and the store
    - cache:/cache # the speech models
    - ./config:/config:ro,z # for the files that settings name, such as mcp.json; z is for SELinux
    - ${ROOMTONE_MUSIC_DIR:-./config}:/music:ro,z

x-health: &health
  interval: 30s
  timeout: 20s
  retries: 3
  start_period: 1m

services:
  server:
    <<: *roomtone
    command: [roomtone, serve]
    healthcheck:
      <<: *health
      test: [CMD, nice, roomtone, health, server]

  agent:
    <<: *roomtone
    command: [roomtone, agent]
    stop_grace_period: 30s # It takes this long only while it hands its rooms on to other workers.
    healthcheck:
      <<: *health
      test: [CMD, nice, roomtone, health, agent]
      start_period: 1h # The first start fetches the models.

  livekit:
    <<: *roomtone
    command: [roomtone, livekit]
    extends: {file: deploy/switch.yml, service: "bundled${LIVEKIT_URL:+-but-replaced}"}
    healthcheck:
      <<: *health
      test: [CMD, nice, roomtone, health, livekit]

  ollama:
    <<: *service
    image: docker.io/ollama/ollama:0.32.15
    command: [serve]
    extends: {file: deploy/switch.yml, service: "bundled${ROOMTONE_LLM_URL:+-but-replaced}"}
    cpu_shares: 335 # of 1024: decoding gives way to recognition and the voice
    environment:
      OLLAMA_HOST: *ollama-url
      OLLAMA_NUM_PARALLEL: "1"
      OLLAMA_KEEP_ALIVE: "-1"
      OLLAMA_MAX_LOADED_MODELS: "1"
      OLLAMA_NO_CLOUD: "1"
      LLAMA_ARG_CACHE_RAM: "512"
      LLAMA_ARG_SWA_FULL: "1"
      HTTPS_PROXY:
      NO_PROXY:
    volumes:
      - ollama:/root/.ollama
    # It writes a line for every request, which would scroll the QR code away. `docker compose logs` has them.
    attach: false
    healthcheck:
      <<: *health
      test: [CMD, ollama, list]

volumes:
  data:
  cache:
  ollama:
