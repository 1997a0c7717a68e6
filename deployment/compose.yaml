# The database and one pod beside your own NSI, ballistics, Kafka and Zeebe; or the demo, which needs none of them.
#   cp example.env .env    and fill it in
#   docker compose up --build
#   docker compose --profile orbits up --build    with tgu-orbits as NSI and ballistics: see docs/orbits.md
#   docker compose run --rm --build demo
name: tgu

x-bridge: &bridge
  build:
    context: ..
    dockerfile: deployment/bridge.Dockerfile
    target: bridge
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]

services:
  database:
    build:
      context: ..
      dockerfile: deployment/database.Dockerfile
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
      OWNER_PASSWORD: ${OWNER_PASSWORD:-}
      BRIDGE_PASSWORD: ${BRIDGE_PASSWORD:-}
    ports: ["127.0.0.1:5432:5432"]
    volumes: ["data:/var/lib/postgresql/data"]
    shm_size: 256mb
    restart: unless-stopped
    healthcheck:
      # Over TCP, because the server that runs bootstrap.sql listens on its socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=tgu_owner, --dbname=tgu]
      interval: 2s
      retries: 60

  migration:
    <<: *bridge
    command: [db, deploy]
    environment:
      TGU_DATABASE_URL: host=database dbname=tgu user=tgu_owner
      PGPASSWORD: ${OWNER_PASSWORD:-}
    healthcheck: {disable: true}
    depends_on:
      database: {condition: service_healthy}

  bridge:
    <<: *bridge
    # Every TGU_* variable of .env reaches the pod. The passwords that are not its own are blanked.
    env_file:
      - {path: .env, required: false}
    environment:
      TGU_DATABASE_URL: host=database dbname=tgu user=tgu_bridge
      PGPASSWORD: ${BRIDGE_PASSWORD:-}
      POSTGRES_PASSWORD: ""
      OWNER_PASSWORD: ""
      TGU_ORBITS_TOKEN: ""
    volumes: ["./certificates:/certificates:ro"]
    ports: ["127.0.0.1:8080:8080"]
    extra_hosts: ["host.docker.internal:host-gateway"]
    stop_grace_period: 45s
    restart: unless-stopped
    depends_on:
      migration: {condition: service_completed_successfully}

  orbits:
    <<: *bridge
    profiles: [orbits]
    build:
      context: ..
      dockerfile: deployment/bridge.Dockerfile
      target: orbits
    command: [--elements=/files/elements, --stations=/files/stations, --sensors=/files/sensors]
    environment:
      TGU_ORBITS_TOKEN: ${TGU_ORBITS_TOKEN:-}
    # The folder, because a mount of one file would not follow a rename.
    volumes: ["./orbits/files:/files:ro"]
    restart: unless-stopped

  demo:
    profiles: [demo]
    build:
      context: ..
      dockerfile: deployment/bridge.Dockerfile
      target: demo
    init: true
    shm_size: 256mb

volumes:
  data:
