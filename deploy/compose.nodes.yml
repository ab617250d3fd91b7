# Two LiveKit nodes on Redis, which nodes on other machines can join: see docs/machines.md.
#   docker compose -f docker-compose.yml -f deploy/compose.nodes.yml up

x-node: &node
  depends_on:
    redis:
      condition: service_healthy

x-redis-url: &redis-url redis://:${REDIS_PASSWORD:?set it in .env, in letters and digits}@127.0.0.1:6380

x-roomtone: &roomtone
  environment: &named
    _ROOMTONE_COMPOSE_OVERLAY_NODES: deploy/compose.nodes.yml # for the commands that messages name

services:
  server: *roomtone
  agent: *roomtone

  livekit:
    <<: *node
    environment:
      <<: *named
      ROOMTONE_REDIS_URL: *redis-url

  livekit-2:
    <<: *node
    extends:
      file: docker-compose.yml
      service: livekit
    environment:
      <<: *named
      ROOMTONE_REDIS_URL: *redis-url
      ROOMTONE_LIVEKIT_PORT: "7890" # Its media is on 7891/tcp and 7892/udp.

  redis:
    image: docker.io/library/redis:7.2.10-alpine
    # Not Redis's usual port, which one on the host may hold. Nothing in it has to outlast it.
    # The password goes through a pipe, to stay out of the process list.
    command:
      - sh
      - -c
      - echo "requirepass $$REDISCLI_AUTH" | redis-server --port 6380 --bind 127.0.0.1 ${REDIS_BIND:-} --save "" -
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:-}
    user: redis
    network_mode: host
    restart: unless-stopped
    init: true
    stop_grace_period: 1s
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    logging:
      driver: json-file
      options: {max-size: 20m, max-file: "5"}
    healthcheck:
      test: [CMD, redis-cli, -e, -p, "6380", ping]
      interval: 5s
