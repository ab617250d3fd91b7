# Runs the language model on an NVIDIA GPU. The host needs the NVIDIA Container Toolkit.
#   docker compose -f docker-compose.yml -f deploy/compose.nvidia.yml up
services:
  ollama:
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: all
              capabilities: [gpu]
