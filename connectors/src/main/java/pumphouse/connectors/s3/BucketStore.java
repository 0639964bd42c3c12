package pumphouse.connectors.s3;

import java.io.IOException;
import pumphouse.connectors.Settings;
import pumphouse.connectors.aws.AwsClients;
import pumphouse.connectors.aws.AwsOptions;
import pumphouse.connectors.objects.ObjectStore;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.utils.Md5Utils;

/**
 * Objects in a bucket. Each goes in one request, which S3 keeps whole or not at all. The request is conditional, so that
 * a repeat makes no second version and no second notification.
 */
final class BucketStore implements ObjectStore {
    private static final int PRECONDITION_FAILED = 412;

    private final S3Client client;
    private final String bucket;

    /** Other services than AWS seldom have a host name for each bucket, or know its newer checksums. */
    BucketStore(Settings settings) throws IOException {
        bucket = settings.get(S3Sink.BUCKET);
        client = AwsClients.build(
                S3Client.builder()
                        .forcePathStyle(settings.states(AwsOptions.ENDPOINT))
                        .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                        .serviceConfiguration(s3 -> s3.chunkedEncodingEnabled(false)),
                settings,
                bucket,
                AwsClients.USUAL_PATIENCE);
    }

    @Override
    public void putIfAbsent(String key, byte[] content) throws IOException {
        try {
            client.putObject(
                    request ->
                            request.bucket(bucket).key(key).ifNoneMatch("*").contentMD5(Md5Utils.md5AsBase64(content)),
                    RequestBody.fromBytes(content));
        } catch (S3Exception refusal) {
            if (refusal.statusCode() != PRECONDITION_FAILED) {
                throw new IOException("The bucket " + bucket + " did not take an object", refusal);
            }
        }
    }

    @Override
    public void close() {
        client.close();
    }
}
