-- Sends the rides on to a Kafka topic, and to Elasticsearch, where both ends are a geo_point.

CREATE SINK to_kafka FROM rides WITH (connector = 'kafka', brokers = '${KAFKA_BROKERS}', topic = 'rides');

CREATE SINK to_search FROM rides WITH (connector = 'elasticsearch', url = '${SEARCH_URL}', index = 'rides');
