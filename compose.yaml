# docker compose up                        Hookwell with a database; see docs/deployment.md for .env
# docker compose --profile demo up demo    The demo alone, which needs no settings
name: hookwell

x-hookwell: &hookwell
  build: .
  init: true
  env_file:
    - path: .env
      required: false
  environment:
    DATABASE_URL: postgres://hookwell:${POSTGRES_PASSWORD:-}@postgres/hookwell
    DATABASE_URL_UNPOOLED: ""
    HOST: 0.0.0.0
    PORT: "3000"
    WEBHOOKS_WORKER_PORT: "3001"

x-after-migrating: &after-migrating
  restart: unless-stopped
  # A worker takes up to 20 s to finish its requests.
  stop_grace_period: 30s
  depends_on:
    migrate:
      condition: service_completed_successfully

services:
  postgres:
    image: postgres:18
    restart: unless-stopped
    environment:
      POSTGRES_USER: hookwell
      # With none, the image refuses to start and says so.
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      # Over TCP, since the server that sets up a new volume listens only on its socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=hookwell]
      interval: 2s
      retries: 30

  migrate:
    <<: *hookwell
    command: migrate
    depends_on:
      postgres:
        condition: service_healthy

  web:
    <<: [*hookwell, *after-migrating]
    command: web
    ports:
      - 127.0.0.1:3000:3000
    healthcheck:
      test: [CMD, node, -e, "fetch('http://127.0.0.1:3000/api/v1/ready').then((reply) => process.exit(+!reply.ok))"]

  worker:
    <<: [*hookwell, *after-migrating]
    command: worker
    healthcheck:
      test: [CMD, node, -e, "fetch('http://127.0.0.1:3001/health').then((reply) => process.exit(+!reply.ok))"]

  demo:
    profiles: [demo]
    build:
      context: .
      target: demo
    init: true
    ports:
      - 127.0.0.1:3000:3000

volumes:
  postgres:
