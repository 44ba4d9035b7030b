# POSTGRES_PASSWORD=... docker compose -f deploy/compose.yml up --build
x-bot: &bot
  build: {context: .., dockerfile: deploy/Dockerfile}
  restart: unless-stopped
  environment:
    ASKALIKE_DATABASE_URL: postgresql://askalike:${POSTGRES_PASSWORD:?choose a password}@postgres/askalike
    ASKALIKE_REDIS_URL: redis://redis
    ASKALIKE_CONTEXT_SECRET: ${ASKALIKE_CONTEXT_SECRET:-}
    ASKALIKE_METRICS_TOKEN: ${ASKALIKE_METRICS_TOKEN:-}
    ASKALIKE_HANDOFF_WEBHOOK: ${ASKALIKE_HANDOFF_WEBHOOK:-}
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_started}

services:
  bot1: *bot
  bot2: *bot
  nginx:
    image: nginx:stable
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["./nginx.conf:/etc/nginx/nginx.conf:ro"]
    depends_on: [bot1, bot2]
  postgres:
    image: postgres:16
    environment:
      POSTGRES_USER: askalike
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password}
    volumes: ["conversations:/var/lib/postgresql/data"]
    healthcheck: {test: [CMD, pg_isready, -h, 127.0.0.1, -U, askalike], interval: 2s}
  redis:
    image: redis:7

volumes:
  conversations:
