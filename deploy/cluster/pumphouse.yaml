host: 0.0.0.0
data: /var/lib/pumphouse/data
keys:
  - name: operator
    secret: ${PUMPHOUSE_KEY}
    role: admin
store:
  url: jdbc:postgresql://postgres/pumphouse?user=writer&password=${STORE_PASSWORD}
  reader_url: jdbc:postgresql://postgres/pumphouse?user=reader&password=${READER_PASSWORD}
cluster:
  kafka:
    servers: kafka:9092
  flink:
    url: http://jobmanager:8081
    checkpoints: file:///checkpoints
    parallelism: 2
