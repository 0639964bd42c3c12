# Two servers, a JobManager, two TaskManagers, a Kafka broker and PostgreSQL. Only the servers' ports are published.
#
#   for name in PUMPHOUSE_KEY STORE_PASSWORD READER_PASSWORD POSTGRES_PASSWORD; do export $name=$(openssl rand -hex 24); done
#   docker compose -f deploy/cluster/compose.yaml up --build
x-passwords: &passwords
  STORE_PASSWORD: ${STORE_PASSWORD:?set it to letters and digits}
  READER_PASSWORD: ${READER_PASSWORD:?set it to letters and digits}

x-server: &server
  build: {context: ../.., dockerfile: deploy/Dockerfile, target: cluster-server}
  restart: unless-stopped
  environment:
    <<: *passwords
    PUMPHOUSE_KEY: ${PUMPHOUSE_KEY:?set it to a secret of at least 16 characters}
  volumes:
    - ./pumphouse.yaml:/etc/pumphouse.yaml:ro
    - checkpoints:/checkpoints:ro
  depends_on:
    kafka: {condition: service_healthy}
    postgres: {condition: service_healthy}
    jobmanager: {condition: service_started}

x-flink: &flink
  build: {context: ../.., dockerfile: deploy/Dockerfile, target: flink}
  restart: unless-stopped
  environment:
    FLINK_PROPERTIES: |
      jobmanager.rpc.address: jobmanager
      taskmanager.numberOfTaskSlots: 8
      taskmanager.load-balance.mode: SLOTS
      taskmanager.memory.process.size: 3g
      taskmanager.memory.managed.size: 0m
      taskmanager.memory.jvm-metaspace.size: 512m
  volumes:
    - checkpoints:/checkpoints

services:
  server-1:
    <<: *server
    ports: ["127.0.0.1:4567:4567", "127.0.0.1:5439:5439"]

  server-2:
    <<: *server
    ports: ["127.0.0.1:4568:4567", "127.0.0.1:5440:5439"]

  jobmanager:
    <<: *flink
    command: jobmanager

  taskmanager:
    <<: *flink
    command: taskmanager
    deploy: {replicas: 2}

  kafka:
    image: apache/kafka:4.2.2
    restart: unless-stopped
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      # With no replica, only a sync keeps a transaction's outcome through a power cut.
      KAFKA_LOG_FLUSH_INTERVAL_MESSAGES: 1
    healthcheck:
      test: [CMD, bash, -c, "exec 3<>/dev/tcp/localhost/9092"]
      interval: 2s
      retries: 60
    volumes:
      - kafka:/var/lib/kafka/data

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      <<: *passwords
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it, for the superuser}
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1]
      interval: 2s
      retries: 60
    volumes:
      - ./roles.sql:/docker-entrypoint-initdb.d/roles.sql:ro
      - postgres:/var/lib/postgresql/data

volumes:
  checkpoints:
  kafka:
  postgres:
