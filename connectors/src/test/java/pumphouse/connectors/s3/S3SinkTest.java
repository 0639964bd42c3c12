package pumphouse.connectors.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import pumphouse.connectors.Bench;
import pumphouse.connectors.Destination;
import pumphouse.connectors.Parcel;
import pumphouse.connectors.aws.Dummy;
import pumphouse.testkit.TestS3;

class S3SinkTest {
    private final Bench bench = new Bench();
    private final TestS3 s3 = TestS3.shared();
    private final Path bucket = s3.newBucket();

    @Test
    void aParcelThatIsOfferedAgainLeavesItsObjectUntouched() throws Exception {
        String sql = sink(bucket.getFileName().toString(), Dummy.at(s3.address()) + ", prefix = 'a b+é?#%/'");
        Parcel parcel = bench.parcelFor(sql, List.of(List.of(1L), List.of(2L)));
        Path object = bucket.resolve(
                "a b+é?#%/2024/03/01/10/sink-1-2024-03-01-10-00-00-00000000-0001-0000-0000-000000000001.jsonl");
        try (Destination destination = bench.sink(sql)) {
            destination.deliver(parcel);
            FileTime written = Files.getLastModifiedTime(object);
            destination.deliver(parcel);
            assertThat(Files.getLastModifiedTime(object)).isEqualTo(written);
        }
        assertThat(object).hasContent("{\"n\":1}\n{\"n\":2}\n");
    }

    @Test
    void aMissingBucketOrAWrongSecretFailsTheParcelAndRefusesNoRow() throws Exception {
        String options = Dummy.at(s3.address());
        Map<String, String> faults = Map.of(
                sink("no-such-bucket", options), "bucket does not exist",
                sink(bucket.getFileName().toString(), options.replace(TestS3.SECRET, "wrong")), "Status Code: 403");
        for (Map.Entry<String, String> fault : faults.entrySet()) {
            try (Destination destination = bench.sink(fault.getKey())) {
                assertThatThrownBy(() -> destination.deliver(bench.parcelFor(fault.getKey(), List.of(List.of(1L)))))
                        .hasStackTraceContaining(fault.getValue());
            }
        }
        assertThat(bench.refused()).isEmpty();
    }

    @Test
    void halfAKeyIsRefused() {
        assertThatThrownBy(() -> bench.plan(sink("bucket", "access_key_id = 'id'")))
                .hasMessageContaining("needs both access_key_id and secret_access_key");
    }

    private static String sink(String bucket, String options) {
        return "CREATE STREAM s (n INTEGER); CREATE SINK k FROM s WITH (connector = 's3', bucket = '%s', %s);"
                .formatted(bucket, options);
    }
}
