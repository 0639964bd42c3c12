-- Redshift's SQL, for psql. The role is not used: the schema names this server's own streams.
CREATE EXTERNAL SCHEMA kinesis FROM KINESIS IAM_ROLE 'arn:aws:iam::123456789012:role/streaming';

CREATE MATERIALIZED VIEW user_logs DISTKEY(6) SORTKEY(1) AUTO REFRESH YES AS
  SELECT refresh_time, approximate_arrival_timestamp, partition_key, shard_id, sequence_number,
         json_extract_path_text(from_varbyte(kinesis_data, 'utf-8'), 'key', true)::varchar(100) AS page
  FROM kinesis."user-logs"
  WHERE LENGTH(kinesis_data) < 65355;
