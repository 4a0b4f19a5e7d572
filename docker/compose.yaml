# Needs the secrets in .env: see env.example and docs/deployment.md.

x-service: &service
  restart: unless-stopped
  logging:
    driver: local

x-workbench: &workbench
  <<: *service
  image: mwe-workbench
  pull_policy: never
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 30s
  env_file: .env
  environment:
    WORKBENCH_SECRET_KEY: ${WORKBENCH_SECRET_KEY:?set it in .env}
    DATABASE_URL: postgres://workbench:${POSTGRES_PASSWORD:?set it in .env}@postgres:5432/workbench
    BROKER_URL: redis://:${REDIS_PASSWORD:?set it in .env}@redis:6379/0
    WORKBENCH_LOG_LEVEL: ${WORKBENCH_LOG_LEVEL:-INFO}
    # The port is open to this machine alone, and its proxy arrives from an address of Docker's.
    WORKBENCH_TRUSTED_PROXY: ${WORKBENCH_TRUSTED_PROXY:-*}
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}

# A start can include a backup and a migration.
x-patience: &patience
  interval: 30s
  timeout: 20s
  start_period: 10m

services:
  web:
    <<: *workbench
    build:
      context: ..
      dockerfile: docker/Dockerfile
    command: [workbench, serve, --no-workers, --host, 0.0.0.0, --port, "8000"]
    ports: ["127.0.0.1:${WORKBENCH_PORT:-8000}:8000"]
    volumes: ["web:/data", "files:/data/files"]
    healthcheck:
      <<: *patience
      test: [CMD, curl, --fail, --silent, --noproxy, "*", "http://127.0.0.1:8000/health/ready/"]

  quick:
    <<: *workbench
    command: [workbench, worker, --queues, quick]
    volumes: ["quick:/data", "files:/data/files"]
    healthcheck:
      <<: *patience
      test: [CMD, workbench, health, broker, storage, quick]

  imports:
    <<: *workbench
    command: [workbench, worker, --queues, imports]
    volumes: ["imports:/data", "files:/data/files"]
    healthcheck:
      <<: *patience
      test: [CMD, workbench, health, broker, storage, imports]

  training:
    <<: *workbench
    command: [workbench, worker, --queues, training]
    volumes: ["training:/data", "files:/data/files"]
    healthcheck:
      <<: *patience
      test: [CMD, workbench, health, broker, storage, training]

  beat:
    <<: *workbench
    command: [workbench, beat]
    volumes: ["beat:/data", "files:/data/files"]
    healthcheck:
      <<: *patience
      test: [CMD, workbench, health, broker, beat]

  postgres:
    <<: *service
    image: postgres:17
    shm_size: 256mb
    stop_grace_period: 1m
    environment:
      POSTGRES_USER: workbench
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, where the server that first creates the database does not listen.
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432", --username, workbench]
      interval: 5s
      start_period: 2m

  redis:
    <<: *service
    image: redis:7
    command: [redis-server, --port, "6379", --requirepass, "${REDIS_PASSWORD:?set it in .env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env}
    volumes: ["redis:/data"]
    healthcheck:
      test: [CMD, redis-cli, -e, -p, "6379", ping]
      interval: 5s

# The database and the files are the installation. The others hold only caches and work under way.
volumes:
  postgres:
  files:
  redis:
  web:
  quick:
  imports:
  training:
  beat:
