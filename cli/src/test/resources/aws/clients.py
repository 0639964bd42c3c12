"""Uses Kinesis and Firehose at the endpoint that its argument names, and prints what it sees."""
import sys

import boto3

kinesis, firehose, analytics = (
    boto3.client(service, endpoint_url=sys.argv[1]) for service in ("kinesis", "firehose", "kinesisanalytics")
)
ROLE = "arn:aws:iam::000000000000:role/any"
MOST_POLLS = 5000


def read(stream, count, **position):
    iterator = kinesis.get_shard_iterator(StreamName=stream, ShardId="shardId-000000000000", **position)["ShardIterator"]
    records = []
    for _ in range(MOST_POLLS):
        page = kinesis.get_records(ShardIterator=iterator)
        records += page["Records"]
        iterator = page["NextShardIterator"]
        if len(records) >= count:
            break
    return records


def data(records):
    return [record["Data"] for record in records]


kinesis.create_stream(StreamName="plain", ShardCount=1)
kinesis.get_waiter("stream_exists").wait(StreamName="plain")
first = kinesis.put_record(StreamName="plain", PartitionKey="a", Data=b"one")
more = [{"PartitionKey": "b", "Data": content} for content in (b"\x00\xff", b"three")]
print("failed", kinesis.put_records(StreamName="plain", Records=more)["FailedRecordCount"])
oldest = read("plain", 3, ShardIteratorType="TRIM_HORIZON")
print("oldest", data(oldest))
after = read("plain", 2, ShardIteratorType="AFTER_SEQUENCE_NUMBER", StartingSequenceNumber=first["SequenceNumber"])
print("after the first", data(after))
timed = read("plain", 1, ShardIteratorType="AT_TIMESTAMP", Timestamp=oldest[-1]["ApproximateArrivalTimestamp"])
print("from the time of the last", data(timed)[-1])
try:
    kinesis.describe_stream(StreamName="missing")
except kinesis.exceptions.ResourceNotFoundException as refusal:
    print("missing", type(refusal).__name__)

firehose.create_delivery_stream(DeliveryStreamName="delivery")
delivery = firehose.describe_delivery_stream(DeliveryStreamName="delivery")["DeliveryStreamDescription"]
analytics.create_application(
    ApplicationName="count",
    ApplicationCode="""
        CREATE STREAM counts (seen BIGINT);
        CREATE PUMP p AS INSERT INTO counts SELECT STREAM COUNT(n) OVER (ROWS UNBOUNDED PRECEDING) FROM source_001""",
    Inputs=[{
        "NamePrefix": "SOURCE",
        "KinesisFirehoseInput": {"ResourceARN": delivery["DeliveryStreamARN"], "RoleARN": ROLE},
        "InputSchema": {"RecordFormat": {"RecordFormatType": "CSV"}, "RecordColumns": [{"Name": "N", "SqlType": "INT"}]},
    }],
)
analytics.start_application(
    ApplicationName="count",
    InputConfigurations=[{"Id": "1.1", "InputStartingPositionConfiguration": {"InputStartingPosition": "NOW"}}],
)
firehose.put_record(DeliveryStreamName="delivery", Record={"Data": b"7"})
batch = firehose.put_record_batch(DeliveryStreamName="delivery", Records=[{"Data": b"8"}, {"Data": b"9"}])
print("delivery", delivery["DeliveryStreamStatus"], "failed", batch["FailedPutCount"])
print("counted", data(read("count.COUNTS", 3, ShardIteratorType="TRIM_HORIZON")))
