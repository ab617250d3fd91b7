# Docker Desktop's containers run in a virtual machine, whose network is not the host's.
# Start it with deploy/docker-desktop.sh, which finds the host's address.

x-shared-network: &shared-network
  network_mode: service:network

x-roomtone: &roomtone
  <<: *shared-network
  environment:
    _ROOMTONE_COMPOSE_WRAPPER: deploy/docker-desktop.sh # for the commands that messages name
    ROOMTONE_HOST: ${ROOMTONE_HOST:?run deploy/docker-desktop.sh, or set it to this computer's LAN address}
    ROOMTONE_LIVEKIT_PORT: "7880" # The media ports below follow from it.

services:
  # It only holds the network, so that any of the others can restart without taking it away.
  network:
    image: docker.io/library/python:3.11.13-slim-bookworm
    command: [sleep, infinity]
    user: nobody
    init: true
    restart: unless-stopped
    # Each port is the same on both sides, because phones are told the inner numbers.
    ports:
      - ${ROOMTONE_PORT:-8443}:${ROOMTONE_PORT:-8443}
      - ${ROOMTONE_HTTP_PORT:-8480}:${ROOMTONE_HTTP_PORT:-8480}
      - 7881:7881
      - 7882:7882/udp
  server: *roomtone
  agent: *roomtone
  livekit: *roomtone
  ollama: *shared-network
