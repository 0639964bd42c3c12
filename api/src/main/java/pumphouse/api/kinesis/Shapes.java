package pumphouse.api.kinesis;

import pumphouse.api.aws.Shape;
import pumphouse.api.aws.Structure;

/** The shapes that several requests share. */
final class Shapes {
    /** Of a stream, a shard or a consumer. */
    static final Shape NAME = Shape.text(1, 128, "[a-zA-Z0-9_.-]+");

    static final Shape STREAM_ARN = Shape.text(1, 2048, "arn:aws.*:kinesis:.*:\\d{12}:stream/\\S+");
    static final Shape CONSUMER_ARN = Shape.text(
            1, 2048, "^(arn):aws.*:kinesis:.*:\\d{12}:.*stream\\/[a-zA-Z0-9_.-]+\\/consumer\\/[a-zA-Z0-9_.-]+:[0-9]+");
    static final Shape HASH_KEY = Shape.text(0, Integer.MAX_VALUE, "0|([1-9]\\d{0,38})");
    static final Shape SEQUENCE_NUMBER = Shape.text(0, Integer.MAX_VALUE, "0|([1-9]\\d{0,128})");
    static final Shape LIMIT = Shape.integer(1, 10_000);
    static final Shape NEXT_TOKEN = Shape.text(1, 1 << 20);
    static final Shape TAG_KEY = Shape.text(1, 128);
    static final Shape TAGS = Shape.map(TAG_KEY, Shape.text(0, 256), 1, 200);
    static final Shape SHARD_COUNT = Shape.integer(1, Integer.MAX_VALUE);
    static final Shape THROUGHPUT = Shape.integer(0, Integer.MAX_VALUE);
    static final Shape RECORD_SIZE = Shape.integer(1024, Settings.LARGEST_RECORD_KIB);
    static final Shape MODE = Shape.structure().required("StreamMode", Shape.oneOf("PROVISIONED", Settings.ON_DEMAND));

    /** A request that names a stream, in either way. */
    static final Structure STREAM =
            Shape.structure().requiredUnless("StreamARN", "StreamName", NAME).optional("StreamARN", STREAM_ARN);

    private Shapes() {}
}
