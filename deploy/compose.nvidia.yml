# Runs the language model on an NVIDIA GPU. The host needs the NVIDIA Container Toolkit.
#   docker compose -f docker-compose.yml -f deploy/compose.nvidia.yml up

x-roomtone: &roomtone
  environment:
    _ROOMTONE_COMPOSE_OVERLAY_NVIDIA: deploy/compose.nvidia.yml # for the commands that messages name

services:
  server: *roomtone
  agent: *roomtone
  livekit: *roomtone
  ollama:
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: all
              capabilities: [gpu]
