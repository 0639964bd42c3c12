# One server, with its streams and tables in a volume.
#
#   export PUMPHOUSE_KEY=$(openssl rand -hex 24)
#   docker compose -f deploy/one-machine/compose.yaml up --build
services:
  pumphouse:
    build: {context: ../.., dockerfile: deploy/Dockerfile, target: server}
    restart: unless-stopped
    stop_grace_period: 1m
    environment:
      PUMPHOUSE_KEY: ${PUMPHOUSE_KEY:?set it to a secret of at least 16 characters}
    ports: ["127.0.0.1:4567:4567", "127.0.0.1:5439:5439"]
    volumes:
      - ./pumphouse.yaml:/etc/pumphouse.yaml:ro
      - data:/var/lib/pumphouse

volumes:
  data:
