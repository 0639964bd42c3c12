package pumphouse.connectors.kinesis;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;

class StoredProgressTest {
    @Test
    void readsVersion1() throws IOException {
        Progress progress = Progress.decode("""
                {"version":1,"created":5,"since":6,"shards":{
                  "b":{"parents":["a"],"partition":2,"after":"49","readTo":7,"ended":false}}}
                """.getBytes(StandardCharsets.UTF_8));

        assertThat(List.of(progress.created(), progress.since())).containsExactly(5L, 6L);
        assertThat(progress.of("b")).isEqualTo(new Progress.Place(List.of("a"), 2, "49", 7, false));
    }
}
